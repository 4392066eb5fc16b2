"""Each of the papers' mechanisms on a case that is small enough to work by hand, and that fails without it."""

from math import exp, log

import pytest
from support.pages import page

from rowmill import learn
from rowmill.wrappers import Builder, Css
from rowmill.wrappers.builders.boosting import boost
from rowmill.wrappers.builders.labelled import Labelled
from rowmill.wrappers.builders.stalker import Goal, learn_rule
from rowmill.wrappers.conjunctions import narrowed
from rowmill.wrappers.file_format import from_json
from rowmill.wrappers.predicates import Both
from rowmill.wrappers.rules import FieldRules, Rule
from rowmill.wrappers.spots import Spot
from rowmill.wrappers.stream import Stream
from rowmill.wrappers.wrapper import Wrapper


def test_a_conjunction_adds_what_sheds_the_most_negatives_until_none_is_left():
    # 0 is the positive. "b" sheds three negatives and "c" two, of which "b" leaves one. "d" would lose the positive.
    reach = {"a": {0, 1, 2, 3, 4, 5}, "b": {0, 4, 5}, "c": {0, 1, 2, 5}, "d": set(), "e": {0, 1, 2, 3, 4}}

    def found(find):
        return reach[find.selector]

    pool = [Rule(Css(name), weight) for name, weight in zip("cbde", (0.9, 0.8, 1.0, 0.7), strict=True)]
    rule, left = narrowed(Rule(Css("a")), pool, found, {0}, {1, 2, 3, 4, 5})
    assert (rule.find, left) == (Both(Both(Both(Css("a"), Css("b")), Css("c")), Css("e")), set())


def test_a_value_that_only_three_predicates_together_single_out():
    # Each two of "new", "red" and "big" hold for another value too, and the order changes from page to page.
    def boxes(*items):
        return page(
            "".join(f"<div class={a}><p class={b}><b class={c}>{text}</b></p></div>" for a, b, c, text in items)
        )

    def items(oak, elm, ash, yew):
        return [
            ("old", "red", "big", oak),
            ("new", "tan", "big", elm),
            ("new", "red", "wee", ash),
            ("new", "red", "big", yew),
        ]

    class ByOneClass(Builder):
        def __init__(self, selector):
            self.selector = selector

        def generalize(self, targets):
            yield Css(self.selector)

    builders = [ByOneClass(selector) for selector in (".new b", ".red b", "b.big")]
    lesson = (boxes(*items("Oak", "Elm", "Ash", "Yew")), [{"tree": "Yew"}])
    wrapper = learn([lesson], many=False, method="hlrt", builders=builders)
    best = max((rule for rule in wrapper.fields[0].rules if isinstance(rule.find, Both)), key=lambda rule: rule.weight)
    other = Spot.of_page(boxes(*items("Fir", "Box", "Bay", "Teak")[::-1]))
    assert [spot.text for spot in best.find.find(other)] == ["Teak"]


def test_wl2_conjoins_where_no_single_builder_tells_the_value():
    # "b.v" also finds the other column's value, and the "sum" row has two, in an order that the examples vary.
    def sheet(net, gross, flip):
        cells = [
            f"<span class=net><u><b class=v>{net}</b></u></span>",
            "<span class=tax><u><b class=v>7</b></u></span>",
        ]
        rows = [
            f"<div class=sum><p><i>{''.join(cells[::flip])}</i></p></div>",
            f"<div class=line><p><i><span class=net><u><b class=v>{gross}</b></u></span></i></p></div>",
        ]
        return page("".join(rows[::flip]).replace("<p><i>", "<p><i><i>" if flip < 0 else "<p><i>"))

    wrapper = learn([(sheet(11, 12, 1), [{"net": "11"}]), (sheet(21, 22, -1), [{"net": "21"}])], many=False)
    assert isinstance(wrapper.fields[0].rules[0].find, Both)
    assert wrapper.extract(sheet(31, 32, -1)).rows == [["31"]]


VOTERS = page("<p class=a>Oak</p><p class=b>Elm</p><p class=c>Elm</p>")


@pytest.mark.parametrize(
    ("rules", "winner"),
    [
        # 0.9 for Oak, against 0.7 + 0.6 from two occurrences of Elm.
        ([Rule(Css(".a"), 0.9), Rule(Css(".b"), 0.7), Rule(Css(".c"), 0.6, occurrence=1)], "Elm"),
        # Of one occurrence the second is an echo: 0.7 + 0.4 × 0.6 = 0.94 is less than 0.95.
        ([Rule(Css(".a"), 0.95), Rule(Css(".b"), 0.7), Rule(Css(".c"), 0.6)], "Oak"),
        # A caption's say is 1.6 × 0.6 = 0.96, whatever range its weight is in.
        ([Rule(Css(".b"), 0.9), Rule(Css(".a"), 0.6, "caption")], "Oak"),
    ],
)
def test_rules_vote(rules, winner):
    assert Wrapper([FieldRules("tree", tuple(rules))]).extract(VOTERS).rows == [[winner]]


@pytest.mark.parametrize(("kind", "found"), [("caption", None), ("name", "Elm")])
def test_what_silence_means_depends_on_a_rules_kind_and_not_its_weight(kind, found):
    rules = (Rule(Css(".absent"), 0.5, kind), Rule(Css(".b"), 0.4, "context"))
    assert Wrapper([FieldRules("tree", rules)]).extract(VOTERS).rows == [[found]]


def test_version_1_has_its_kinds_in_ranges_of_the_weight():
    stored = [(0.95, False), (0.8, False), (0.79, False), (0.4, True)]
    rules = [{"find": {"is": "itself"}, "weight": weight, "by_place": by_place} for weight, by_place in stored]
    stored = from_json({"format": "rowmill wrapper", "version": 1, "fields": [{"name": "x", "rules": rules}]}, "w")
    wrapper = Wrapper.of_stored(stored)
    assert [rule.kind for rule in wrapper.fields[0].rules] == ["caption", "name", "context", "place"]


def tokens_of(html):
    stream = Stream.of(page(html))
    return stream, (0, len(stream.tokens))


def test_bwi_turns_to_the_examples_that_its_first_detector_missed():
    # Three values start after "=", and one after ":". With fixed weights, every round would start from the first.
    stream, scope = tokens_of("<p>a = 1 b = 2 c = 3 d : 4 e 5 f 6</p>")
    values = [(at, at + 1) for at, token in enumerate(stream.tokens) if token in "1234"]
    detectors = boost([Labelled(stream, scope, values)], 0)
    # "*mark" finds all four and nothing else: ½ ln((4 + 0.1) / 0.1), in units of one boundary's weight.
    assert detectors[0] == (("*mark",), (), round(log(4.1 / 0.1) / 2, 3))
    # Half a step of at most 1 leaves each of the four e^-½ of its weight, so the same finds count for less.
    assert detectors[1][2] == round(log((4 * exp(-0.5) + 0.1) / 0.1) / 2, 3)


def test_bwi_finds_a_rare_layout_beside_a_common_one():
    stream, scope = tokens_of("<p>" + "a = 1 ; 7 " * 6 + "was 2 now 3</p>")
    values = [(at, at + 1) for at, token in enumerate(stream.tokens) if token in "12"]
    assert any(before[-1:] == ("was",) for before, _, _ in boost([Labelled(stream, scope, values)], 0))


def test_stalker_refines_a_landmark_that_stops_too_soon():
    # SkipTo(":") stops after "Name :". The longer landmark "Phone :" is the first refinement that reaches both goals.
    goals = []
    for html in ("<p>Name : Ann Phone : 12</p>", "<p>Name : Bo Li Town : Ely Phone : 34</p>"):
        stream, scope = tokens_of(html)
        goals.append(Goal(stream, *scope, stream.tokens.index("Phone") + 2))
    assert learn_rule(goals, False) == ((("Phone", ":"),),)


def test_stalker_adds_a_landmark_where_the_nearest_tokens_tell_nothing():
    # The three tokens before the value also stand before another, so only SkipTo("Work") SkipTo(":") reaches it.
    def card(home, work, gap):
        return page(f"<p>Home {gap} tel no : {home} ; Work {gap} tel no : {work} ;</p>")

    wrapper = learn([(card(1, 2, "x y"), [{"work": "2"}]), (card(3, 4, "z q w"), [{"work": "4"}])], method="stalker")
    assert wrapper.extract(card(5, 6, "v")).rows == [["6"]]
