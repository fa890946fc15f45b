"""What people would call a die's colour, and whether that makes it gilded when nothing is taught."""

from bisect import bisect

from vision.colour import Colour, Shade

HUE_ENDS = {"red": 16, "orange": 40, "yellow": 75, "green": 178, "blue": 255, "purple": 325}
PALEST_SURE_GOLD = 0.48  # below this saturation, ivory under a warm lamp can look the same


def goldness(shade: Shade) -> float:
    """Above 0 for gold, yellow and amber. Between -1 and 1, people would disagree."""
    # Bronze and orange share a hue, but only orange is both bright and pure.
    vivid = min(_ramp(shade.saturation, 0.7, 0.9), _ramp(shade.brightness, 140, 190))
    reddest = 21 + 18 * vivid
    palest = 0.8 - 0.42 * _ramp(shade.brightness, 30, 60) - 0.105 * _ramp(shade.brightness, 60, 170)
    return min((shade.hue - reddest) / 3.5, (76 - shade.hue) / 5, (shade.saturation - palest) / 0.04)


def _ramp(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0), 1)


def gilded_by_default(colour: Colour) -> tuple[bool, bool]:
    """Whether the die is gilded with nothing taught, and whether that is sure."""
    seen, relit = goldness(colour.seen), goldness(colour.relit)
    if not colour.tint_known and relit > -1 and colour.seen.saturation < PALEST_SURE_GOLD:
        return relit > 0 and colour.seen.saturation > 0.38, False
    # Pale wood passes for a warm lamp, and would bleach a yellow die to ivory.
    bleached = seen > 1 and relit < 0 and colour.relit.saturation > 0.19
    overexposed = bool(colour.tint_known) and colour.seen.brightness > 245
    washed_out = overexposed and relit < 0 and goldness(_deepened(colour.relit)) > 1
    return relit > 0, abs(relit) > 1 and not bleached and not washed_out


def _deepened(shade: Shade) -> Shade:
    """What an overexposed colour may have been before clipping drained it."""
    return shade._replace(saturation=shade.saturation + 0.17)


def look_name(colour: Colour) -> str:
    """Few and broad names, so that one die keeps its name from throw to throw."""
    if gilded_by_default(colour)[0]:
        return "gold"
    hue, saturation, brightness = colour.seen
    if brightness < 100 and saturation < 0.42:
        return "black"
    if colour.relit.saturation < 0.25 or HUE_ENDS["orange"] <= hue < HUE_ENDS["yellow"]:
        return "white" if brightness >= 100 else "black"
    names = list(HUE_ENDS)
    return names[bisect(list(HUE_ENDS.values()), hue) % len(names)]
