"""One user's pages are never another's, and headers reach only the sites that were named."""

import pytest
from support import FROZEN
from support.site import Site

from rowmill import tabulate


def greet(request):
    seen = " ".join(filter(None, map(request.headers.get, ("Cookie", "Authorization")))) or "guest"
    rows = "".join(f"<tr><td>{seen}<td>{number}" for number in range(3))
    request.reply(f"<table><tr><th>User<th>Order{rows}</table>", headers={"Set-Cookie": f"id={seen[-1]}"})


@pytest.mark.parametrize("name", ["Cookie", "Authorization"])
def test_a_cache_keeps_each_users_pages_and_cookies_apart(site, tmp_path, name):
    url = site.handle("/", greet)
    users = [{name: "id=a"}, {name: "id=b"}, {}, {name.lower(): "id=a"}]
    seen = [tabulate(url, headers=headers, cache=tmp_path, fields=["User"]).rows[0][0][-1] for headers in users]
    assert (seen, len(site.paths)) == (["a", "b", "t", "a"], 3)


def test_a_cache_keeps_logins_apart(site, tmp_path):
    url = site.handle("/", greet)
    for login in ("ann:1@", "bob:2@", "", "ann:1@"):
        tabulate(url.replace("//", f"//{login}"), cache=tmp_path)
    assert [(headers.get("Authorization"), headers.get("Cookie")) for _, headers, _ in site.requests] == [
        ("Basic YW5uOjE=", None), ("Basic Ym9iOjI=", None), (None, None),
    ]  # fmt: skip


def test_a_tables_links_take_headers_to_their_one_site_or_to_a_named_one(run, here, site):
    def keys(links, pages=""):
        (here / "links.csv").write_text("name,link\n" + "".join(f"x,{link}\n" for link in links))
        site.requests.clear()
        run(f"extract {FROZEN / 'v1.wrapper.json'} {pages} --links links.csv --delay 0 -H 'X-Key: k'")
        return [{headers.get("X-Key") for _, headers, _ in one.requests} for one in (site, other)]

    with Site() as other:
        own, foreign = site.handle("/", greet), other.handle("/", greet)
        assert keys([own]) == [{"k"}, set()]
        assert keys([own, foreign]) == [{None}, {None}]
        assert keys([own, foreign], own) == [{"k"}, {None}]
