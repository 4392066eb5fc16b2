import asyncio
import base64
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from support.pages import MORE_TOOLS, shop
from support.serving import Gate

from rowmill import limits
from rowmill.server import create_app

LIST = {"text": "oak;12\n=elm;30"}


def test_it_binds_to_loopback(app_url):
    assert app_url.startswith("http://127.0.0.1:")


def test_split_as_json_and_as_a_file(api):
    reply = api.post("/api/split", json=LIST).json()
    assert (reply["rows"][1], reply["origins"][1]) == (["=elm", "30"], [[1, 0, 4], [1, 5, 7]])
    assert "'=elm,30" in api.post("/api/split?format=csv&spreadsheet=true", json=LIST).text
    assert (
        api.post("/api/split?format=xlsx", json={"base64": base64.b64encode("a;b".encode("utf-16")).decode()}).content[
            :2
        ]
        == b"PK"
    )


def test_read_lists_learn_and_extract(api, site):
    assert api.post("/api/read", json={"url": site.add("/", shop())}).json()["tables"][0]["rows"][0][0] == "Claw hammer"
    assert api.post("/api/lists", json={"html": shop(), "seeds": ["$9.75"]}).json()["lists"][0]["items"][0] == "$14.00"
    wrapper = api.post("/api/learn", json={"pages": [{"html": shop(), "examples": [{"name": "Hand drill"}]}]}).json()[
        "wrapper"
    ]
    assert (
        api.post("/api/extract?format=csv", json={"html": shop(MORE_TOOLS), "wrapper": wrapper}).text.split("\n")[1]
        == "Bench vice"
    )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
    ],
)
def test_host_and_origin_are_checked(api, headers, status):
    assert api.post("/api/split", json=LIST, headers=headers).status_code == status


def test_a_local_path_is_never_read(api, tmp_path, site):
    (tmp_path / "p.html").write_text(shop())
    redirect = site.add("/", status=302, headers={"Location": (tmp_path / "p.html").as_uri()})
    for url in (str(tmp_path / "p.html"), (tmp_path / "p.html").as_uri(), redirect):
        reply = api.post("/api/read", json={"url": url})
        assert (reply.status_code, "http://" in reply.json()["detail"]) == (422, True)


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("split", {"text": "a\n" * (limits.REQUEST_LINES + 1)}, 413),
        ("read", {"html": "<div>" * 50_000}, 413),
        ("split", {}, 422),
        ("split", {"text": 5}, 422),
        ("split", {"text": "a", "corpus": "own.corpus"}, 422),
        ("split", {"base64": "***"}, 422),
        ("extract", {"html": "x", "wrapper": {}}, 422),
        ("export", {"columns": ["a"], "rows": [[]]}, 422),
    ],
    ids=range(8),
)
def test_a_refusal_has_its_status_and_a_sentence(api, route, body, status):
    reply = api.post(f"/api/{route}", json=body)
    assert (reply.status_code, type(reply.json()["detail"])) == (status, str)


def test_slow_work_does_not_hold_up_other_requests(api, site):
    gate = Gate(site, "/")
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(api.post, "/api/read", json={"url": site.add("/", shop())})
        assert gate.reached.wait(120)
        assert api.post("/api/split", json=LIST).status_code == 200
        assert not slow.done()
        gate.open()


def test_a_preview_holds_no_script_attribute_or_address(api):
    html = "<p onclick=go()>a<script>b</script><img src=//far.example/i><a href=javascript:c>d</a><svg onload=e>"
    nodes = api.post("/api/source", json={"html": html}).json()["nodes"]
    assert {tag for _, tag, _ in nodes} == {"div", "p", "span", "a", ""}
    assert [text for _, tag, text in nodes if not tag] == ["a", "d"]
    assert "default-src 'self'" in api.get("/").headers["Content-Security-Policy"]


def statuses(requests, **settings):
    """Send requests at once to an app in this process, so that a test can lower its limits."""

    async def send():
        app = create_app(**settings)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client:
            replies = await asyncio.gather(*(client.post(route, **request) for route, request in requests))
        return [reply.status_code for reply in replies]

    return asyncio.run(send())


def test_off_loopback_no_url_is_fetched(site):
    assert statuses([("/api/read", {"json": {"url": site.add("/", shop())}})], host="0.0.0.0") == [422]
    assert site.requests == []


def test_a_body_is_capped_whether_or_not_it_states_its_length(monkeypatch):
    async def chunks():
        yield b" " * 2_000

    monkeypatch.setattr(limits, "REQUEST_BYTES", 1_000)
    streamed = {"content": chunks(), "headers": {"Content-Type": "application/json"}}
    assert statuses([("/api/split", {"json": {"text": "a" * 2_000}}), ("/api/split", streamed)]) == [413, 413]


def test_work_past_its_time_or_a_full_queue_is_a_503(site, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_WAITING", 0)
    assert set(statuses([("/api/split", {"json": LIST})] * 12)) == {200, 503}
    monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.5)
    assert statuses([("/api/read", {"json": {"url": site.add("/", shop(), pause=3)}})]) == [503]
