"""The pages in a real browser, at a phone's size."""

import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from rules.house import SCREEN
from table import commands as c
from tests.browser import LAPTOP, check_page
from tests.table.test_storage import read_only_database
from tests.web.fakes import tray_jpeg
from tests.web.rig import Rig
from web.keys import Role


@pytest.fixture
def visit(rig, phones):
    def visit(role="player", page="/", **options):
        phone = phones(rig.link(role, page), **options)
        expect(phone.locator("body[data-connected]")).to_be_attached()
        return phone

    return visit


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def scan(code):
    picture = cv2.imdecode(np.frombuffer(code.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetector().detectAndDecode(cv2.resize(picture, None, fx=2, fy=2))[0]


def shows(page, outcome):
    expect(page.locator(".outcome")).to_have_text(outcome)


def test_a_roll_shows_without_reloading_and_is_announced(rig, visit):
    page = visit("view")
    shows(page, "Drop the dice")
    rig.throw("1 2")
    rig.throw("3 g5 1")
    shows(page, "Mixed success")
    expect(page.locator("#announcer")).to_have_text("Mixed success. 3, gilded 5, 1")
    expect(page.locator(".roll .die.gilded")).to_have_count(1)
    expect(page.locator(".photo .mark")).to_have_count(3)
    expect(page.locator(".leds")).to_have_accessible_name("The tower’s lights: amber lit, gold lit, blue lit")
    expect(page.get_by_role("listitem")).to_contain_text("Failure")
    expect(page.get_by_role("button")).to_have_count(0)
    check_page(page)


def test_the_fullest_status_page_is_under_100_kb_and_all_from_the_tower(rig, visit):
    for _ in range(12):
        rig.throw("1 2 3 g4 5 6")
    page = visit("gm")
    page.evaluate("document.fonts.ready")
    loaded = page.evaluate("""() => ["navigation", "resource"]
        .flatMap(kind => performance.getEntriesByType(kind))
        .map(entry => [entry.name, entry.decodedBodySize])""")
    assert all(address.startswith(rig.url) for address, _ in loaded)
    assert any(address.endswith(".woff2") for address, _ in loaded)
    assert sum(size for address, size in loaded if "/photos/" not in address) < 100_000
    check_page(page)


def test_a_die_is_corrected_in_two_taps_and_every_phone_follows(rig, visit):
    rig.throw("3 5 1")
    page, other = visit(), visit("view", shape=LAPTOP)
    tap(page, "Correct 3")
    check_page(page)
    tap(page, "6")
    shows(other, "Full success")
    tap(page, "Correct 6")
    tap(page, "Gilded")
    expect(other.get_by_text("Gilded die taken")).to_be_visible()
    check_page(other)


def test_a_die_is_added_and_a_roll_voided_and_counted_again(rig, visit):
    rig.throw("6")
    page = visit()
    tap(page, "Add a die")
    tap(page, "gilded 6")
    shows(page, "Critical success")
    tap(page, "Void")
    shows(page, "Void")
    tap(page, "Count it after all")
    shows(page, "Critical success")


def test_the_gilded_trade_and_the_no_dice_switch_take_one_tap(rig, visit):
    page = visit()
    rig.throw("3 6 g5")
    tap(page, "Take the gilded 5: mixed success, one drive back")
    shows(page, "Mixed success")
    tap(page, "Trade back to a full success")
    shows(page, "Full success")
    rig.throw("2 6")
    tap(page, "No dice? Lower is 2: failure")
    shows(page, "Failure")


def test_a_double_tap_does_not_undo_itself_even_if_the_page_changed_between_the_taps(rig, visit):
    rig.throw("3 6 g5")
    page = visit()
    sent = []
    page.on("request", lambda request: sent.append(request.url.rpartition("/")[2]))
    # The taps' own times are set, so that a slow machine cannot pull them apart.
    touch = """(button, timeStamp) => ["touchend", "click"].forEach(name => button.dispatchEvent(
        Object.defineProperty(new MouseEvent(name, {bubbles: true}), "timeStamp", {value: timeStamp})
    ))"""
    page.get_by_role("button", name="Take the gilded").evaluate(touch, 1000)
    page.locator("button:not([aria-busy])", has_text="Trade back").evaluate(touch, 1200)
    tap(page, "Pause")
    expect(page.locator("#paused")).to_be_visible()
    assert sent == ["take-gilded", "pause"]


def test_a_tap_whose_answer_is_lost_is_sent_again_and_applied_once(rig, visit):
    page = visit()

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/type-roll", lose_the_answer, times=1)
    tap(page, "Type a roll")
    tap(page, "6")
    tap(page, "Log this roll")
    expect(page.locator("#type-roll")).to_be_hidden()
    assert len(rig.table.rolls(10)) == 1


def test_a_roll_that_the_disk_refuses_shows_as_not_saved_and_taps_say_why(rig, visit):
    page = visit()
    with read_only_database(rig.table):
        rig.throw("2 5 1")
        shows(page, "Mixed success")
        expect(page.locator("#not-saved")).to_contain_text("1 throw waits in memory")
        expect(page.locator(".roll").get_by_text("Not saved")).to_be_visible()
        with page.expect_response("**/void-roll") as refusal:
            tap(page, "Void")
        assert refusal.value.status == 503
        expect(page.locator("#toast")).to_have_text(refusal.value.json()["error"])
        check_page(page)
        assert rig.client("gm").post("/api/shutdown").status_code == 409
        assert not rig.machine.off
    tap(page, "Pause")
    expect(page.get_by_text("Not saved")).to_have_count(0)


def test_questions_are_answered_on_the_phone(rig, visit):
    page = visit()
    rig.throw("2 4?")
    shows(page, "Undecided")
    check_page(page)
    tap(page, "6")
    shows(page, "Full success")
    rig.throw("", doubtful="6 4 1")
    page.get_by_role("checkbox", name="4").check()
    check_page(page)
    tap(page, "Count the ticked dice")
    shows(page, "Mixed success")
    rig.throw("1 1 1 2 2 2 3")
    shows(page, "Undecided")
    check_page(page)
    tap(page, "Drop again")
    shows(page, "Set aside")


def test_a_stack_asks_for_the_die_beneath_and_can_be_denied(rig, visit):
    page = visit()
    rig.throw("2 4^")
    shows(page, "Undecided")
    check_page(page)
    tap(page, "There is no die beneath")
    expect(page.get_by_text("The die beneath")).to_have_count(0)
    tap(page, "4")
    shows(page, "Mixed success")
    assert rig.table.snapshot.recent[0].faces == ((2, "standard"), (4, "standard"))


def test_with_the_camera_down_a_roll_is_typed_and_an_open_sheet_survives_news(rig, visit):
    page = visit()
    tap(page, "Type a roll")
    for name in ("2", "gilded 4"):
        page.locator("#type-roll .grid").get_by_role("button", name=name, exact=True).click()
    rig.table.submit(c.CameraFault(message="The cable is loose"))
    expect(page.locator("#camera-fault")).to_contain_text("The cable is loose")
    check_page(page)
    tap(page, "Log this roll")
    shows(page, "Mixed success")
    assert rig.table.snapshot.recent[0].faces == ((2, "standard"), (4, "gilded"))
    tap(page, "Correct 2")
    rig.table.submit(c.NoteRoll(roll_id=rig.table.snapshot.latest.id, note="news"))
    rig.table.submit(c.CameraRecovered())
    expect(page.locator("#camera-fault")).to_have_count(0)
    tap(page, "6")
    shows(page, "Full success")


def test_pause_stops_logging_and_says_so(rig, visit):
    page = visit()
    tap(page, "Pause")
    expect(page.locator("#paused")).to_be_visible()
    assert rig.throw("6") is None
    page.locator("#paused").get_by_role("button").click()
    expect(page.locator("#paused")).to_have_count(0)


def test_a_hidden_roll_shows_to_the_gm_alone_until_revealed(rig, visit):
    gm, player = visit("gm"), visit()
    rig.table.submit(c.HideNext())
    rig.throw("6 6")
    shows(gm, "Critical success")
    shows(player, "A hidden roll")
    tap(gm, "Reveal to everyone")
    shows(player, "Critical success")


def test_a_lost_tower_is_said_and_the_page_catches_up(rig, visit):
    page = visit()
    page.route("**/live?*", lambda route: route.abort())
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#lost")).to_be_visible()
    rig.throw("6")
    page.unroute("**/live?*")
    shows(page, "Full success")
    expect(page.locator("#lost")).to_be_hidden()


def test_a_sleeping_phone_lets_go_and_catches_up_on_waking(rig, visit):
    page = visit()
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hide, True)
    expect(page.locator("body[data-connected]")).to_have_count(0)
    rig.throw("6")
    page.evaluate(hide, False)
    shows(page, "Full success")


def test_the_button_lets_in_the_waiting_phone(rig, phones):
    page = phones(rig.url)
    with page.expect_response("**/api/join"):
        check_page(page)
    with page.expect_response("**/api/join"):
        pass
    assert rig.door.admit() is Role.GM
    shows(page, "Drop the dice")


def test_replacing_the_keys_sends_other_phones_to_the_join_page(rig, visit):
    gm, player = visit("gm", "/links"), visit()
    for summary in gm.locator("summary").all():
        summary.click()
    check_page(gm)
    gm.on("dialog", lambda dialog: dialog.accept())
    tap(gm, "Replace the keys")
    expect(player.get_by_text("That link no longer works")).to_be_visible()
    expect(gm.get_by_label("Player link", exact=True)).to_have_value(rig.link("player"))


def test_an_offline_tower_takes_the_first_phones_time(tmp_path, phones):
    with Rig(tmp_path / "offline", wall=lambda: 1000.0, synchronised=lambda: False) as rig:
        page = phones("about:blank")
        with page.expect_response("**/set-time"):
            page.goto(rig.link())
        assert rig.table.roll(rig.throw("6")).at == pytest.approx(page.evaluate("Date.now()") / 1000, abs=600)


def test_the_gm_outlines_the_tray_gets_advice_and_teaches_in_two_throws(rig, visit):
    page = visit("gm", "/setup")
    expect(page.locator(".view img[src^='blob:']")).to_be_visible()
    view = page.locator(".view").bounding_box()
    page.get_by_role("button", name="Corner 1").hover()
    page.mouse.down()
    page.mouse.move(view["x"] + 0.3 * view["width"], view["y"] + 0.05 * view["height"])
    page.mouse.up()
    tap(page, "Save the outline")
    expect(page.locator("#toast")).to_have_text("Outline saved.")
    assert rig.camera.corners[0] == pytest.approx((0.3, 0.05), abs=0.01)

    rig.camera.says, rig.camera.shifted = ["The picture is blurred."], True
    expect(page.get_by_text("The picture is blurred.")).to_be_visible()
    expect(page.locator("#shifted")).to_be_visible()
    expect(page.get_by_text("Use a 3 A supply.")).to_be_visible()
    tap(page, "Teach in two throws")
    for kind, look in [("gilded", "red"), ("standard", "white")]:
        expect(page.get_by_text(f"only the {kind} dice", exact=True)).to_be_visible()
        rig.teacher.throw(look)
    expect(page.get_by_text("White is standard")).to_be_visible()
    check_page(page)
    tap(page, "Forget red")
    expect(page.get_by_text("Red is gilded")).to_have_count(0)


def test_a_photo_is_read_put_right_and_logged(rig, visit):
    page = visit("player", "/photo")
    picture = {"name": "dice.jpg", "mimeType": "image/jpeg"}
    page.set_input_files("#picture", picture | {"buffer": b"text"})
    expect(page.get_by_text("That is not a picture.")).to_be_visible()
    page.set_input_files("#picture", picture | {"buffer": tray_jpeg()})
    shows(page, "Check the dice")
    expect(page.locator(".tray")).to_be_in_viewport(ratio=1)
    check_page(page)
    tap(page, "2 unsure")
    tap(page, "Log this roll")
    shows(page, "Full success")
    assert (rig.table.snapshot.latest.source, len(rig.table.snapshot.latest.dice)) == ("photo", 2)


def test_the_gm_adds_a_network_sees_the_card_and_shuts_down(rig, visit):
    page = visit("gm", "/more")
    check_page(page)
    page.get_by_role("link", name="Wi-Fi and power").click()
    page.get_by_label("Network name").fill("Café <Zoë>")
    page.get_by_label("Password").fill(" two words ")
    tap(page, "Add this network")
    expect(page.get_by_role("listitem").last).to_have_text("Café <Zoë>")
    assert rig.machine.wifi["Café <Zoë>"] == " two words "
    check_page(page)
    page.on("dialog", lambda dialog: dialog.accept())
    tap(page, "Shut down")
    expect(page.locator("#toast")).to_contain_text("Shutting down")
    assert rig.machine.off
    page.get_by_role("link", name="Show the card").click()
    expect(page.locator(".qr")).to_have_count(3)
    check_page(page)


def test_the_printed_cards_codes_scan_to_the_wifi_and_the_player_link(rig, visit, monkeypatch):
    # Fixed codes, because OpenCV's scanner gives up on a few valid ones.
    monkeypatch.setattr(rig.secrets, "key", lambda role: f"{role:d}" * 32)
    monkeypatch.setattr(rig.machine, "address", lambda: "http://192.168.1.20:8066")
    page = visit("gm", "/card", shape=LAPTOP)
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_be_hidden()
    assert [scan(code) for code in page.locator(".qr").all()] == [
        "WIFI:T:WPA;S:Gilded Tower;P:lamplight-42;;",
        "http://10.42.0.1:8066/?key=" + "2" * 32,
        "http://192.168.1.20:8066/?key=" + "2" * 32,
    ]


def test_a_tower_with_no_camera_asks_for_nothing_that_needs_one(home, phones):
    with Rig(home, has_camera=False) as rig:
        page = phones(rig.link("gm"))
        shows(page, "No roll yet")
        expect(page.get_by_role("button")).to_have_text(["Type a roll"])
        check_page(page)
        for path in ("/setup", "/gm/rules", "/tv"):
            page.goto(rig.url + path)
            expect(page.get_by_text(re.compile("Drop the dice|Outline the tray|Teach in"))).to_have_count(0)


def test_the_pad_gains_risk_dice_with_the_house_rule_and_keeps_what_was_tapped(rig, visit):
    page = visit()
    tap(page, "Type a roll")
    tap(page, "2")
    rig.table.submit(c.SetRules(revision=rig.table.snapshot.revision, rules=SCREEN), by="gm")
    tap(page, "risk 5")
    tap(page, "Log this roll")
    shows(page, "Partial success")
    assert rig.table.snapshot.recent[0].faces == ((2, "standard"), (5, "risk"))
