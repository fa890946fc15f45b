"""Whether the machine knows the date."""

from pathlib import Path

from device.board import on_pi

SYNCHRONISED_FLAG = Path("/run/systemd/timesync/synchronized")


def is_synchronised() -> bool:
    """Other computers keep time on a battery. A Pi knows it only once a time server has answered."""
    return not on_pi() or SYNCHRONISED_FLAG.exists()
