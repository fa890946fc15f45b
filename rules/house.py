"""House rules: the switches where tables differ, and the two presets."""

from collections.abc import Mapping
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class HouseRules:
    critical_failure: bool = False
    no_critical_success: bool = False
    gilded_only_when_highest: bool = False
    risk_dice: bool = False
    resist_failures_only: bool = False
    resistance_by_harm: bool = False
    scene_recovery: bool = False
    screen_wording: bool = False

    @property
    def preset(self) -> str | None:
        """The name of the preset these switches match, if any."""
        return next((name for name, rules in PRESETS.items() if rules == self), None)


SWITCHES = tuple(switch.name for switch in fields(HouseRules))
QUICKSTART = HouseRules()
SCREEN = HouseRules(**dict.fromkeys(SWITCHES, True))
PRESETS: Mapping[str, HouseRules] = {"quickstart": QUICKSTART, "screen": SCREEN}
