import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FROZEN
from support.pages import MORE_TOOLS, TOOLS, detail, page, shop

from rowmill import RowmillError, Wrapper, learn, limits
from rowmill.wrappers import Css
from rowmill.wrappers.file_format import dumps, from_json, loads
from rowmill.wrappers.rules import FieldRules, Rule

STORED = (FROZEN / "v1.wrapper.json").read_text()


def test_version_1_opens():
    assert Wrapper.load(FROZEN / "v1.wrapper.json").extract(page(shop(MORE_TOOLS))).rows == list(map(list, MORE_TOOLS))


@pytest.mark.parametrize("method", ["wl2", "hlrt", "stalker", "bwi"])
def test_a_saved_wrapper_is_the_same_wrapper(tmp_path, method):
    wrapper = learn([(page(shop()), [{"name": "Claw hammer", "maker": "Brenner"}])], method=method)
    wrapper.save(tmp_path / "w.json")
    again = Wrapper.load(tmp_path / "w.json")
    assert (again.fields, again.records) == (wrapper.fields, wrapper.records)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STORED[:200], "not a whole wrapper"),
        ("[" * 100_000, "not a whole wrapper"),
        ('{"a": 1}', "not a rowmill wrapper"),
        (STORED.replace('"version": 1', '"version": 3'), "upgrade"),
        (STORED.replace('"is": "css"', '"is": "os.system"'), "damaged"),
        (STORED.replace('"selector": "', '"selector": "[['), "damaged"),
    ],
    ids=range(6),
)
def test_a_damaged_or_newer_file_is_a_clear_error(text, message):
    with pytest.raises(RowmillError, match=message):
        loads(text, "w.json")


def with_rule(rule):
    return {"format": "rowmill wrapper", "version": 2, "fields": [{"name": "x", "rules": [rule]}]}


def nested(depth):
    find = {"is": "itself"}
    for _ in range(depth - 1):
        find = {"is": "body_rows", "among": find}
    return with_rule({"find": find})


@pytest.mark.parametrize("depth", [limits.WRAPPER_DEPTH + 1, 5_000])
def test_rules_nest_only_up_to_the_limit(depth):
    assert from_json(nested(limits.WRAPPER_DEPTH), "w.json").fields
    with pytest.raises(RowmillError, match=f"damaged: its rules nest more than {limits.WRAPPER_DEPTH} deep"):
        from_json(nested(depth), "w.json")


def test_damage_is_told_in_one_line_with_its_place():
    find = {"is": "body_rows", "among": {"is": "itself", "two\nlines": 1}}
    with pytest.raises(RowmillError, match=r"unknown field `two lines` - at `\$.fields\[0\].rules\[0\].find`;"):
        from_json(with_rule({"find": find}), "w.json")


def test_version_2_is_written_as_it_was_and_without_defaults():
    text = (FROZEN / "v2.wrapper.json").read_text()
    assert dumps(loads(text, "w.json")) == text
    assert "weight" not in dumps(from_json(with_rule({"find": {"is": "itself"}, "weight": 1.0}), "w.json"))


def test_a_users_own_predicate_is_not_saved_as_its_base(tmp_path):
    class Own(Css):
        pass

    with pytest.raises(RowmillError, match="cannot hold Own"):
        Wrapper([FieldRules("x", (Rule(Own("p")),))]).save(tmp_path / "w.json")


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@given(
    st.integers(0, 999),
    st.sampled_from([None, -1, 1e300, True, "", "x y", "\ud800", [], {}, [[]], {"is": "itself"}, {"is": []}]),
)
def test_any_change_to_the_file_gives_a_wrapper_or_an_error(place, replacement):
    stored = json.loads(STORED)
    found = list(slots(stored))
    holder, key = found[place % len(found)]
    holder[key] = replacement
    try:
        wrapper = Wrapper.of_stored(loads(json.dumps(stored), "w.json"))
    except RowmillError as error:
        assert "w.json" in str(error)
    else:
        assert len(wrapper.extract(page(shop())).columns) == len(wrapper.fields)


def test_a_listing_leads_to_its_detail_pages(site, run):
    for name, maker, _, _ in TOOLS[:4]:
        site.add("/" + name.lower().replace(" ", "-"), detail(name, Maker=maker))
    run(f"read {site.add('/list', shop())} -o tools.csv")
    run(f"learn {site.url}/claw-hammer --field 'name=Claw hammer' --field maker=Brenner -o tool.json")
    result = run("extract tool.json --links tools.csv --delay 0")
    assert result.stdout.splitlines()[1:] == [
        f"{t[0]},{t[1]},{site.url}/{t[0].lower().replace(' ', '-')}" for t in TOOLS[:4]
    ]
    assert result.exit_code == 1
    assert "wood-chisel: the server answered HTTP 404" in result.stderr


def test_a_link_cannot_lead_to_any_local_file(run, here):
    (here / "tables").mkdir()
    (here / "private.html").write_text(shop())
    (here / "tables/links.csv").write_text("name,link\nx,../private.html\n")
    result = run(f"extract {FROZEN / 'v1.wrapper.json'} --links tables/links.csv")
    assert (result.exit_code, result.stdout) == (1, "")


def test_a_found_table_is_saved_applied_and_checked(run, here):
    for name, html in (("a.html", shop()), ("b.html", shop(MORE_TOOLS)), ("c.html", detail("Gone"))):
        (here / name).write_text(html)
    run("read a.html --save w.json --name tools")
    assert Wrapper.load("w.json").name == "tools"
    assert (
        run("extract w.json b.html").stdout.splitlines()[2].startswith("Tape measure,Brenner,$6.00,$5.10,/tape-measure")
    )
    assert (run("check w.json a.html b.html").exit_code, run("check w.json a.html c.html").exit_code) == (0, 1)


def test_examples_from_a_file_find_their_own_pages(run, here):
    (here / "a.html").write_text(detail("Lamp", Maker="Halvor"))
    (here / "b.html").write_text(detail("Stool", Height="45 cm", Maker="Tessaro"))
    (here / "e.csv").write_text("name;maker\nStool;Tessaro\nLamp;Halvor\n")
    assert run("learn a.html b.html --examples e.csv -o w.json").stdout == "name,maker\nLamp,Halvor\n"


def test_the_hint_after_learning_can_be_pasted_into_a_shell(run, here):
    (here / "a.html").write_text(detail("Lamp"))
    hint = run("learn a.html --field name=Lamp -o 'my $hop.json'").stderr
    assert run(hint.partition("with: rowmill ")[2].replace("PAGE...", "a.html")).stdout == "name,source\nLamp,a.html\n"


@pytest.mark.parametrize(
    ("text", "said", "status"),
    [
        (",name\n1,Lamp\n", "column 1 has no name", 1),
        ("name,source\nLamp,other.html\n", "not among the pages given", 1),
        ("name,id\nLamp,1\n", "the fields are 'name', 'id'", 0),
    ],
)
def test_an_extra_column_of_examples_is_not_taken_in_silence(run, here, text, said, status):
    (here / "a.html").write_text(detail("Lamp", Count="1"))
    (here / "e.csv").write_text(text)
    result = run("learn a.html --examples e.csv -o w.json")
    assert (said in result.stderr, result.exit_code) == (True, status)


def test_version_2_opens():
    wrapper = Wrapper.load(FROZEN / "v2.wrapper.json")
    assert wrapper.extract(page(shop(MORE_TOOLS))).rows == list(map(list, MORE_TOOLS))
    assert wrapper.selectors()["price"] == "span.price::text"
