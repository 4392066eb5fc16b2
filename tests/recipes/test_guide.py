"""A guide steers a table and never writes a cell: as a function, as a model, and as an assistant."""

import asyncio
import json
import sys
import time
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from rowmill import tabulate
from rowmill.assistant.desk import Desk
from rowmill.assistant.server import server_of
from rowmill.recipes import NamedBytes

STOCK = "a,b,c\n" + "".join(
    f"{wood} {cut},{n},{n * 3}.50\n"
    for n, (wood, cut) in enumerate(
        zip(["Oak", "Pine", "Ash", "Elm"], ["plank", "beam", "dowel", "board"], strict=True), 2
    )
)
SOURCE = NamedBytes(STOCK.encode(), "stock.csv")
KEY = "sk-not-a-real-key"


def guided(*answers, source=SOURCE, **options):
    """The table, and the questions that were asked. The last answer repeats."""
    questions = []

    def ask(question):
        questions.append(question)
        answer = answers[min(len(questions), len(answers)) - 1]
        return json.dumps(answer) if isinstance(answer, dict) else answer

    return tabulate(source, guide=ask, **options), questions


def test_names_rename_swap_and_drop_and_a_rerun_needs_no_guide():
    table, [question] = guided(f"Here you are:\n```json\n{json.dumps({'names': ['c', None, 'a']})}\n```")
    assert table.to_dicts()[0] == {"c": "Oak plank", "a": "6.50"}
    assert "Oak plank,2,6.50" in question
    assert tabulate(SOURCE, recipe=table.recipe.to_dict()).to_dicts() == table.to_dicts()


def test_rows_are_examples():
    table, _ = guided('{"names": ["wood", "cut", "price"], "rows": [["Oak", "plank", 6.50]]}')
    assert table.to_dicts()[3] == {"wood": "Elm", "cut": "board", "price": "15.50"}


def test_a_layout_is_taken_but_the_users_own_keys_hold():
    table, _ = guided({"layout": {"area": "1-2", "header_lines": 0}}, layout={"area": "1-4"})
    assert [row[0] for row in table.rows] == ["a", "Oak plank", "Pine beam", "Ash dowel"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"names": ["item", "n", "price"], "rows": [["Oak plank", "2", "99.99"]]}, "not in the source"),
        ({"names": ["item", "n", "price"], "rows": [["plank Oak Elm", "2", "6.50"]]}, "in that record"),
        ({"names": ["item", "n", "price"], "rows": [["Oak plank", "2", "15.50"]]}, "in that record"),
        ({"names": ["item", "price"]}, "2 names for 3 columns"),
        ({"names": ["x", "x", "y"]}, "the name 'x' twice"),
        ({"names": [None, None, None]}, "drops every column"),
        ({"names": ["a", "b", "c"], "rows": [["Oak plank"]]}, "a row has 1 values"),
        ({"layout": {"records": "(?P<a>Oak)", "wraps": "none"}}, "much less of the source"),
        ({"layout": {"records": "("}}, "no regular expression"),
        ({"layout": {"recipe": "other.json"}}, "no key 'recipe'"),
        ({"names": ["a", "b", "c"], "follow": 5, "source": "other.csv"}, "may only have"),
        ("I cannot help with that.", "not a JSON object"),
        (None, "not a JSON object"),
        ("[" * 5_000 + "{", "not a JSON object"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_answer_that_cannot_be_used_is_asked_again_and_then_passed_over(answer, reason):
    table, questions = guided(answer)
    assert (table.columns, table.rows) == (["a", "b", "c"], tabulate(SOURCE).rows)
    assert len(questions) == 2
    assert reason in questions[1].rpartition("That cannot be used")[2]
    assert table.notes[0].startswith("the guide's answer could not be used")


def test_the_second_answer_counts():
    table, _ = guided("Sure!", {"names": ["item", "count", "price"]})
    assert (table.columns, table.notes) == (["item", "count", "price"], [])


def test_an_answer_that_breaks_a_check_is_not_kept():
    source = NamedBytes(b"No,Name\n" + b"".join(b"%d,Ann\n" % n for n in range(1, 9)), "a.csv")
    table, questions = guided({"layout": {"records": r"(?P<No>[^4]),(?P<Name>.*)", "wraps": "none"}}, source=source)
    assert len(table) == 8
    assert "with it a check fails" in questions[1]


def test_a_guide_that_raises_is_a_problem_and_is_not_quoted():
    def ask(question):
        raise RuntimeError(KEY)

    table = tabulate(SOURCE, guide=ask)
    assert (len(table), table.problems) == (4, ["the guide failed (RuntimeError), so the table is unguided"])


def test_the_question_is_small_whatever_the_table():
    rows = "".join(",".join(f"value {row} of column {at}" for at in range(80)) + "\n" for row in range(300))
    _, [question] = guided({}, source=NamedBytes(rows.encode(), "a.csv"))
    assert len(question.encode()) < 10_000


@pytest.fixture
def model(site, here, monkeypatch):
    """A server that speaks OpenAI's protocol, set up as the model `local`. Returns a way to say how it replies."""
    Path("stock.csv").write_text(STOCK)
    Path("llm").mkdir()
    setting = {"model_id": "local", "model_name": "tiny", "api_base": f"{site.url}/v1", "api_key_name": "local"}
    Path("llm/extra-openai-models.yaml").write_text(json.dumps([setting]))
    Path("llm/keys.json").write_text(json.dumps({"local": KEY}))
    monkeypatch.setenv("LLM_USER_PATH", str(Path("llm").resolve()))
    monkeypatch.setattr(
        site.server.RequestHandlerClass, "do_POST", site.server.RequestHandlerClass.do_GET, raising=False
    )
    sent = []

    def replies(content, status=200, pause=0):
        def answer(request):
            sent.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
            time.sleep(pause)
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
            body = {"id": "1", "object": "chat.completion", "created": 1, "model": "tiny", "choices": [choice]}
            body["usage"] = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            body = body if status == 200 else {"error": {"message": content}}
            request.reply(json.dumps(body), status, {"Content-Type": "application/json"})

        site.handle("/v1/chat/completions", answer)
        return sent

    return replies


def test_a_model_is_sent_what_show_question_prints(run, model, site):
    sent = model('{"names": ["item", "count", "price"]}')
    shown = run("stock.csv --model local --show-question")
    assert site.paths == []
    result = run("stock.csv --model local --save r.json")
    assert (result.stdout.splitlines()[0], result.exit_code) == ("item,count,price", 0)
    assert [message["content"] for message in sent[0]["messages"]] == [shown.stdout.removesuffix("\n")]
    assert "at 127.0.0.1" in result.stderr
    assert site.requests[0][1]["authorization"] == f"Bearer {KEY}"
    assert KEY not in Path("r.json").read_text()


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((f"Bad key {KEY}", 401), "refused, with status 401"),
        (("No.",), "is not JSON"),
        (("{}", 200, 1), "did not answer within"),
    ],
)
def test_a_model_that_fails_ends_in_the_unguided_table_and_a_problem(run, model, monkeypatch, reply, said):
    monkeypatch.setattr("rowmill.limits.MODEL_SECONDS", 0.3 if len(reply) == 3 else 60)
    model(*reply)
    result = run("stock.csv --model local")
    assert (result.stdout, result.exit_code) == (STOCK, 1)
    assert said in result.stderr
    assert KEY not in result.stderr


def calls(server, *wanted):
    """Whether each call is an error, and its text."""

    async def talk():
        async with Client(server) as client:
            return [await client.call_tool(tool, arguments) for tool, arguments in wanted]

    return [(result.is_error, result.content[0].text) for result in asyncio.run(talk())]


def test_an_assistant_opens_steers_checks_and_saves_through_the_command(here):
    Path("stock.csv").write_text(STOCK + "Total,14,44.00\n")
    command = StdioServerParameters(command=sys.executable, args=["-m", "rowmill", "mcp", str(here.resolve())])
    replies = calls(
        command,
        ("open_table", {"source": "stock.csv"}),
        ("steer_table", {"id": 1, "names": ["item", "count", None]}),
        ("read_rows", {"id": 1, "first": 4}),
        ("read_checks", {"id": 1}),
        ("save_table", {"id": 1, "path": "out.csv", "recipe_path": "out.json"}),
    )
    assert not any(is_error for is_error, _ in replies)
    assert replies[2][1] == 'names: ["item", "count"]\nrow 4: ["Elm board", "5"]'
    assert "passed total" in replies[3][1]
    assert Path("out.csv").read_text().splitlines()[:2] == ["item,count", "Oak plank,2"]
    assert tabulate("stock.csv", recipe="out.json").columns == ["item", "count"]


def test_an_assistant_stays_in_its_folders_and_fetches_only_if_allowed(here, site):
    Path("given/sub").mkdir(parents=True)
    for name in ("private.csv", "given/stock.csv", "given/old.csv"):
        Path(name).write_text(STOCK)
    Path("given/sub/link.csv").symlink_to(Path("private.csv").resolve())
    url = site.add("/stock.csv", STOCK, headers={"Content-Type": "text/csv"})
    opened, *refused = calls(
        server_of(Desk(["given"])),
        ("open_table", {"source": "stock.csv"}),
        *(("open_table", {"source": name}) for name in ("../private.csv", "sub/link.csv", "sub", url)),
        ("open_table", {"source": "stock.csv", "recipe": "../private.csv"}),
        *(
            ("save_table", {"id": 1, "path": name, "overwrite": True})
            for name in ("../out.csv", "sub/link.csv", "stock.csv")
        ),
        ("save_table", {"id": 1, "path": "old.csv"}),
        ("steer_table", {"id": 1, "names": ["a", "b", "c"], "rows": [["Oak plank", "2", "0.01"]]}),
    )
    assert not opened[0]
    assert all(is_error for is_error, _ in refused)
    assert site.paths == []
    assert not Path("out.csv").exists()
    assert not calls(server_of(Desk(["given"], may_fetch=True)), ("open_table", {"source": url}))[0][0]


def test_an_assistants_replies_stay_small(here):
    Path("big.csv").write_text(
        "".join(",".join(f"value {row} of column {at}" for at in range(80)) + "\n" for row in range(300))
    )
    replies = calls(server_of(Desk(["."])), ("open_table", {"source": "big.csv"}), ("read_rows", {"id": 1}))
    assert [(is_error, len(text) < 6_100) for is_error, text in replies] == [(False, True)] * 2
