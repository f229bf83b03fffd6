"""The one Markdown parser, as the pages with no script use it, and the shared writers."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from coursekit.teaching.markdown import for_mathjax, standalone_html
from coursekit.teaching.writers import csv_bytes, zip_bytes


@pytest.mark.parametrize(
    ("source", "html"),
    [
        ("So $a<b$.", r"<p>So \(a&lt;b\).</p>"),
        ("$$\na\n- b\n$$", "<p>\\[\na\n- b\n\\]</p>"),
        (r"\\(a_1 b_2\\)", r"<p>\(a_1 b_2\)</p>"),
        ("From $5 to $10", "<p>From <span>$</span>5 to $10</p>"),
        ("<b>x</b> [a](b.csv) ![c](d.png)", "<p>&lt;b&gt;x&lt;/b&gt; a [c]</p>"),
    ],
)
def test_formulas_are_found_and_the_rest_stays_text(source, html):
    assert standalone_html(source, for_mathjax).strip() == html


def test_a_bar_in_a_formula_does_not_end_a_cell():
    html = standalone_html("| $P(Y|x)$ | b |\n|---|---|\n| 1 | 2 |")
    assert html.count("<th>") == 2 and html.count("<math") == 1


def test_only_the_named_files_of_a_zip_can_be_run():
    with ZipFile(BytesIO(zip_bytes({"run": b"a", "data": b"b"}, executable=["run"]))) as archive:
        assert [each.external_attr >> 16 & 0o777 for each in archive.infolist()] == [0o755, 0o644]


def test_a_csv_file_tells_excel_its_encoding():
    assert csv_bytes([["é;", 1]], ";") == '\ufeff"é;";1\r\n'.encode()
