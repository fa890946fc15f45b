import re

import pytest

from device import pins
from hardware import manual, shopping, wiring
from hardware.boards import PIS
from hardware.tower import Tower

TOWER = Tower()


def words(svg):
    return [text.strip() for text in re.findall(r">([^<>]+)</tspan>", svg)]


def test_the_manuals_tables_are_the_model_as_it_is_now():
    tables = manual.model_tables(TOWER)
    assert {name: manual.recorded(name) for name in tables} == tables, "run python -m hardware build"


def test_the_manuals_diagram_is_the_pin_table_as_it_is_now():
    saved = words((manual.PICTURES / "wiring.svg").read_text("utf-8"))
    assert saved == words(wiring.diagram())
    assert {f"GPIO {pin.gpio}, pin {pin.header}" for pin in pins.PINS} <= set(saved)


def test_the_diagram_follows_the_pin_table(monkeypatch):
    monkeypatch.setattr(pins, "BUTTON", pins.Pin("button", 26, ohms=4700))
    assert {"GPIO 26, pin 37", "4.7 kΩ"} <= set(words(wiring.diagram()))


@pytest.mark.parametrize("pi", PIS, ids=lambda pi: pi.name)
def test_the_recommended_supply_has_a_quarter_to_spare(pi):
    assert wiring.total_milliamps(pi) <= pi.supply_ma * 0.75


def test_everything_costs_under_130_dollars():
    assert sum(item.dollars for item in shopping.items(TOWER)) < 130


def test_every_link_and_picture_in_the_guide_exists():
    targets = re.findall(r"(?:\]\(|src=\")([^)#\"]+)", manual.PAGE.read_text("utf-8"))
    assert len(targets) > 30
    assert [target for target in targets if not (manual.PAGE.parent / target).exists()] == []
