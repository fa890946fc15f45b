"""The one file that people edit by hand."""

import tomllib
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from device.pins import DEFAULT_GPIO, HEADER

FILE_NAME = "settings.toml"
MOST_BYTES = 64 * 1024


class SettingsError(ValueError):
    """The settings file has a mistake. The message names the file and the key."""


class Settings(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    camera: Annotated[str, Field(min_length=1)] = "auto"
    host: Annotated[str, Field(min_length=1)] = "0.0.0.0"  # phones must reach it; every page needs a key
    port: Annotated[int, Field(ge=0, le=65535)] = 8066
    pins: dict[str, int] = dict(DEFAULT_GPIO)

    @field_validator("pins")
    @classmethod
    def _complete(cls, chosen: dict[str, int]) -> dict[str, int]:
        pins = {**DEFAULT_GPIO, **chosen}
        for name, gpio in chosen.items():
            if name not in DEFAULT_GPIO:
                raise ValueError(f"{name} is not one of {', '.join(DEFAULT_GPIO)}")
            if gpio not in HEADER:
                raise ValueError(f"{name} = {gpio} is not a GPIO number from {min(HEADER)} to {max(HEADER)}")
            if others := [other for other in pins if other != name and pins[other] == gpio]:
                raise ValueError(f"{name} and {others[0]} are both on GPIO {gpio}")
        return pins


def load_settings(folder: Path) -> Settings:
    path = folder / FILE_NAME
    if not path.is_file():
        return Settings()
    if path.stat().st_size > MOST_BYTES:
        raise SettingsError(f"{path} is larger than {MOST_BYTES // 1024} kB")
    try:
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except UnicodeError as error:
        raise SettingsError(f"{path}: save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path}: {error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            cause = f"no such setting; there are {', '.join(Settings.model_fields)}"
        raise SettingsError(f"{path}: {'.'.join(map(str, first['loc']))}: {cause}") from error
