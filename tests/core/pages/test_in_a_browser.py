import csv

import pytest

from advsrl.formats import rolesets
from advsrl.formats.rolesets import Role, Roleset
from advsrl.pages import write_answers
from tests.core.bracketed import SALE, answer, sentence
from tests.core.serving import MARKUP, chromium, serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """No script may fail or open a dialog, and nothing may come from elsewhere."""
    page, faults, fetched = browser.new_page(), [], []
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: fetched.append(request.url))
    yield page
    assert page.locator("img").count() == 0
    page.close()
    assert faults == []
    assert all(url.startswith(("http://127.0.0.1:", "file:", "blob:")) for url in fetched)


def label(page, text):
    page.fill("#text", text)
    with page.expect_response("**/view"):
        page.click("button")
    page.wait_for_selector("button:enabled")


def test_a_person_pastes_text_sees_events_and_downloads_them(page, small):
    with serving(small, body_bytes=1000) as port:
        page.goto(f"http://127.0.0.1:{port}/")
        label(page, f"Zo\u00eb sold the barn.\n\n=1+1 said {MARKUP} to us.")
        marks = page.locator("article").first.locator("mark").all_text_contents()
        assert marks == ["Zo\u00eb agent A0", "sold", "the barn patient A1"]
        assert MARKUP in "".join(page.locator("article > p").all_text_contents())
        cells = (page.locator(x).all_text_contents() for x in ("th", "tbody tr:first-child td"))
        assert dict(zip(*cells, strict=True))["agent"] == "Zo\u00eb"
        with page.expect_download() as download:
            page.click("#download")
        assert download.value.suggested_filename == "events.csv"
        with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
            first, second, *_ = csv.DictReader(file)
        assert (first["document"], first["agent"]) == ("0", "Zo\u00eb")
        assert second["text"].startswith("'=1+1 said <img")

        label(page, "a " * 1000)
        assert "over 1,000 bytes" in page.text_content("#status")
        assert page.locator("#download").count() == 0


def test_the_view_shows_names_and_descriptions_and_text_stays_text(page, tmp_path):
    roleset = Roleset("sell.01", "", [], {"A0": Role("PAG", MARKUP)})
    (tmp_path / rolesets.FILE_NAME).write_text(rolesets.write(roleset))
    odd = sentence(f"{MARKUP} & sold", f"sell.01 [A0 {MARKUP}] [V sold]")
    labelled = answer(odd, id=MARKUP, rolesets=tmp_path)
    write_answers([labelled, {"error": MARKUP}], tmp_path / "view.html", MARKUP)
    page.goto((tmp_path / "view.html").as_uri())
    assert page.title() == page.locator("h2").first.text_content() == MARKUP
    assert page.locator("article > p").last.text_content() == f"Not labelled: {MARKUP}"
    page.fill("#query", "</script> & sold")
    assert page.text_content("#count") == "1 sentence"
    marks = [f"{MARKUP} agent A0 \u00b7 {MARKUP}", "sold"]
    assert page.locator("mark").all_text_contents() == marks
    page.set_content(labelled._repr_html_())
    assert page.locator("mark").all_text_contents() == marks


def test_a_long_document_is_shown_in_pages_and_searched_whole(page, tmp_path):
    labelled = answer(*[SALE] * 449, sentence("The end."))
    write_answers(labelled, tmp_path / "view.html", "Long")
    page.goto((tmp_path / "view.html").as_uri())
    assert page.locator("article").count() == 200
    page.click("#next")
    page.click("#next")
    assert page.text_content("#count") == "401 to 450 of 450 sentences"
    page.click("#previous")
    page.fill("#query", "THE END")
    assert page.locator("article > p").all_text_contents() == ["449 The end."]
    page.set_content(labelled._repr_html_())
    assert page.locator("article").count() == 100
    assert "the first 100 of 450" in page.text_content("body")
