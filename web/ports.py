"""What the pages need of the camera and the machine. Every method is called from a web server thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Kind = Literal["standard", "gilded", "risk"]

# Corners as fractions of the picture's width and height.
Outline = tuple[tuple[float, float], ...]

# Throws dice named as in "3 6 g5 r2", or with None any pool.
ThrowDemo = Callable[[str | None], None]


class Declined(Exception):
    """Any method here may raise this. Its message is shown to whoever asked."""


@dataclass(frozen=True)
class PhotoDie:
    x: float  # the centre, in the pixels of PhotoReading.jpeg
    y: float
    size: float
    value: int
    kind: Kind
    sure: bool


@dataclass(frozen=True)
class PhotoReading:
    jpeg: bytes  # upright, cropped to the dice, small enough for a phone, without EXIF
    width: int
    height: int
    dice: Sequence[PhotoDie]


class Camera(Protocol):
    def live_view(self) -> bytes | None:
        """A JPEG of the whole view just now, or None while the camera is down."""

    def outline(self) -> Outline | None: ...

    def set_outline(self, outline: Outline | None) -> None:
        """Stores it, and takes the present view as the one to measure a shift from."""

    def advice(self) -> Sequence[str] | None:
        """Plain sentences on focus, glare and light: empty if all is well, and None with no picture."""

    def has_shifted(self) -> bool:
        """Whether the view has moved since the outline was set. Asked often, so it must be cheap."""

    def read_photo(self, picture: bytes) -> PhotoReading:
        """Declines what is no picture, or holds no dice."""


@dataclass(frozen=True)
class Lesson:
    id: str
    look: str  # such as "dark red", or "logo"
    kind: Kind | None = None  # a taught colour has a kind,
    value: int | None = None  # and a taught logo has a value
    owner: str | None = None  # an investigator's id; None is the whole table


@dataclass(frozen=True)
class Teaching:
    waiting_for: Kind | None = None  # what the next throw will be taken as
    owner: str | None = None
    report: str = ""  # what the last teaching throw taught, or why it taught nothing


class Teacher(Protocol):
    def teach(self, kinds: Sequence[Kind], owner: str | None) -> None:
        """The next throws, one for each of `kinds` in turn, teach and are not logged. No kinds cancels."""

    def teaching(self) -> Teaching: ...

    def lessons(self) -> Sequence[Lesson]: ...

    def warnings(self) -> Sequence[str]:
        """A sentence for each pair of lessons that cannot be told apart. It names them by their ids."""

    def forget(self, lesson: str) -> None: ...


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str
    remedy: str = ""


@dataclass(frozen=True)
class Hotspot:
    name: str
    password: str
    address: str  # the tower's on that network, such as "http://10.42.0.1:8080"


class Machine(Protocol):
    def address(self) -> str:
        """Where phones find the tower now, such as `http://192.168.1.20:8080`."""

    def findings(self) -> Sequence[Finding]:
        """The doctor's checks, made without disturbing the running camera."""

    def networks(self) -> Sequence[str] | None:
        """The Wi-Fi networks it knows, or None where the tower does not manage Wi-Fi."""

    def add_network(self, name: str, password: str) -> None: ...

    def hotspot(self) -> Hotspot | None: ...

    def can_shut_down(self) -> bool: ...

    def shut_down(self) -> None:
        """Returns at once, so that the page gets its answer, and then powers off."""
