import gzip

import pytest
from support import needs
from support.pages import MORE_TOOLS, TOOLS, shop
from support.site import Site

from rowmill import Page, RowmillError, learn, limits, read

SCRIPTED = """<ul id=list></ul><script>
for (const [name, year] of [["Ada", 1815], ["Alan", 1912], ["Grace", 1906]])
  list.insertAdjacentHTML("beforeend", `<li><b class=name>${name}</b> <i class=year>${year}</i>`)</script>"""


@pytest.mark.parametrize(("text", "encoding"), [("café", "windows-1252"), ("東京", "Shift_JIS")])
def test_the_http_charset_decodes_the_page(site, text, encoding):
    url = site.add("/", text.encode(encoding), headers={"Content-Type": f"text/html; charset={encoding}"})
    assert Page.load(url).text == text


def test_redirects_are_followed_but_not_for_ever(site):
    site.add("/new", "here")
    assert Page.load(site.add("/old", status=301, headers={"Location": "/new"})).url == site.url + "/new"
    with pytest.raises(RowmillError, match="redirects more than"):
        Page.load(site.add("/loop", status=302, headers={"Location": "/loop"}))


def test_headers_are_sent_but_not_on_to_another_site(site):
    with Site() as other:
        Page.load(site.add("/", status=302, headers={"Location": other.add("/", "x")}), headers={"Cookie": "k=v"})
    assert (site.requests[0][1].get("Cookie"), other.requests[0][1].get("Cookie")) == ("k=v", None)


def test_a_404_is_an_error_and_a_429_is_retried(site):
    with pytest.raises(RowmillError, match="HTTP 404"):
        Page.load(site.url + "/missing")
    site.add("/busy", status=429, headers={"Retry-After": "0"})
    assert Page.load(site.add("/busy", "at last")).text == "at last"


def test_a_slow_reply_times_out(site, monkeypatch):
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.2)
    with pytest.raises(RowmillError, match="no full reply within"):
        Page.load(site.add("/", "late", pause=1))


def test_the_size_cap_holds_after_decompression(site):
    url = site.add("/", gzip.compress(b" " * (limits.PAGE_BYTES + 1), 1), headers={"Content-Encoding": "gzip"})
    with pytest.raises(RowmillError, match="larger than the limit"):
        Page.load(url)


def test_a_script_shell_names_render(site):
    with pytest.raises(RowmillError, match="--render"):
        read(site.add("/", SCRIPTED))


@needs("chromium")
def test_rendering_runs_scripts_and_records_boxes(site):
    page = Page.load(site.add("/", SCRIPTED), render=True)
    assert read(page)[0].rows == [["Ada", "1815"], ["Alan", "1912"], ["Grace", "1906"]]
    first, second, _ = (node for node in page.nodes if node.tag == "b")
    assert first.box.x == second.box.x
    assert first.box.y < second.box.y
    assert first.font.weight == 700


@needs("chromium")
def test_a_wrapper_can_go_by_font_alone(site):
    def rendered(path, *texts):
        return Page.load(
            site.add(path, "".join(f"<p style='font-size:{size}px'>{text}" for text, size in texts)), render=True
        )

    wrapper = learn([(rendered("/a", ("4411", 10), ("Oak", 30)), [{"tree": "Oak"}])], many=False)
    assert wrapper.extract(rendered("/b", ("Elm", 30), ("tall", 10), ("old", 10))).rows == [["Elm"]]


def names(result):
    return [line.split(",")[0] for line in result.stdout.splitlines()[1:]]


def test_following_joins_pages_politely_and_stops_at_a_loop(site, run):
    site.add("/2", shop(MORE_TOOLS, "<a href='/1'>Next ›</a>"))
    result = run(f"read {site.add('/1', shop(TOOLS, '<a rel=next href=/2>2</a>'))} --follow 5 --delay 0.2")
    assert names(result) == [tool[0] for tool in TOOLS + MORE_TOOLS]
    assert "leads back" in result.stderr
    assert site.paths == ["/1", "/robots.txt", "/2"]
    assert site.requests[2][2] - site.requests[1][2] >= 0.15


@pytest.mark.parametrize(("robots", "reason"), [("User-agent: *\nDisallow: /2", "robots.txt"), ("", "HTTP 404")])
def test_a_failure_midway_keeps_the_pages_already_read(site, run, robots, reason):
    site.add("/robots.txt", robots)
    result = run(f"read {site.add('/1', shop(TOOLS, '<a href=/2>next</a>'))} --follow 2 --delay 0")
    assert len(names(result)) == len(TOOLS)
    assert reason in result.stderr


def test_following_stays_on_the_site(site, run):
    with Site() as other:
        run(f"read {site.add('/1', shop(TOOLS, f'<a href={other.url}/2>next</a>'))} --follow 2")
    assert (site.paths, other.paths) == (["/1"], [])
