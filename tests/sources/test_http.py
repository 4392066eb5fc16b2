"""Cookies, proxies, HTTPS, encodings and servers that misbehave, all on loopback."""

import gzip
import os
import ssl
import sys
import time
import zlib
from base64 import b64encode

import brotli
import pytest
import trustme
from support.site import Site

from rowmill import Page, RowmillError, limits
from rowmill.sources.fetch import Fetcher

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BODY = "".join(f"<p>Café number {number}" for number in range(2_000)).encode()


def basic(credentials):
    return "Basic " + b64encode(credentials.encode()).decode()


@pytest.fixture(autouse=True)
def no_proxy_and_no_backoff(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr("rowmill.sources.fetch._FIRST_BACKOFF_SECONDS", 0)


@pytest.fixture
def secure(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with Site(tls=context) as running:
        yield running


def test_a_cookie_that_is_set_with_a_redirect_comes_back_beside_the_typed_one(site):
    site.handle("/in", lambda request: request.reply(request.headers["Cookie"]))
    url = site.add("/", status=302, headers={"Location": "/in", "Set-Cookie": "session=7; Path=/"})
    assert Page.load(url, headers={"cookie": "theme=dark; session=0"}).text == "theme=dark; session=7"


@pytest.mark.parametrize("sent", ["Zürich".encode(), "Zürich".encode("latin-1"), "città".encode(), "東京".encode()])
def test_a_cookie_goes_back_as_the_bytes_that_it_came_as(site, sent):
    site.handle("/in", lambda request: request.reply(request.headers["Cookie"].encode("latin-1").hex()))
    url = site.add("/", status=302, headers={"Location": "/in", "Set-Cookie": "city=" + sent.decode("latin-1")})
    assert bytes.fromhex(Page.load(url, headers={"Cookie": "by=Zoë"}).text) == "by=Zoë; city=".encode() + sent


@pytest.mark.parametrize(
    ("html", "is_followed"),
    [
        ("<META CONTENT='0;URL=/new' HTTP-EQUIV=Refresh>", True),
        ("""<meta http-equiv="refresh" content="5; url='new#top'">We have moved.""", True),
        (f"<meta http-equiv=refresh content='5; url=/new'>{'A slide to read. ' * 50}", False),
        ("<meta http-equiv=refresh content='900; url=/new'>Your login ends soon.", False),
        ("<meta http-equiv=refresh content='0; url=/old'>", False),
        ("<meta http-equiv=refresh content='0; url=file:///new'>", False),
        ("<meta http-equiv=refresh content=30>", False),
        ("<noscript><meta http-equiv=refresh content='0; url=/new'></noscript>", False),
        ("<!-- <meta http-equiv=refresh content='0; url=/new'> -->", False),
    ],
    ids=range(9),
)
def test_a_meta_refresh_is_followed_where_the_page_is_only_a_way_on(site, html, is_followed):
    site.add("/new", "here")
    assert Page.load(site.add("/old", html)).url == site.url + ("/new" if is_followed else "/old")


def test_a_refresh_is_a_redirect_like_any_other(site):
    with Site() as other:
        Page.load(site.add("/", headers={"Refresh": f"0; url={other.add('/', 'x')}"}), headers={"X-Key": "k"})
    assert [headers.get("X-Key") for _, headers, _ in site.requests + other.requests] == ["k", None]
    site.add("/a", "<meta http-equiv=refresh content='0; url=/b'>")
    with pytest.raises(RowmillError, match="redirects more than"):
        Page.load(site.add("/b", "<meta http-equiv=refresh content='0; url=/a'>"))


@pytest.mark.parametrize(("coding", "body"), [("binary", "Oak"), ("8bit", "Oak"), ("made-up", "<p>Oak")])
def test_an_encoding_that_is_no_compression_is_passed_over(site, coding, body):
    assert Page.load(site.add("/", body, headers={"Content-Encoding": coding})).text == "Oak"


def test_credentials_in_an_address_are_sent_to_its_site_and_never_shown(site):
    with Site() as other:
        site.add("/", status=302, headers={"Location": "/in"})
        site.add("/in", status=302, headers={"Location": other.add("/", "there")})
        assert Page.load(site.url.replace("//", "//ann:p%40ss@") + "/").url == other.url + "/"
    assert [headers.get("Authorization") for _, headers, _ in site.requests] == [basic("ann:p@ss")] * 2
    assert "Authorization" not in other.requests[0][1]
    for address in (site.url + "/missing", "http://[bad"):
        with pytest.raises(RowmillError) as caught:
            Page.load(address.replace("//", "//ann:secret@"))
        assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "form", "login"),
    [("http_proxy", "http://ann:pw@{}", basic("ann:pw")), ("http_proxy", "{}", None), ("ALL_PROXY", "http://{}", None)],
)
def test_a_proxy_is_used_however_it_is_named(site, monkeypatch, name, form, login):
    with Site() as proxy:
        proxy.add(site.url + "/", "by proxy")
        monkeypatch.setenv(name, form.format(proxy.url.removeprefix("http://")))
        assert Page.load(site.add("/", "direct")).text == "by proxy"
        assert proxy.requests[0][1].get("Proxy-Authorization") == login
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert Page.load(site.url + "/").text == "direct"


def test_https_goes_through_a_tunnel(secure, monkeypatch):
    with Site(tunnel=secure) as proxy:
        monkeypatch.setenv("https_proxy", proxy.url.replace("//", "//ann:pw@"))
        assert Page.load(secure.add("/", "safe")).text == "safe"
    assert proxy.paths == [secure.url.removeprefix("https://")]
    assert proxy.requests[0][1]["Proxy-Authorization"] == basic("ann:pw")
    assert "Proxy-Authorization" not in secure.requests[0][1]


def test_an_unknown_authority_is_refused(secure, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(RowmillError, match="certificate is not trusted"):
        Page.load(secure.add("/", "safe"))


@pytest.mark.parametrize(
    ("coding", "pack"),
    [
        ("gzip", gzip.compress),
        ("x-gzip", gzip.compress),
        ("br", brotli.compress),
        ("zstd", zstd.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("br, gzip", lambda body: gzip.compress(brotli.compress(body))),
    ],
)
def test_a_packed_body_is_read_whole_or_refused(site, coding, pack):
    headers = {"Content-Encoding": coding}
    assert Page.load(site.add("/", pack(BODY), headers=headers)).html == BODY.decode()
    with pytest.raises(RowmillError, match="cut short"):
        Page.load(site.add("/cut", pack(BODY)[:-200], headers=headers))


def test_a_part_of_a_page_or_an_unknown_encoding_is_refused(site):
    with pytest.raises(RowmillError, match="only a part"):
        Page.load(site.add("/part", "<p>a", status=206, headers={"Content-Range": "bytes 0-3/900"}))
    assert Page.load(site.add("/all", "<p>a", status=206, headers={"Content-Range": "bytes 0-3/4"})).text == "a"
    with pytest.raises(RowmillError, match="'compress', is not known"):
        Page.load(site.add("/odd", "x", headers={"Content-Encoding": "compress"}))


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"])
@pytest.mark.parametrize("server", ["site", "secure"])
def test_a_dripping_reply_is_cut_off(request, monkeypatch, server, start):
    def drip(request):
        request.wfile.write(start)
        for sent in range(100):
            drops.append(sent)
            request.wfile.write(b"x")
            time.sleep(0.05)
        request.close_connection = True

    drops = []
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.5)
    with pytest.raises(RowmillError, match="no full reply within"):
        Page.load(request.getfixturevalue(server).handle("/", drip))
    assert len(drops) < 100


@pytest.mark.parametrize("location", ["http://[bad", "ftp://127.0.0.1/list"])
def test_a_bad_location_is_a_plain_error(site, location):
    with pytest.raises(RowmillError, match=f"cannot fetch {site.url}/: it redirects to"):
        Page.load(site.add("/", status=302, headers={"Location": location}))


def test_a_location_in_raw_utf8_is_encoded_once(site):
    site.add("/caf%C3%A9", "found")
    assert (
        Page.load(site.add("/", status=302, headers={"Location": "/café".encode().decode("latin-1")})).text == "found"
    )


def test_a_long_retry_after_holds_for_the_next_address(site):
    fetcher = Fetcher(polite=True)
    for url in (site.add("/a", status=429, headers={"Retry-After": "3600"}), site.add("/b", "fine")):
        with pytest.raises(RowmillError, match=r"asks to be left for 3,\d+ seconds"):
            fetcher.page(url)
    assert site.paths == ["/robots.txt", "/a"]


def test_a_failing_robots_txt_is_not_asked_for_again(site):
    site.add("/robots.txt", status=503)
    fetcher = Fetcher(polite=True)
    for path in "abc":
        with pytest.raises(RowmillError, match=r"robots\.txt gave HTTP 503"):
            fetcher.page(site.add(f"/{path}", "fine"))
    assert site.paths == ["/robots.txt"] * (1 + limits.FETCH_RETRIES)


def test_a_header_with_a_line_break_is_refused(site):
    with pytest.raises(RowmillError, match="one line"):
        Page.load(site.add("/", "x"), headers={"X-Note": "a\r\nb"})
    assert site.paths == []
