"""A page gives what its reader sees, whatever its bytes, frames and controls."""

from email.message import EmailMessage

import pytest
from support import FAULTS

from rowmill import Page, RowmillError, Wrapper, learn, tabulate

TEXTS = {
    "utf-8": "Café crème, thé et pâté",
    "shift_jis": "東京タワーは、東京都港区にある電波塔です。",
    "euc-jp": "東京タワーは、東京都港区にある電波塔です。",
    "gbk": "北京是中华人民共和国的首都，也是文化中心。",
    "big5": "臺北市是位於臺灣北部的城市，也是文化中心。",
    "euc-kr": "서울은 대한민국의 수도이며 가장 큰 도시이다.",
}


def test_one_stray_byte_spoils_no_cell():
    assert [row[0] for row in tabulate(FAULTS / "utf8-one-stray-byte.html").rows] == [
        "Café",
        "Crème",
        "Thé",
        "Pâté",
    ] * 4


@pytest.mark.parametrize("is_declared", [False, True])
@pytest.mark.parametrize("encoding", TEXTS)
def test_a_stray_byte_costs_only_itself(encoding, is_declared):
    html = f"<meta charset={encoding}>" * is_declared + f"<p>{TEXTS[encoding]}</p><p>"
    assert Page.from_html(html.encode(encoding) + b"\xe9 2026").text == f"{TEXTS[encoding]}\n\ufffd 2026"


@pytest.mark.parametrize("declared", ["iso-8859-1", "windows-1251", "shift_jis"])
def test_utf8_overrules_a_stale_declaration(declared):
    assert Page.from_html(f"<meta charset={declared}><p>Café “東京”".encode()).text == "Café “東京”"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("„Fuß“ und Größe", "cp1252"), ("Москва — столица России, Её центр", "cp1251"), ("Αθήνα, η πρωτεύουσα", "cp1253")],
)
def test_an_undeclared_single_byte_encoding_is_still_guessed(text, encoding):
    assert Page.from_html(f"<p>{text}".encode(encoding)).text == text


def test_a_page_of_two_encodings_is_refused_and_not_garbled():
    with pytest.raises(RowmillError, match="--encoding"):
        Page.from_html("<p>Café crème, thé et pâté".encode() + "<p>où ça, déjà".encode("cp1252"))


@pytest.mark.parametrize("name", ["shadow.mhtml", "frame.mhtml"])
def test_a_saved_page_shows_its_shadow_trees_and_frames(name):
    table = tabulate(FAULTS / name)
    assert table.columns == ["Item", "Count"]
    assert table.rows == [["Kettle", "0"], ["Teapot", "1"], ["Caddy", "2"], ["Tray", "3"]]


def test_frames_within_frames_show_once_with_their_own_links(tmp_path):
    parts = {
        "": "<frameset><frame src=a/><frame src=b></frameset>",
        "a/": "<p>one<iframe src=inner></iframe><iframe hidden src=/unseen></iframe><p>three",
        "a/inner": "<a href=link>two</a><iframe src=./></iframe>",
        "b": "<table><td><input type=radio checked> four</table>",
        "unseen": "never",
    }
    archive = EmailMessage()
    for path, html in parts.items():
        archive.add_related(html, subtype="html", headers=[f"Content-Location: https://site.example/{path}"])
    (tmp_path / "page.mht").write_bytes(archive.as_bytes())
    page = Page.load(tmp_path / "page.mht")
    assert page.text.split() == ["one", "two", "three", "☑", "four"]
    assert [node.link for node in page.nodes if node.link] == ["https://site.example/a/link"]


def test_ticks_are_a_column():
    assert tabulate(FAULTS / "checkboxes.html").rows == [["Ann", "☑", "1"], ["Bob", "☐", "2"], ["Cy", "☑", "3"]]


@pytest.mark.parametrize(
    ("control", "shown"),
    [
        ("<input type=RADIO checked>yes<input type=radio>no", "☑ yes ☐ no"),
        ("<form><p><label><input value='1 &lt; 2'></form>", "1 < 2"),
        ("<input type=password value=x><input type=hidden value=x><input type=submit value=Buy>", ""),
        ("<input style='display: none' value=x>", ""),
        ("<select><option>S<optgroup><option selected>M</optgroup><option>L</select>", "M"),
        ("<select><option disabled>S<option>M<option>L</select>", "M"),
        ("<select multiple><option selected>S<option>M<option selected>L</select>", "S L"),
    ],
)
def test_a_control_in_a_cell_gives_what_it_shows(control, shown):
    assert Page.from_html(f"<table><tr><th><table><td>{control}</table></table>").root.text == shown


def test_controls_outside_cells_are_as_their_markup_has_them():
    assert Page.from_html("<input type=checkbox><input value=x><select><option>S<option>M</select>").text == "S\nM"


def test_controls_are_columns_of_a_table_and_fields_of_a_wrapper(tmp_path):
    rows = [["Kettle", "12", "M"], ["Teapot", "7", "S"], ["Caddy", "30", "L"]]
    html = "<table><tr><th>Item<th>Count<th>Size"
    for item, count, size in rows:
        options = "".join(f"<option{' selected' * (one == size)}>{one}" for one in "SML")
        html += f"<tr><td>{item}<td><input value={count}><td><select>{options}</select>"
    page = Page.from_html(html)
    assert tabulate(page).rows == rows
    wrapper = learn([(page, [{"item": "Kettle", "count": "12", "size": "M"}])])
    assert wrapper.extract(page).rows == rows
    wrapper.save(tmp_path / "w.json")
    for language in ("css", "xpath"):
        selectors = Wrapper.load(tmp_path / "w.json").selectors(language)
        assert [name for name, selector in selectors.items() if selector] == ["", "item"]
