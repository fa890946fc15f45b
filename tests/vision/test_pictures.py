import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vision.pictures import PictureError, load_picture, shrink, to_jpeg

RED, BLUE = (30, 30, 200), (200, 30, 30)


def red_beside_blue():
    image = Image.new("RGB", (96, 64), RED[::-1])
    image.paste(BLUE[::-1], (48, 0, 96, 64))
    return image


def assert_red_beside_blue(pixels):
    assert pixels.shape == (64, 96, 3)
    assert np.abs(pixels[32, [20, 76]].astype(int) - [RED, BLUE]).max() < 12


@pytest.mark.parametrize(
    ("name", "mode"),
    [("dés.jpg", "RGB"), ("骰子.png", "RGBA"), ("a.png", "P"), ("a.webp", "RGB"), ("a.jpg", "CMYK")],
)
def test_every_common_format_gives_the_same_pixels(tmp_path, name, mode):
    red_beside_blue().convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name)
    assert_red_beside_blue(load_picture(tmp_path / name))


def test_heic_is_read():
    assert_red_beside_blue(load_picture(Path(__file__).parent / "data" / "red-blue.heic"))


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    red_beside_blue().transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.jpg", exif=exif)
    assert_red_beside_blue(load_picture(tmp_path / "a.jpg"))


@pytest.mark.parametrize("grey", [np.uint8(100), np.uint16(100 << 8)])
def test_grey_keeps_its_level_at_either_depth(tmp_path, grey):
    Image.fromarray(np.full((8, 8), grey)).save(tmp_path / "a.png")
    assert load_picture(tmp_path / "a.png")[0, 0].tolist() == [100, 100, 100]


def test_what_hides_under_transparency_is_not_seen(tmp_path):
    Image.new("RGBA", (8, 8), (255, 0, 0, 0)).save(tmp_path / "a.png")
    assert load_picture(tmp_path / "a.png")[0, 0].tolist() == [128, 128, 128]


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    with pytest.raises(PictureError, match="100 megapixels"):
        load_picture(io.BytesIO(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"")))


def test_a_cut_off_file_is_called_damaged():
    noise = np.random.default_rng(0).integers(0, 255, (200, 200, 3), np.uint8)
    with pytest.raises(PictureError, match=r"damaged or incomplete$"):
        load_picture(io.BytesIO(to_jpeg(noise)[:5000]))


def test_shrinking_keeps_the_shape_and_never_enlarges():
    pixels = np.zeros((300, 400, 3), np.uint8)
    assert shrink(pixels, 100).shape == (75, 100, 3)
    assert shrink(pixels, 800) is pixels
