import subprocess
import sys
from pathlib import Path

from table.table import Table


def test_two_hundred_kills_lose_no_roll_that_was_shown_as_saved(tmp_path):
    command = [sys.executable, "-m", "tests.table.killing", tmp_path, "200"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    with Table(tmp_path) as table:
        assert table.snapshot.latest.id >= int(run.stdout) > 50
