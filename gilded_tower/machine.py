"""The machine, as the GM's pages see it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from device import power
from device.programs import MachineError
from device.wifi import Wifi
from gilded_tower import doctor
from gilded_tower.address import address_of
from web.ports import Declined, Finding, Hotspot


@contextmanager
def _declining() -> Iterator[None]:
    try:
        yield
    except MachineError as error:
        raise Declined(str(error)) from error


class Machine:
    def __init__(
        self, listening: Callable[[], tuple[str, int]], examine: Callable[[], Sequence[doctor.Finding]]
    ) -> None:
        self._listening = listening
        self._examine = examine
        self._wifi = Wifi()

    def address(self) -> str:
        return address_of(*self._listening())

    def findings(self) -> list[Finding]:
        return [Finding(each.subject, each.ok, each.text, each.remedy) for each in self._examine()]

    @_declining()
    def networks(self) -> list[str] | None:
        return self._wifi.known() if self._wifi.available else None

    @_declining()
    def add_network(self, name: str, password: str) -> None:
        self._wifi.add(name, password)

    @_declining()
    def hotspot(self) -> Hotspot | None:
        own = self._wifi.hotspot() if self._wifi.available else None
        return Hotspot(own.ssid, own.password, address_of(own.address, self._listening()[1])) if own else None

    def can_shut_down(self) -> bool:
        return power.can_shut_down()

    @_declining()
    def shut_down(self) -> None:
        power.shut_down()
