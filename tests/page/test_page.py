import pytest

from rowmill import Page, RowmillError, limits, read
from rowmill.page import table_grid


def test_only_visible_text_counts():
    html = (
        "<p>a<span hidden>b</span><i style='display: none'>c</i><script>d</script> <b aria-hidden=true>e</b><p>f<br>g"
    )
    assert Page.from_html(html).text == "a e\nf\ng"


def test_links_and_lazy_images_honour_the_base():
    html = "<base href='/shop/'><a href='a'>x</a><a href='javascript:go()'>y</a><img src='data:,' data-src='i.png'>"
    nodes = Page.from_html(html, url="https://site.example/p").nodes
    assert [node.link or node.image for node in nodes if node.tag in ("a", "img")] == [
        "https://site.example/shop/a",
        None,
        "https://site.example/shop/i.png",
    ]


@pytest.mark.parametrize(
    ("text", "encoding"), [("café “x”", "windows-1252"), ("東京タワー", "shift_jis"), ("Gödel", "utf-16")]
)
def test_bytes_are_decoded_as_the_page_says(text, encoding):
    assert Page.from_html(f"<meta charset={encoding}><p>{text}".encode(encoding)).text == text


def test_bytes_that_do_not_decode_name_the_option():
    with pytest.raises(RowmillError, match="--encoding"):
        Page.from_html("<meta charset=utf-8><p>café crème".encode("cp1252"))


def test_a_page_saved_by_a_browser_knows_its_address(tmp_path):
    (tmp_path / "p.html").write_text("<!-- saved from url=(0023)https://site.example/a/ -->\n<a href=b>b</a>")
    assert Page.load(tmp_path / "p.html").resolve("b") == "https://site.example/a/b"


def test_thousands_of_unclosed_tags_lose_no_item():
    [table] = read(Page.from_html("<ul>" + "".join(f"<li>item {n};x<br" + ">" for n in range(3_000))))
    assert len(table) == 3_000


def test_a_list_nested_by_its_unclosed_tags_loses_no_item():
    html = "".join(f"<div class=row><b>Name {n}</b> <span class=n>{n}</span>" for n in range(400))
    assert read(Page.from_html(html))[0].rows[-1] == ["Name 399", "399"]


def test_past_the_limits_comes_a_refusal(monkeypatch):
    with pytest.raises(RowmillError, match="nests elements"):
        read(Page.from_html("<div>" * 50_000))
    with pytest.raises(RowmillError, match="spans more than"):
        read(Page.from_html("<table><tr>" + "<td colspan=1000 rowspan=9000>x" * 2 + "<tr><td>y" * 6_000))
    monkeypatch.setattr(limits, "PAGE_BYTES", 10)
    with pytest.raises(RowmillError, match="larger than the limit"):
        Page.from_html("<p>more than ten")


def test_a_string_is_never_html():
    with pytest.raises(RowmillError, match="from_html"):
        read("<ul><li>a</ul>")


@pytest.mark.parametrize("attribute", ["a{}", "a{}='>'", 'a{}="x"'])
def test_a_tag_with_too_many_attributes_is_refused(attribute):
    with pytest.raises(RowmillError, match="attributes"):
        read(Page.from_html("<p " + " ".join(map(attribute.format, range(100_000))) + ">x"))


def test_a_long_script_or_comment_is_not_taken_for_attributes():
    words = "a<b " + "c " * 20_000
    assert Page.from_html(f"<script>{words}</script><!-- > {words} --><p title='{words}'>x").text == "x"


def test_a_shadow_root_is_shown_with_its_slots_filled():
    inner = "<x-tag><template shadowrootmode=open>new</template></x-tag>"
    shadow = f"<h2><slot name=title></slot></h2>{inner}<p><slot></slot> <slot name=price>free</slot>"
    html = (
        f"<x-card><template shadowrootmode=open>{shadow}</template><b slot=title>Oak</b>tall<i slot=no>x</i></x-card>"
    )
    assert Page.from_html(html + "<template><p>unused</template>").text == "Oak\nnew\ntall free"


@pytest.mark.parametrize(
    "image",
    [
        "<img src=blank.gif data-srcset='real.jpg 1x, large.jpg 2x'>",
        "<img src=/i/product-placeholder.png srcset='real.jpg 300w'>",
        "<picture><source srcset='real.jpg 1x'><img src='data:,'></picture>",
        "<picture><source data-srcset=real.jpg><img src=spacer.gif></picture>",
        "<picture><source srcset=other.webp><img src=real.jpg srcset='large.jpg 2x'></picture>",
    ],
)
def test_the_real_image_is_taken_and_not_its_placeholder(image):
    assert [node.image for node in Page.from_html(image).nodes if node.tag == "img"] == ["real.jpg"]


def test_an_invisible_cell_keeps_its_place_and_a_removed_one_does_not():
    html = "<table><tr><td style='visibility:hidden'>a<td>b<tr><td style='display:none'>c<td>d"
    grid = table_grid(next(node for node in Page.from_html(html).nodes if node.tag == "table"))
    assert [[cell and cell.text for cell in row] for row in grid.cells] == [["", "b"], ["d", None]]
