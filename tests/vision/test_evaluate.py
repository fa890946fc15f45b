from vision.die import Die
from vision.evaluate import compare, figures
from vision.labels import LabelledPicture


def test_each_kind_of_error_is_counted_once():
    picture = LabelledPicture(
        file="a.jpg",
        dice=[{"box": (x, 0, 40, 40), "value": 3} for x in (0, 100, 200, 300)],
        ignore=[(0, 100, 40, 40)],
        decoys=[(100, 100, 40, 40), (200, 100, 40, 40)],
    )
    dice = [
        Die(20, 20, 40, 3),  # right
        Die(120, 20, 40, 4),  # wrong and sure
        Die(220, 20, 40, 4, "unreadable"),  # wrong, but says so; the fourth label is missed
        Die(20, 120, 40, 1),  # not scored
        Die(120, 120, 40, 1, "unreadable"),  # asks about a decoy
        Die(220, 120, 40, 1),  # sure of a decoy
    ]
    expected = {
        "photos": 1,
        "whole": 0,
        "dice": 5,
        "right": 1,
        "missed": 1,
        "phantom": 1,
        "unsure": 1,
        "silent": 3,
    }
    assert figures([compare(picture, dice)]) == expected
