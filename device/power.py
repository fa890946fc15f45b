"""The Pi's supply, and switching it off."""

from enum import Enum, auto

from device.board import on_pi
from device.programs import MachineError, run

LOW_NOW = 1 << 0
LOW_SINCE_BOOT = 1 << 16


class Supply(Enum):
    GOOD = auto()
    HAS_DIPPED = auto()
    LOW = auto()


def supply() -> Supply:
    """By the firmware, for which low is under 4.63 V. A Zero has no sensor and always says good."""
    answer = run("vcgencmd", "get_throttled")
    try:
        flags = int(answer.removeprefix("throttled="), 16)
    except ValueError:
        raise MachineError(f"vcgencmd answered {answer!r}") from None
    if flags & LOW_NOW:
        return Supply.LOW
    return Supply.HAS_DIPPED if flags & LOW_SINCE_BOOT else Supply.GOOD


def can_shut_down() -> bool:
    """A web page never switches off somebody's laptop."""
    return on_pi()


def shut_down() -> None:
    """Returns at once; systemd then stops the tower in good order and halts."""
    if not can_shut_down():
        raise MachineError("Only a Raspberry Pi can be shut down from here")
    run("systemctl", "poweroff", "--no-ask-password", "--no-block")
