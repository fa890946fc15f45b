"""A player and the GM, each at their own phone, doing what people do: tapping what they see."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect


class Seat:
    def __init__(self, page):
        self.page = page
        self.taps = 0

    def opens(self, path):
        self.page.goto(urljoin(self.page.url, path))
        self.connected()

    def connected(self):
        expect(self.page.locator("body[data-connected]")).to_be_attached()

    @property
    def front(self):
        """The open dialog, or else the page."""
        dialog = self.page.locator("dialog[open]")
        return dialog if dialog.count() else self.page.locator("main")

    def button(self, name, within=None):
        return (within or self.front).get_by_role("button", name=re.compile(f"^{re.escape(name)}")).first

    def taps_on(self, name, within=None):
        self.taps += 1
        self.button(name, within).click()

    def sends(self, name, within=None, refused=None):
        """Taps a button that talks to the tower, and waits until the page shows what came of it."""
        with self.page.expect_response(lambda response: response.request.method == "POST") as sent:
            self.taps_on(name, within)
        if refused:
            expect(self.page.locator("#toast")).to_contain_text(refused)
            return
        assert sent.value.ok, sent.value.text()
        self.catches_up(sent.value.json()["revision"])
        expect(self.page.locator("dialog[open]")).to_have_count(0)

    def catches_up(self, revision):
        self.page.evaluate(
            """revision => new Promise(done => {
                const look = () => Number(document.body.dataset.revision) >= revision && done();
                document.addEventListener("tower:update", look);
                look();
            })""",
            revision,
        )

    def ticks(self, label, group=None):
        self.taps += 1
        within = self.front.get_by_role("group", name=group) if group else self.front
        within.get_by_label(label, exact=True).check()

    def chooses(self, label, option):
        self.taps += 2
        self.front.get_by_role("combobox", name=label).select_option(label=option)

    def types(self, label, text):
        self.taps += 1
        self.front.get_by_role("textbox", name=label, exact=True).fill(text)

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def sees(self, *texts, within=None):
        for text in texts:
            expect(
                (within or self.page.locator("main")).get_by_text(text).locator("visible=true").first
            ).to_be_visible()

    def is_not_offered(self, *names):
        for name in names:
            expect(self.button(name)).to_have_count(0)

    def hears(self, words):
        expect(self.page.locator("#announcer")).to_contain_text(words)


class Player(Seat):
    def copies_in(self, name, specialty, drives, gilded, ratings):
        self.opens("/play")
        self.page.get_by_role("link", name="New investigator").click()
        self.types("Name", name)
        self.chooses("Specialty", specialty)
        for drive, maximum in zip(("Nerve", "Cunning", "Intuition"), drives, strict=True):
            self.taps += 2
            self.region(drive).get_by_role("combobox", name="Maximum").select_option(str(maximum))
        for action, rating in ratings.items():
            self.ticks(str(rating), group=action.title())
        for action in gilded:
            self.ticks(f"Gild {action.title()}")
        self.saves("Start playing")

    def saves(self, button="Save"):
        self.taps_on(button)
        expect(self.region("Actions")).to_be_visible()
        self.connected()

    def plays(self, name):
        self.opens("/play/pick")
        self.page.get_by_role("link", name=name).click()
        expect(self.page.get_by_role("heading", name=name, level=1)).to_be_visible()
        self.connected()

    def declares(self, action, adding=None):
        self.sends(action, self.region("Actions"))
        if adding:
            self.adds(adding)

    def adds(self, drive):
        """For example "2 Nerve"."""
        self.sends(drive, self.region("Your pool"))

    def assists(self, name, drive):
        self.taps_on("Assist", self.page.get_by_role("group", name=f"{name}’s pool"))
        self.sends(drive)

    def claims(self, roll_id, action):
        """From the roll's card if it is showing, else from the list of earlier rolls."""
        mine = self.page.locator(f"button[data-claim='{roll_id}']")
        expect(mine).to_be_attached()
        if not mine.is_visible():
            self.page.get_by_text("Earlier rolls").click()
        mine.click()
        self.sends(action)

    def has(self, **drives):
        """For example nerve="2/3"."""
        for drive, shown in drives.items():
            expect(self.region("Actions").locator(f"[data-gauge={drive}]")).to_contain_text(shown)


class Gm(Seat):
    def calls(self, action, names=(), stakes=None, risk=None):
        self.taps_on("Call for a roll")
        for name in names:
            self.ticks(name)
        if stakes:
            self.ticks(stakes, group="Stakes")
        if risk:
            self.ticks(str(risk), group="Risk dice")
        self.sends(action)

    def marks(self, name, harm):
        self.sends(f"Mark {harm}", self.region(name))
