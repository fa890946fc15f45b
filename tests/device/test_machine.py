import socket
import tempfile

import ifaddr
import pytest

from device import clock, power, systemd
from device.address import lan_address
from device.power import Supply
from device.programs import MachineError, run


@pytest.fixture
def heard(monkeypatch):
    """Stands in for systemd, and gives the messages that have arrived."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
    ):
        listener.bind(f"{folder}/notify")
        monkeypatch.setenv("NOTIFY_SOCKET", f"{folder}/notify")

        def messages():
            listener.sendto(b"end", listener.getsockname())
            return list(iter(lambda: listener.recv(99), b"end"))

        yield messages


def test_systemd_hears_ready_and_a_few_of_many_feeds(heard, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "40000000")
    systemd.ready()
    watchdog = systemd.Watchdog(iter(range(100, 109)).__next__)
    for _ in range(9):
        watchdog.feed()
    assert heard() == [b"READY=1", *[b"WATCHDOG=1"] * 3]


def test_a_watchdog_that_nobody_asked_for_is_silent(heard, monkeypatch):
    monkeypatch.delenv("WATCHDOG_USEC", raising=False)
    systemd.Watchdog().feed()
    assert heard() == []


def test_an_unreachable_systemd_is_only_logged(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "gone"))
    systemd.ready()
    assert "Cannot reach systemd" in caplog.text


@pytest.mark.parametrize(
    ("flags", "supply"),
    [("0x0", Supply.GOOD), ("0x80008", Supply.GOOD), ("0x50000", Supply.HAS_DIPPED), ("0x50005", Supply.LOW)],
)
def test_the_supply_is_read_from_the_firmware(programs, flags, supply):
    programs("vcgencmd", f'[ "$*" = get_throttled ] && echo throttled={flags}')
    assert power.supply() == supply


def test_a_pi_shuts_down_through_systemd(on_a_pi, programs, tmp_path):
    programs("systemctl", f'echo "$*" > {tmp_path}/asked')
    power.shut_down()
    assert (tmp_path / "asked").read_text().startswith("poweroff")


def test_a_refused_shutdown_says_why(on_a_pi, programs):
    programs("systemctl", "echo Access denied >&2; exit 1")
    with pytest.raises(MachineError, match="Access denied"):
        power.shut_down()


def test_no_other_machine_is_shut_down(off_a_pi, programs):
    with pytest.raises(MachineError, match="Only a Raspberry Pi"):
        power.shut_down()


def test_a_program_that_hangs_is_named_without_its_arguments(programs):
    programs("slow", "exec /bin/sleep 60")
    with pytest.raises(MachineError, match=r"^slow gave no answer in 0\.05 seconds$"):
        run("slow", "a password", seconds=0.05)


def test_a_pi_trusts_its_clock_only_after_a_time_server(on_a_pi, tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "SYNCHRONISED_FLAG", tmp_path / "synchronized")
    assert not clock.is_synchronised()
    (tmp_path / "synchronized").touch()
    assert clock.is_synchronised()


def test_other_machines_know_the_date(off_a_pi):
    assert clock.is_synchronised()


@pytest.mark.parametrize(
    ("interfaces", "address"),
    [
        ({}, "127.0.0.1"),
        ({"docker0": "172.17.0.1"}, "127.0.0.1"),
        ({"docker0": "172.17.0.1", "tun0": "192.168.9.2", "eth0": "10.0.0.7"}, "10.0.0.7"),
        ({"eth0": "169.254.3.4", "en1": "10.0.0.7"}, "10.0.0.7"),
        ({"eth0": "192.168.1.5", "wlan0": "10.42.0.1"}, "10.42.0.1"),
    ],
)
def test_links_use_the_address_that_phones_can_reach(monkeypatch, interfaces, address):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(("fe80::1", 0, 1), 64, name), ifaddr.IP(ip, 24, name)])
        for name, ip in ({"lo": "127.0.0.1"} | interfaces).items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert lan_address() == address
