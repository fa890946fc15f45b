"""Facts about the bought boards, in millimetres. docs/building.md says where each comes from."""

from dataclasses import dataclass

from hardware.solids import Point

RIBBON_LENGTH = 500.0
RIBBON_WIDTH = 16.0
WIRE_LENGTH = 500.0


@dataclass(frozen=True)
class Pi:
    """Measured from the corner between the memory card's edge and the power socket's edge."""

    name: str
    size: Point
    holes: tuple[Point, ...]
    power_socket: float
    camera_socket: Point
    supply_ma: int  # of the recommended power supply
    busy_ma: int


FULL_SIZE_HOLES = ((3.5, 3.5), (61.5, 3.5), (3.5, 52.5), (61.5, 52.5))
ZERO_HOLES = ((3.5, 3.5), (61.5, 3.5), (3.5, 26.5), (61.5, 26.5))
PI_4 = Pi("Pi 4", (85, 56), FULL_SIZE_HOLES, 11.2, (46.5, 11.5), 3000, 1250)
PI_5 = Pi("Pi 5", (85, 56), FULL_SIZE_HOLES, 11.2, (49, 8.5), 5000, 2400)
ZERO_2_W = Pi("Zero 2 W", (65, 30), ZERO_HOLES, 54, (65, 15), 2000, 700)
PIS = (PI_4, PI_5, ZERO_2_W)
PI_THICKNESS = 1.4


@dataclass(frozen=True)
class Camera:
    name: str
    view_degrees: Point
    pixels: tuple[int, int]  # of the sensor mode that has the whole view
    focal_length: float
    f_number: float
    nearest_focus: float
    lens_height: float  # above the board


MODULE_2 = Camera("Module 2", (62.2, 48.8), (1640, 1232), 3.04, 2.0, 100, 5.0)
MODULE_3 = Camera("Module 3", (66, 41), (2304, 1296), 4.74, 1.8, 100, 7.0)
MODULE_3_WIDE = Camera("Module 3 Wide", (102, 67), (2304, 1296), 2.75, 2.2, 50, 7.9)
CAMERAS = (MODULE_2, MODULE_3, MODULE_3_WIDE)

# All three share one board. Measured from the lens's axis, with y towards the ribbon.
CAMERA_BOARD = ((-12.5, 12.5), (-14.4, 9.462))
CAMERA_HOLES = ((-10.5, -12.4), (10.5, -12.4), (-10.5, 0.1), (10.5, 0.1))
CAMERA_THICKNESS = 1.12
