import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advsrl import InputError, documents
from tests.core.documents.makers import PICTURE, docx, page, paragraph, pdf, run


@pytest.fixture
def text_of(tmp_path):
    def text_of(name, data, **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return documents.text_of(tmp_path / name, **options)

    return text_of


def test_text_reads_alike_however_it_was_saved(text_of):
    text = "Zoë left.\n\nWe stayed.\n"
    assert text_of("a.txt", "\ufeff" + text.replace("\n", "\r\n")) == text
    assert text_of("a.MD.gz", gzip.compress(text.encode())) == text
    assert text_of("a.txt", text.encode("utf-16"), encoding="utf-16") == text


def test_a_page_gives_what_a_browser_shows(text_of):
    markup = """<html><head><title>Tab</title><style>p {color: red}</style></head><body>
        <h1>Results</h1><script>alert("no")</script><!-- nor this --><p hidden>Nor this.</p>
        <p>The <b>mu</b>seum <a href="x">bought</a>
           a vase &amp; a lamp.<br>It paid.<ul><li>One<li>Two</ul>Loose text
        <table><tr><td>Left<td>Right</table><pre>a\nb</pre>"""
    blocks = ["Results", "The museum bought a vase & a lamp.\nIt paid.", "One", "Two"]
    blocks += ["Loose text", "Left", "Right", "a\nb\n"]
    assert text_of("a.html", markup) == "\n\n".join(blocks)


def test_a_page_may_nest_deeply(text_of):
    assert text_of("a.html", "<span>" * 5000 + "We left.") == "We left.\n"


def test_a_page_s_own_encoding_comes_before_the_one_that_is_given(text_of):
    declared = "<meta charset='windows-1252'><p>Zoë\u2019s".encode("cp1252")
    assert text_of("a.html", declared) == "Zoë\u2019s\n"
    assert text_of("a.html", "<meta charset=utf-8>Zoë", encoding="cp1252") == "Zoë\n"
    assert text_of("a.html", "<p>Zoë".encode("cp1252"), encoding="cp1252") == "Zoë\n"
    with pytest.raises(InputError, match=r"a\.html:2: .*encoding"):
        text_of("a.html", "<p>\nZoë".encode("cp1252"))


def test_a_pdf_s_layout_shows_its_paragraphs(text_of):
    first = page(
        (18, 0, "Annual report"),
        (11, 16, "The café asked the com-"),
        "mittee to buy",
        "a lamp",
        (11, 28, "Nobody knew what"),
    )
    assert text_of("a.pdf", pdf(first, "", page("it cost."))) == (
        "Annual report\n\nThe café asked the com-\nmittee to buy\na lamp\n\n"
        "Nobody knew what\nit cost.\n"
    )


def test_a_scan_is_named_as_one(text_of):
    with pytest.raises(InputError, match=r"a\.pdf: this PDF has no text.*OCR"):
        text_of("a.pdf", pdf(PICTURE))
    with pytest.raises(InputError, match="no text on pages 2, 4"):
        text_of("a.pdf", pdf(page("We left."), PICTURE, "", PICTURE))


def test_a_docx_gives_its_tables_insertions_and_notes(text_of):
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    deleted = "<w:del><w:r><w:delText>sold</w:delText></w:r></w:del>"
    changed = f"{run('We ')}{deleted}<w:ins>{run('bought')}</w:ins>{run(' a &lt;b&gt;.')}"
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Left", "Right"))
    body = f"<w:p>{changed}{note}</w:p><w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    data = docx(body, f'<w:footnote w:id="2">{paragraph("It broke.")}</w:footnote>')
    assert text_of("a.docx", data) == "We bought a <b>.\n\nLeft\n\nRight\n\nIt broke.\n"


def test_a_docx_that_unpacks_past_the_limit_is_refused(text_of, monkeypatch):
    monkeypatch.setattr("advsrl.documents.docx.MAX_XML", 10_000)
    with pytest.raises(InputError, match="the limit is 10,000"):
        text_of("a.docx", docx(paragraph("a" * 20_000)))


_SAMPLES = {
    "pdf": pdf(page("We left.", "They came.")),
    "docx": docx(paragraph("We left.")),
    "html": b"<meta charset=utf-8><p>We <b>left</b>.",
    "txt": "Zoë left.\nWe came.".encode(),
}


@pytest.mark.parametrize("kind", _SAMPLES)
@settings(max_examples=40)
@given(start=st.floats(0, 1), lost=st.integers(0, 400), junk=st.binary(max_size=4))
def test_damage_gives_text_or_an_error_with_the_name(kind, start, lost, junk):
    data = _SAMPLES[kind]
    at = int(start * len(data))
    file = io.BytesIO(data[:at] + junk + data[at + lost :])
    for part in documents.read(file, "mine", kind, "utf-8"):
        assert isinstance(part, str) or str(part).startswith("mine:")
