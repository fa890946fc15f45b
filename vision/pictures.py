"""Picture files, as people have them, to pixels and back."""

import warnings
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.frame import Pixels

MOST_MEGAPIXELS = 100
TOO_LARGE = f"the picture is larger than {MOST_MEGAPIXELS} megapixels"
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "BMP", "TIFF", "GIF")
BEHIND_TRANSPARENCY = (128, 128, 128)  # neither white nor black dice vanish against it

register_heif_opener()
# Pillow warns from 89 megapixels; the limit here is MOST_MEGAPIXELS.
Image.MAX_IMAGE_PIXELS = MOST_MEGAPIXELS * 1_000_000


class PictureError(ValueError):
    """The file cannot be read as a picture. The message gives the cause, without the file's name."""


def load_picture(source: Path | IO[bytes], longest_side: int | None = None) -> Pixels:
    """The picture the right way up, as a viewer shows it. A limit on its size also saves time and memory."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(source, formats=FORMATS) as image,
        ):
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            if longest_side:
                image.thumbnail((longest_side, longest_side), Image.Resampling.BILINEAR, reducing_gap=1)
            ImageOps.exif_transpose(image, in_place=True)
            return cv2.cvtColor(np.asarray(_as_rgb(image)), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError as error:
        raise PictureError(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise PictureError("not a JPEG, PNG, WebP, HEIC, BMP, TIFF or GIF picture") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        cause = getattr(error, "strerror", None)
        raise PictureError(cause or "the picture is damaged or incomplete") from error


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # Pillow would clip these to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        backdrop = Image.new("RGBA", image.size, BEHIND_TRANSPARENCY)
        image = Image.alpha_composite(backdrop, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def shrink(pixels: Pixels, longest_side: int) -> Pixels:
    scale = longest_side / max(pixels.shape[:2])
    if scale >= 1:
        return pixels
    height, width = (max(round(side * scale), 1) for side in pixels.shape[:2])
    # Area averaging is slow, and only needed where linear sampling would skip pixels.
    method = cv2.INTER_LINEAR if scale >= 0.5 else cv2.INTER_AREA
    return cv2.resize(pixels, (width, height), interpolation=method)


def to_jpeg(pixels: Pixels) -> bytes:
    """Pixels alone, so no EXIF data can travel with them."""
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
