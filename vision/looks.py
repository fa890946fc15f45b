"""What people would call a die's colour, and whether that makes it gilded when nothing is taught."""

from bisect import bisect

from vision.colour import Colour, Shade

HUE_ENDS = {"red": 16, "orange": 40, "yellow": 75, "green": 178, "blue": 255, "purple": 325}
CLIPPED = 245
IVORY = 0.17  # the most saturation that a white die has of its own

# What a warm lamp may have done where nothing shows its tint: taken blue away, and turned hues towards red.
UNSEEN_BLUE_LOSS, UNSEEN_REDDENING = 0.65, 1.3
USUAL_BLUE_LOSS = 0.05  # a room's lamp seldom takes less
DRAINED_BY_CLIPPING = 0.18  # of saturation


def goldness(shade: Shade, blue_loss: float = 0) -> float:
    """Above 0 for gold, yellow and amber. Between -1 and 1, people would disagree."""
    hue, saturation, brightness = shade
    if not 12 < hue < 85:
        return -2
    # Bronze and orange share a hue, but only orange is both bright and pure.
    reddest = 21 + 18 * min(_ramp(saturation, 0.7, 0.9), _ramp(brightness, 140, 190))
    palest = 0.6 - 0.235 * _ramp(brightness, 30, 60) - 0.095 * _ramp(brightness, 60, 170)
    # Only a light die can be a white one that the lamp has yellowed.
    saturation -= (1 - saturation) * blue_loss * _ramp(brightness, 30, 170)
    return min((hue - reddest) / 3.5, (76 - hue) / 5, (saturation - palest) / 0.04)


def _ramp(value: float, start: float, end: float) -> float:
    return 0 if value < start else 1 if value > end else (value - start) / (end - start)


def gilded_by_default(colour: Colour) -> tuple[bool, bool]:
    """Whether the die is gilded with nothing taught, and whether it would be under any lamp that fits."""
    relit = colour.relit
    gold = goldness(relit, 0 if colour.tint_known else UNSEEN_BLUE_LOSS)
    hue, saturation, brightness = relit
    clipped = max(colour[:3]) > CLIPPED
    if clipped and saturation > 0.9 and gold < -0.5:
        return False, True  # with its red clipped, an orange die looks yellower than it is
    if gold > -1:
        return gold > 0, gold > 1
    if not colour.tint_known:
        warmed = Shade(hue * UNSEEN_REDDENING, saturation, brightness)
        return False, goldness(relit, USUAL_BLUE_LOSS) < -1 and goldness(warmed, UNSEEN_BLUE_LOSS) < 0
    if clipped and goldness(Shade(hue, saturation + DRAINED_BY_CLIPPING, brightness)) > 1:
        return False, False
    # Pale wood passes for a warm lamp, and would bleach a yellow die to ivory.
    return False, saturation < IVORY or goldness(colour.half_relit) < 0


def look_name(colour: Colour, gold: bool) -> str:
    """Few and broad names, so that one die keeps its name from throw to throw."""
    if gold:
        return "gold"
    hue, saturation, brightness = colour.seen
    if brightness < 100 and saturation < 0.42:
        return "black"
    if colour.relit.saturation < 0.25 or HUE_ENDS["orange"] <= hue < HUE_ENDS["yellow"]:
        return "white" if brightness >= 100 else "black"
    names = list(HUE_ENDS)
    return names[bisect(list(HUE_ENDS.values()), hue) % len(names)]
