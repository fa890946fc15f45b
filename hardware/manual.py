"""The tables of docs/building.md, each kept between a pair of comments that name it."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from device import pins
from hardware import chute, shopping, wiring
from hardware.assembly import parts
from hardware.boards import PIS
from hardware.checks import Finding, fit, printing, sight
from hardware.tower import Tower

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "building.md"
PICTURES = ROOT / "docs" / "images" / "building"
DOWNLOADS = ROOT / "hardware" / "downloads"


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def model_findings(t: Tower) -> Iterator[Finding]:
    for part in parts(t):
        yield from printing.findings(part)
    yield from fit.findings(t)
    yield from sight.findings(t)


def findings_table(findings: Iterable[Finding]) -> str:
    """Each check once, with the case that comes nearest to its limit."""
    cases: dict[str, list[Finding]] = {}
    for finding in findings:
        cases.setdefault(finding.check, []).append(finding)
    rows = []
    for check, found in cases.items():
        worst = min(found, key=lambda finding: finding.room)
        alike = len(found) > 1 and len({finding.measured for finding in found}) == 1
        verdict = worst.measured if worst.passed else f"**{worst.measured}: fails**"
        rows.append((check, "all alike" if alike else worst.subject, verdict, worst.limit))
    return table(("Check", "Case", "Measured", "Limit"), rows)


def chute_stamp(t: Tower) -> str:
    """Stands under simulated figures, and changes with any surface that dice touch."""
    shapes = np.array([(*block.bounding_box(), block.volume()) for block in chute.blocks(t)])
    digest = hashlib.sha256(str(np.floor(shapes * 10 + 0.37).astype(int).tolist()).encode()).hexdigest()
    return f"<!-- chute {digest[:12]} -->"


def model_tables(t: Tower) -> dict[str, str]:
    items = shopping.items(t)
    total = ("**In all**", f"**{sum(item.dollars for item in items):g}**")
    prints = [
        (
            f"{part.name} ×{part.copies}" if part.copies > 1 else part.name,
            part.colour,
            " × ".join(f"{side:.0f}" for side in np.round(part.on_bed().bounding_box()[3:], 3)),
            f"{shopping.grams(part):.0f}",
            ", ".join(
                f"[{kind.upper()}](../hardware/downloads/{kind}/{part.name}.{kind})"
                for kind in ("stl", "3mf")
            ),
        )
        for part in parts(t)
    ]
    others = (wiring.CAMERA_MILLIAMPS, pins.LAMP_MILLIAMPS, f"{wiring.gpio_milliamps():.0f}")
    budget = [(pi.name, pi.busy_ma, *others, f"{wiring.total_milliamps(pi):.0f}", pi.supply_ma) for pi in PIS]
    return {
        "shopping": table(("What", "US$"), [*((item.what, f"{item.dollars:g}") for item in items), total]),
        "prints": table(("Part", "Colour", "Size, mm", "Grams", "Files"), prints),
        "current": table(
            ("mA", "Board, busy", "Camera", "Lamp", "GPIO pins", "In all", "Its supply"), budget
        ),
        "checks": findings_table(model_findings(t)),
    }


def _section(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)", re.DOTALL)


def recorded(name: str) -> str:
    return str(_section(name).findall(PAGE.read_text("utf-8"))[0]).strip()


def record(name: str, text: str) -> None:
    PAGE.write_text(_section(name).sub(lambda _: f"\n{text}\n\n", PAGE.read_text("utf-8")), "utf-8")
