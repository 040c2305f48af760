"""Chromium, through Playwright."""

from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import eventually, need

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
expect.set_options(timeout=45_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=need("chromium"), args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def visit(serve, browser):
    """Opens the page, signed in if a token is given. Any script or policy error fails the test."""
    faults = []

    def opening(server, token=None, address="/", beside=None, issuer=None, **options):
        allowed = (server.url, issuer) if issuer else server.url
        clipboard = ["clipboard-read", "clipboard-write"]
        context = (
            beside.context if beside else browser.new_context(permissions=clipboard, **options)
        )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Policy" in message.text and faults.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(allowed) or faults.append(asked.url))
        page.goto(server.url + address)
        if token:
            sign_in(page, token)
        return page

    yield opening
    for context in browser.contexts:
        context.close()
    assert faults == []


def sign_in(page, token):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def open_replace(page):
    page.get_by_text("Rename or replace").click()
    page.get_by_role("radio", name="Replace").check()


def outcome(page):
    return page.locator("#outcome")


def assert_accessible(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Path(need("axe-core"), "axe.min.js").read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)")
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def copied(page, start):
    """The clipboard's text, once it has that start: it is written a moment after the click."""

    def read():
        text = page.evaluate("navigator.clipboard.readText()")
        return text.startswith(start) and text

    return eventually(read)
