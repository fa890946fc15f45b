import shutil

import pytest

from device import hotspot, wifi
from device.hotspot import Fallback, new_profile
from device.programs import MachineError
from device.wifi import HOTSPOT_UUID, Wifi
from tests.device.network_manager import NetworkManager, parse, password_of

pytestmark = pytest.mark.skipif(not shutil.which("nmcli"), reason="nmcli is not installed")


@pytest.fixture
def manager(on_a_pi, monkeypatch):
    manager = NetworkManager()
    monkeypatch.setattr(wifi, "run", manager.run)
    monkeypatch.setattr(hotspot, "run", manager.run)
    manager.load(new_profile())
    return manager


@pytest.fixture
def networks(manager):
    return Wifi(later=lambda work: work())


def first_change(manager, fallback, start, end):
    """The second at which the radio's profile changes, if it does."""
    before = manager.active
    for now in range(start, end, hotspot.LOOK_SECONDS):
        fallback.look(now)
        if manager.active != before:
            return now
    return None


def test_the_hotspot_is_wpa2_at_a_fixed_address_with_a_password_of_its_own():
    profile = parse(new_profile())
    assert (profile["wifi"]["mode"], profile["connection"]["autoconnect"]) == ("ap", "false")
    assert (profile["wifi-security"]["key-mgmt"], profile["wifi-security"]["proto"]) == ("wpa-psk", "rsn;")
    assert (profile["ipv4"]["method"], profile["ipv4"]["address1"]) == ("shared", "10.42.0.1/24")
    assert len(password_of(profile)) == 14
    assert password_of(profile) != password_of(parse(new_profile()))


@pytest.mark.parametrize(
    "ssid", ["Home", "Café ☕", " edges ", "--ask", "1;2;3;", 'a:b\\c,"d"', "$(id)", "x" * 32]
)
def test_a_network_is_saved_and_joined_exactly_as_typed(manager, networks, ssid):
    manager.in_range[ssid] = password = " -p a;s\\s'w\"o$rd "
    networks.join(HOTSPOT_UUID)
    networks.add(ssid, password)
    assert (networks.current(), networks.known(), networks.hotspot().active) == (ssid, [ssid], False)


def test_an_open_network_needs_no_password(manager, networks):
    manager.in_range["Library"] = ""
    networks.add("Library", "")
    assert "wifi-security" not in manager.profiles[manager.active]


@pytest.mark.parametrize(
    ("ssid", "password", "cause"),
    [
        ("", "long enough", "name"),
        ("é" * 17, "long enough", "name"),
        ("two\nlines", "long enough", "name"),
        ("nul\0", "long enough", "name"),
        ("Home", "short", "password"),
        ("Home", "z" * 64, "password"),
        ("Home", "long enough\n", "password"),
    ],
)
def test_a_name_or_password_that_cannot_be_one_is_refused(networks, ssid, password, cause):
    with pytest.raises(MachineError, match=cause):
        networks.add(ssid, password)
    assert networks.known() == []


def test_a_wrong_password_brings_the_hotspot_back_and_the_right_one_replaces_it(manager, networks, caplog):
    manager.in_range["Home"] = "right horse"
    networks.add("Home", "wrong horse")
    assert (networks.current(), networks.hotspot().active) == (None, True)
    assert "Could not join" in caplog.text
    assert "horse" not in caplog.text
    networks.add("Home", "right horse")
    assert manager.profiles.keys() == {HOTSPOT_UUID, manager.active}


def test_adding_a_network_never_breaks_the_one_in_use(manager, networks):
    manager.in_range["Home"] = "right horse"
    networks.add("Home", "right horse")
    working = manager.active
    networks.add("Home", "wrong horse")
    networks.add("A friend's", "battery staple")
    assert (manager.active, password_of(manager.profiles[working])) == (working, "right horse")
    assert networks.known() == ["A friend's", "Home"]


def test_off_a_pi_no_network_is_touched(manager, off_a_pi):
    with pytest.raises(MachineError, match="only on a Raspberry Pi"):
        Wifi().add("Home", "right horse")
    assert list(manager.profiles) == [HOTSPOT_UUID]


@pytest.mark.parametrize(
    ("state", "when"),
    [
        ("disconnected", 40),
        ("connecting (need authentication)", 120),
        ("connected", None),
        ("unavailable", None),
    ],
)
def test_the_hotspot_rises_only_when_no_network_has_come(manager, networks, state, when):
    manager.state = state
    assert first_change(manager, Fallback(networks, 0), 0, 1000) == when
    assert networks.hotspot().active == (when is not None)


def test_an_unused_hotspot_looks_for_known_networks_but_never_drops_a_phone(manager, networks):
    networks.add("Home", "right horse")
    fallback = Fallback(networks, 0)
    manager.phones_on_hotspot = 1
    assert first_change(manager, fallback, 0, 2005) is None
    manager.phones_on_hotspot = 0
    assert first_change(manager, fallback, 2005, 4000) == 2600
    assert first_change(manager, fallback, 2605, 4000) == 2640
    assert networks.hotspot().active


def test_with_no_known_network_the_hotspot_stays(manager, networks):
    networks.join(HOTSPOT_UUID)
    assert first_change(manager, Fallback(networks, 0), 0, 2000) is None
