"""Scores the installed command on the real photos and clips, and fails below the floor in accuracy.json.

`right` may not fall, and no other count there may rise. With `--record`, today's counts become the floor.
"""

import json
import subprocess
import sys
from pathlib import Path

FLOOR = Path(__file__).with_name("accuracy.json")
COUNTS = ("right", "silent", "phantom", "unsure")
LATEST_MS = 200
SETS = {
    "photos": ("pi-dish", "tower-numerals", "busy-tables", "no-dice", "mixed-colours"),
    "untaught": ("mixed-colours", "pi-dish"),
    "taught": ("mixed-colours",),
}


def score(shared, measure, name):
    words = [sys.executable, shared / "score.py", measure, shared / "dice" / name]
    line = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(measure, line, end="", flush=True)
    return json.loads(line.removeprefix(name))


def counts(shared, measure, name):
    figures = score(shared, measure, name)
    parts = figures.values() if measure == "taught" else [figures]
    return {count: sum(part.get(count, 0) for part in parts) for count in COUNTS}


def main():
    shared = Path(sys.argv[1])
    today = {f"{measure} {name}": counts(shared, measure, name) for measure in SETS for name in SETS[measure]}
    if "--record" in sys.argv:
        FLOOR.write_text(json.dumps(today, indent=2) + "\n")
    worse = [
        f"{name}: {count} was {reached} and is {today[name][count]}"
        for name, floor in json.loads(FLOOR.read_text()).items()
        for count, reached in floor.items()
        if (today[name][count] < reached if count == "right" else today[name][count] > reached)
    ]
    worse += [
        f"{clip}: {result}"
        for clip, result in score(shared, "throws", "throws").items()
        if not result["right"] or max(result["wait_ms"]) > LATEST_MS
    ]
    sys.exit("\n".join(worse) or None)


main()
