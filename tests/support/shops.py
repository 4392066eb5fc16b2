"""A shop of 45 goods on a `Site`, with pagers of any kind."""

import csv
import io

from support.pages import MENU

STUFFS = "Amber Bamboo Copper Denim Enamel Felt Glass Hemp Iron".split()
THINGS = "kettle tray towel mug spoon".split()
GOODS = [
    [f"{stuff} {thing}", f"£{3 + 5 * a + b}.50"] for a, stuff in enumerate(STUFFS) for b, thing in enumerate(THINGS)
]
COLUMNS = ["title", "price"]
LOGIN = (
    f"<title>Sign in</title>{MENU}<main><h1>Sign in</h1><form method=post><label>Email <input name=e></label>"
    "<label>Password <input type=password></label><button>Go</button></form>"
    "<ul><li><a href=/help>Help</a><li><a href=/reset>Forgot your password?</a></ul></main>"
)
BOT_CHECK = "<title>Just a moment...</title><h1>shop.example</h1><p>Checking your browser before you go on.</p>"
PAYWALL = f"{MENU}<main><h1>Kitchen</h1><p>You have read all your free pages this month. Subscribe to go on.</p></main>"


def path_of(good):
    return "/goods/" + good[0].lower().replace(" ", "-")


def card(good):
    return f"<li class=product><h2><a href={path_of(good)}>{good[0]}</a></h2><span class=price>{good[1]}</span></li>"


def framed(main, heading="Kitchen"):
    return f"<meta charset=utf-8>{MENU}<main><h1>{heading}</h1>{main}</main><footer>All rights kept</footer>"


def listing(goods, after="", before="", heading="Kitchen"):
    return framed(f"{before}<ul>{''.join(map(card, goods))}</ul>{after}", heading)


def in_tens(goods=GOODS):
    return [goods[start : start + 10] for start in range(0, len(goods), 10)]


def next_link(number, last, path="/list?page={}"):
    return f"<a href='{path.format(number + 1)}'>Next</a>" * (number < last)


def open_shop(site, pages=None, pager=next_link, before="", path="/list?page={}", heading="Kitchen"):
    """Serve the pages in place of any before them. `pager` is told each one's number, and the last's."""
    pages = pages or in_tens()
    for number, goods in enumerate(pages, 1):
        after = pager(number, len(pages), path) if pager is next_link else pager(number, len(pages))
        put(site, path.format(number), listing(goods, after, before, heading))
    return site.url + path.format(1)


def put(site, path, body="", status=200, headers=None):
    site.replies.pop(path, None)
    return site.add(path, body, status, headers)


def weight_of(good):
    return f"{100 + sum(map(ord, good[0]))} g"


def story_of(good):
    return f"Our {good[0].lower()} is made by hand, and it will last for years in any busy kitchen."


def open_details(site, goods):
    for good in goods:
        facts = f"<table><tr><th>Weight<td>{weight_of(good)}<tr><th>Care<td>Wash by hand</table>"
        put(site, path_of(good), framed(f"<p class=description>{story_of(good)}</p>{facts}", good[0]))


def outcome(result):
    """A command's exit status and whole table."""
    return result.exit_code, list(csv.reader(io.StringIO(result.stdout)))
