"""A folder of pictures with a `labels.json` that says which dice they hold."""

import math
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, PositiveFloat, ValidationError

from vision.die import Die

Box = tuple[float, float, PositiveFloat, PositiveFloat]  # x, y, width, height


class LabelError(ValueError):
    """The labels are not in the expected format."""


class LabelledDie(BaseModel):
    box: Box
    value: Annotated[int, Field(ge=1, le=6)]


class LabelledPicture(BaseModel):
    file: str
    dice: list[LabelledDie]
    ignore: list[Box] = []
    decoys: list[Box] = []


class Labels(BaseModel):
    images: list[LabelledPicture]


def load_labels(folder: Path) -> list[LabelledPicture]:
    path = folder / "labels.json"
    try:
        return Labels.model_validate_json(path.read_text("utf-8-sig")).images
    except UnicodeError as error:
        raise LabelError(f"{path}: save it as UTF-8") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise LabelError(f"{path}: {'.'.join(map(str, first['loc']))} {first['msg']}") from error


def centre(box: Box) -> tuple[float, float]:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def sides_apart(box: Box, die: Die) -> float:
    return math.dist(centre(box), (die.x, die.y)) / max(box[2:])
