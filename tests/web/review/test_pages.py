import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from table import commands as c
from tests.browser import check_page
from tests.web.rig import Rig

TV = {"viewport": {"width": 1920, "height": 1080}}


def connected(page):
    page.wait_for_selector("body[data-connected]")
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def test_every_page_suits_a_phone(rig, night, phones, receiver):
    rig.client("gm").post("/api/webhooks/discord", json={"address": receiver.discord})
    page = phones(rig.link("gm"))
    for path in (
        "/history",
        "/sessions",
        "/rolls/1",
        "/recap",
        "/fairness",
        "/fairness/one-die",
        "/data",
        "/webhooks",
    ):
        assert page.goto(rig.url + path).ok
        check_page(page)


def test_a_player_filters_the_history_and_writes_a_note(rig, night, phones):
    page = phones(rig.link("player", "/history"))
    expect(page.locator(".entry")).to_have_count(2)
    page.get_by_label("Outcome").select_option(label="Failure")
    expect(page.locator(".entry")).to_have_count(1)
    page.locator(".entry").click()
    connected(page).get_by_label("Note").fill("Slipped on the stair")
    page.get_by_role("button", name="Save the note").click()
    expect(page.get_by_text("The note was changed.")).to_be_visible()
    assert rig.table.roll(2).note == "Slipped on the stair"


def test_ending_the_night_hands_over_a_recap_that_needs_no_tower(rig, night, phones, tmp_path):
    page = connected(phones(rig.link("gm", "/recap")))
    with page.expect_download() as download:
        page.get_by_role("button", name="End the night").click()
    assert download.value.suggested_filename.endswith(".html")
    download.value.save_as(file := tmp_path / "recap.html")
    assert rig.table.snapshot.session is None
    check_page(page)

    saved, asked = phones("about:blank"), []
    saved.on("request", lambda request: asked.append(request.url))
    saved.goto(file.as_uri())
    expect(saved.get_by_role("heading", name="Against the odds")).to_be_visible()
    expect(saved.get_by_text("Held the <u>carriage</u>")).to_be_visible()
    assert [url for url in asked if not url.startswith("data:")] == [file.as_uri()]
    assert "key" not in saved.locator("body").inner_html()
    check_page(saved)


def test_a_die_test_counts_throws_as_they_land(rig, phones):
    page = connected(phones(rig.link("player", "/fairness/one-die")))
    page.get_by_label("300 throws").check()
    page.get_by_role("button", name="Start the test").click()
    expect(page.get_by_text("0 of 300")).to_be_visible()
    for face in "123456" * 50:
        rig.throw(face)
    expect(page.get_by_text("No sign of bias")).to_be_visible()
    check_page(page)


def test_a_backup_is_saved_restored_and_undone_from_the_phone(rig, night, phones, tmp_path):
    page = connected(phones(rig.link("gm", "/data")))
    with page.expect_download() as download:
        page.get_by_role("link", name="Save a backup").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    rig.throw("6")

    page.get_by_label("Restore a backup").set_input_files(
        {"name": "cat.zip", "mimeType": "application/zip", "buffer": b"cat"}
    )
    expect(page.get_by_text("not a Gilded Tower backup")).to_be_visible()
    page.get_by_label("Restore a backup").set_input_files(file)
    expect(page.get_by_text("Restored, with 2 rolls.")).to_be_visible()
    check_page(page)
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.get_by_text("Restored, with 3 rolls.")).to_be_visible()


def test_the_gm_is_offered_the_last_copy_of_a_corrupt_log(home, phones):
    for _ in range(2):
        with Rig(home) as rig:
            rig.table.wait_for_copy()
            rig.throw("4")
    rig.table.folder.database.write_bytes(b"garbage" * 1000)
    with Rig(home) as rig:
        page = phones(rig.link("gm"))
        page.get_by_role("link", name="Restore").click()
        check_page(connected(page))
        page.get_by_role("button", name="Restore that copy").click()
        expect(page.get_by_text("Restored, with 1 roll.")).to_be_visible()
        expect(page.get_by_text("The log was damaged")).to_have_count(0)


def test_a_webhook_is_turned_on_from_the_phone(rig, phones, receiver):
    page = connected(phones(rig.link("gm", "/webhooks")))
    discord = page.get_by_role("region", name="Discord")
    discord.get_by_label("Discord address").fill(receiver.discord)
    discord.get_by_role("button", name="Turn on").click()
    discord.get_by_role("button", name="Send a test").click()
    expect(page.get_by_text("The test message arrived.")).to_be_visible()
    assert len(receiver.requests) == 1


@pytest.mark.parametrize("screen", ["/tv", "/overlay"])
def test_a_screen_follows_the_table_without_scrolling_or_links(rig, night, tap, phones, screen):
    page = connected(phones(rig.link("view", screen), TV))
    rig.throw("6 6 g6 1 2 3")
    expect(page.locator(".outcome")).to_have_text("Critical success")
    expect(page.locator(".outcome")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") == 1080
    expect(page.get_by_role("link")).to_have_count(0)
    check_page(page)
    tap(c.HideNext)
    rig.throw("4")
    expect(page.get_by_text("Critical success").and_(page.locator(".outcome"))).to_have_count(0)
    expect(page.get_by_text("Mixed success")).to_have_count(0)


def test_the_overlay_is_transparent_around_the_roll(rig, night, phones):
    page = phones(rig.link("view", "/overlay"), TV)
    opaque = Image.open(io.BytesIO(page.screenshot(omit_background=True))).getchannel("A").getbbox()
    assert opaque[1] > 800
    assert opaque[2] < 960
