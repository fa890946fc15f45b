"""The address at which phones reach this machine, found without sending anything."""

from ipaddress import IPv4Address

import ifaddr

VIRTUAL = ("br-", "bridge", "docker", "lxc", "tailscale", "tap", "tun", "utun", "veth", "virbr", "vm", "wg")


def lan_address() -> str:
    """The loopback address where there is no network."""
    found = [
        (adapter.name, IPv4Address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)  # IPv6 addresses are tuples
    ]
    _, best = min(found, key=_unlikeliness, default=("lo", "127.0.0.1"))
    return str(best)


def _unlikeliness(candidate: tuple[str, IPv4Address]) -> tuple[bool, ...]:
    name, address = candidate
    return (
        name.startswith(VIRTUAL),
        address.is_loopback,
        address.is_link_local,
        not address.is_private,
        not name.startswith("wl"),  # the phones are on Wi-Fi, and on the hotspot nothing else reaches them
        not str(address).startswith("192.168."),
    )
