"""Numerals and logos from Debian's font packages."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.frame import Pixels
from vision.render.markings import trimmed

FONTS = Path("/usr/share/fonts")
# Debian's package, and the folder under FONTS that it fills.
PACKAGES = {
    "fonts-adf-accanthis fonts-adf-gillius fonts-adf-romande fonts-adf-universalis": "truetype/adf",
    "fonts-averia-gwf": "truetype/averia-gwf",
    "fonts-b612": "opentype/b612",
    "fonts-bebas-neue": "opentype/bebas-neue",
    "fonts-beteckna": "truetype/beteckna",
    "fonts-blankenburg": "truetype/blankenburg",
    "fonts-cabin": "opentype/cabin",
    "fonts-cantarell": "opentype/cantarell",
    "fonts-cardo": "truetype/cardo",
    "fonts-comfortaa": "truetype/comfortaa",
    "fonts-comic-neue": "opentype/comic-neue",
    "fonts-crosextra-caladea fonts-crosextra-carlito": "truetype/crosextra",
    "fonts-dejavu-core": "truetype/dejavu",
    "fonts-dosis": "opentype/dosis",
    "fonts-dustin": "truetype/dustin",
    "fonts-elstob": "opentype/elstob",
    "fonts-essays1743": "truetype/essays1743",
    "fonts-fanwood": "truetype/fanwood",
    "fonts-freefont-ttf": "truetype/freefont",
    "fonts-isabella": "truetype/isabella",
    "fonts-jetbrains-mono": "truetype/jetbrains-mono",
    "fonts-jura": "opentype/jura",
    "fonts-karla": "truetype/karla",
    "fonts-kaushanscript": "opentype/kaushanscript",
    "fonts-klaudia-berenika": "truetype/klaudia-berenika",
    "fonts-lato": "truetype/lato",
    "fonts-league-mono": "opentype/league-mono",
    "fonts-league-spartan": "opentype/league-spartan",
    "fonts-leckerli-one": "truetype/leckerli-one",
    "fonts-liberation": "truetype/liberation",
    "fonts-linuxlibertine": "opentype/linux-libertine",
    "fonts-lobster": "opentype/lobster",
    "fonts-manrope": "truetype/manrope",
    "fonts-mplus": "opentype/mplus",
    "fonts-okolaks": "truetype/okolaks",
    "fonts-oldstandard": "truetype/fonts-oldstandard",
    "fonts-open-sans": "truetype/open-sans",
    "fonts-opendin": "truetype/opendin",
    "fonts-oxygen": "truetype/oxygen",
    "fonts-paratype": "truetype/paratype",
    "fonts-play": "truetype/play",
    "fonts-quattrocento": "opentype/quattrocento",
    "fonts-quicksand": "truetype/quicksand",
    "fonts-roboto-unhinted": "truetype/roboto",
    "fonts-routed-gothic": "truetype/routed-gothic",
    "fonts-rufscript": "truetype/rufscript",
    "fonts-sil-andika": "truetype/andika",
    "fonts-sil-gentium": "truetype/gentium",
    "fonts-sora": "opentype/sora",
    "fonts-staypuft": "truetype/staypuft",
    "fonts-tiresias": "truetype/tiresias",
    "fonts-tomsontalks": "truetype/tomsontalks",
    "fonts-tuffy": "truetype/tuffy",
    "fonts-uralic": "truetype/uralic",
    "fonts-urw-base35": "opentype/urw-base35",
    "fonts-vollkorn": "truetype/vollkorn",
    "fonts-yanone-kaffeesatz": "opentype/yanone-kaffeesatz",
    "fonts-font-awesome": "truetype/font-awesome",
    "fonts-symbola": "truetype/ancient-scripts",
}
SYMBOLS = {
    "truetype/font-awesome": range(0xF000, 0xF2E0),
    "truetype/ancient-scripts": [
        *range(0x2600, 0x2680),
        *range(0x2690, 0x26A8),
        *range(0x1F400, 0x1F440),
        0x1F480,
    ],
}
NOT_NUMERALS = ("D050000L", "Symbols", "LinBiolinum_K", "LinLibertine_I", "Math")
HELD_OUT = ("cabin", "crosextra", "oldstandard", "oxygen", "paratype", "sora")


@dataclass(frozen=True)
class Font:
    path: Path
    bolder: int = 0

    def __call__(self, text: str) -> Pixels:
        return _lettering(self, text)


@cache
def _lettering(font: Font, text: str) -> Pixels:
    sheet = Image.new("L", (96 + 64 * len(text), 144))
    face = ImageFont.truetype(font.path, 72)
    ImageDraw.Draw(sheet).text((24, 16), text, 255, face, stroke_width=font.bolder)
    return trimmed(np.array(sheet)).copy()


def _files(folder: str) -> list[Path]:
    files = sorted((FONTS / folder).rglob("*.[ot]tf"))
    if not files:
        raise FileNotFoundError(f"no fonts in {FONTS / folder}; run: sudo apt install {' '.join(PACKAGES)}")
    return files


@cache
def families(held_out: bool) -> list[list[Font]]:
    """Whole families are kept from training, so that a test can show it typefaces that it never saw."""
    folders = [name for name in PACKAGES.values() if name not in SYMBOLS]
    chosen = [name for name in folders if name.endswith(HELD_OUT) == held_out]
    return [[font for path in _files(name) for font in _weights(path)] for name in chosen]


def _weights(path: Path) -> list[Font]:
    """The font at the stroke widths that a die could be engraved with."""
    if any(word in path.name for word in NOT_NUMERALS):
        return []
    fonts = [Font(path, bolder) for bolder in (0, 1, 2)]
    return [font for font in fonts if font("5").size and 0.26 < font("5").mean() / 255 < 0.72]


@cache
def logos() -> list[tuple[Font, str]]:
    symbols = []
    for folder, codes in SYMBOLS.items():
        font = Font(_files(folder)[0], bolder=int(folder.endswith("scripts")))
        missing = font("\U000f0000")
        symbols += [(font, chr(code)) for code in codes if _could_be_a_logo(font(chr(code)), missing)]
    return symbols


def _could_be_a_logo(glyph: Pixels, missing: Pixels) -> bool:
    if min(glyph.shape) < 0.6 * max(*glyph.shape, 40) or np.array_equal(glyph, missing):
        return False
    outlines, _ = cv2.findContours((glyph > 127).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    # A plain disc, ring or square could as well be a one.
    return bool(0.25 < glyph.mean() / 255 < 0.72 and sum(map(len, outlines)) > 4 * max(glyph.shape))
