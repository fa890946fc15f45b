"""Real Chromium at a phone's size. Import `browser` and `phones` into a conftest to use them as fixtures."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PATIENCE_MS = 30_000

# A link inside a sentence is exempt, as in WCAG; a box inside its label is tapped through the label.
SMALL_TARGETS = """() => [...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
    .filter(control => control.checkVisibility() && !control.matches("p a"))
    .map(control => control.closest("label") ?? control)
    .map(control => [control, control.getBoundingClientRect()])
    .filter(([, box]) => box.width < 43.5 || box.height < 43.5)
    .map(([control, box]) => `${box.width}x${box.height} ${control.outerHTML.slice(0, 120)}`)"""


@pytest.fixture(scope="module")
def browser():
    """One for each module: while Playwright runs, it holds the thread's event loop."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if chromium is None:
        pytest.skip("Chromium is not on PATH; install it to run the browser tests")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def phones(browser):
    """`phones(link)` opens the link on a new phone. A script error or a blocked resource fails the test."""
    contexts, faults = [], []

    def note_blocked(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_phone(link, shape=PHONE):
        contexts.append(browser.new_context(**shape, reduced_motion="reduce"))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_blocked)
        page.goto(link)
        return page

    yield open_phone
    for context in contexts:
        context.close()
    assert not faults


def check_page(page):
    """As the page stands: nothing serious for axe-core, no target under 44 px, no sideways scrolling."""
    violations = Axe().run(page).response["violations"]
    serious = [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in {"serious", "critical"}
    ]
    assert not serious, serious
    small = page.evaluate(SMALL_TARGETS)
    assert not small, small
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], f"the page is {width} px wide"
