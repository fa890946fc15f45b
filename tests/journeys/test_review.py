"""One drawn throw, through the whole tower, to a webhook and back to the reader's score."""

import json

import httpx
from click.testing import CliRunner

from gilded_tower.cli import cli
from table.review import corrections
from tests.table.review.receiver import Receiver
from web.keys import Role

PATIENCE_SECONDS = 120


def test_a_correction_reaches_discord_and_the_labelled_folder(tower, tmp_path):
    key = {"Authorization": f"Bearer {tower.secrets.key(Role.GM)}"}
    with Receiver() as discord, httpx.Client(base_url=tower.url, headers=key, timeout=PATIENCE_SECONDS) as gm:
        gm.post("/api/webhooks/discord", json={"address": discord.discord}).raise_for_status()
        tower.camera.throw("1 2 3")
        posted = discord.arrivals.get(timeout=PATIENCE_SECONDS)
        assert (posted.json["embeds"][0]["title"], posted.photo[:2]) == ("Failure", b"\xff\xd8")

        [roll] = gm.get("/api/rolls").json()["rolls"]
        correction = {"roll_id": roll["id"], "revision": roll["revision"], "die": roll["dice"][0]["number"]}
        gm.post("/api/commands/correct-die", json=correction | {"value": 6}).raise_for_status()
        edited = discord.arrivals.get(timeout=PATIENCE_SECONDS)
        assert (edited.method, edited.json["embeds"][0]["title"]) == ("PATCH", "Full success")

    corrections.write_folder(tower.table.folder, tmp_path / "misreads")
    options = ["--json", "--sheet", str(tmp_path / "misses.jpg")]
    score = json.loads(CliRunner().invoke(cli, ["evaluate", *options, str(tmp_path / "misreads")]).stdout)
    assert [score[figure] for figure in ("dice", "right", "missed", "phantom")] == [3, 2, 0, 0]
