"""Remakes `docs/view.png`: `python docs/make_view.py`. It needs Playwright and Chromium."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import advsrl
from advsrl.pages import write_answers

TEXT = """The barn was bought by a widow in 1987. The council plans to close the library.
The nurse did not send the bill to his family."""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        write_answers(advsrl.load()(TEXT), view := Path(folder, "view.html"), "Events")
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=[offline])
        page = browser.new_page(viewport={"width": 760, "height": 900}, device_scale_factor=1)
        page.goto(view.as_uri())
        page.add_style_tag(content="main { padding: 0 1em } article:last-child { border: 0 }")
        page.locator("main").screenshot(path=Path(__file__).with_name("view.png"))


if __name__ == "__main__":
    main()
