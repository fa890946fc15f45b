import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PI = Path(__file__).parents[2] / "hardware" / "pi"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, cwd=PI)
    return result.returncode, result.stdout + result.stderr


@needs("shellcheck")
def test_the_scripts_pass_shellcheck():
    assert run("shellcheck", "--external-sources", "--source-path=SCRIPTDIR", *PI.rglob("*.sh")) == (0, "")


@needs("systemd-analyze")
@pytest.mark.parametrize("name", ["gilded-tower.service", "gilded-tower-hotspot.service"])
def test_the_unit_is_valid_and_confined(name, tmp_path):
    unit = tmp_path / name
    unit.write_text((PI / name).read_text().replace("/opt/gilded-tower/current", sys.prefix))
    # A misspelt key is only a warning, so silence is the test.
    assert run("systemd-analyze", "verify", "--recursive-errors=no", unit) == (0, "")
    assert run("systemd-analyze", "security", "--offline=yes", "--threshold=30", unit)[0] == 0


def test_the_service_gets_no_right_that_the_manual_does_not_list():
    rights = re.findall(r'"org\.freedesktop\.(.+)"', (PI / "gilded-tower.rules").read_text())
    manual = (PI.parents[1] / "docs" / "installing.md").read_text()
    assert sorted(rights) == sorted(re.findall(r"`((?:login1|NetworkManager)\.[\w.-]+)`", manual))
