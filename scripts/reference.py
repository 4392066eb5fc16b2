"""Write docs/reference.md from the code: `python scripts/reference.py`."""

import inspect
from pathlib import Path

import click

import rowmill
from rowmill import errors, evidence, limits, recipes, server, wrappers
from rowmill.cli import main
from rowmill.crawl import Account
from rowmill.discover import FoundList

PATH = Path(__file__).resolve().parent.parent / "docs" / "reference.md"

_FURTHER = {
    "discover.FoundList": FoundList,
    "recipes.NamedBytes": recipes.NamedBytes,
    "recipes.Tabulation": recipes.Tabulation,
    "crawl.Account": Account,
    "evidence.smooth_guesses": evidence.smooth_guesses,
    "server.create_app": server.create_app,
    **{f"wrappers.{name}": getattr(wrappers, name) for name in wrappers.__all__ if name not in rowmill.__all__},
    **{
        f"errors.{name}": kind
        for name, kind in vars(errors).items()
        if name.endswith("Error") and name != "RowmillError"
    },
}
# Only these members are public. The rest of these classes is for rowmill's own packages.
_MEMBERS = {
    "Page": "from_html load text title".split(),
    "Recipe": "save load changed".split(),
    "Wrapper": "extract apply check save load selectors columns renamed keeping".split(),
    "recipes.Tabulation": "recipe others lines number".split(),
}


def public_objects():
    for name, thing in {**{name: getattr(rowmill, name) for name in rowmill.__all__}, **_FURTHER}.items():
        yield f"rowmill.{name}", thing
        if inspect.isclass(thing) and not name.startswith("errors"):
            for member in _MEMBERS.get(name) or [
                n for n in vars(thing) if n[0] != "_" and n not in ("from_json", "check", "find", "scan")
            ]:
                if inspect.getdoc(found := getattr(thing, member)) and (callable(found) or hasattr(found, "__get__")):
                    yield f"rowmill.{name}.{member}", found


def signature(thing):
    if not inspect.isroutine(thing) or not callable(thing):
        return None
    parameters = [
        p.replace(annotation=p.empty) for p in inspect.signature(thing).parameters.values() if p.name != "self"
    ]
    return inspect.Signature(parameters)


def commands(group=main, name="rowmill"):
    for child in group.list_commands(None):
        command = group.get_command(None, child)
        yield from (
            commands(command, f"{name} {child}") if isinstance(command, click.Group) else [(f"{name} {child}", command)]
        )


def interface():
    """Each public name, parameter, flag, route and request field, one to a line."""
    for name, thing in public_objects():
        yield name
        for at, parameter in enumerate(found.parameters.values() if (found := signature(thing)) else ()):
            yield f"{name}({'*' if parameter.kind is parameter.KEYWORD_ONLY else at}, {parameter})"
    for name, command in commands():
        yield from (
            f"{name} {flag}" for parameter in command.params for flag in parameter.opts + parameter.secondary_opts
        )
    schema = server.create_app().openapi()
    yield from (f"POST {path}" for path in schema["paths"])
    for name, model in schema["components"]["schemas"].items():
        yield from (f"{name}.{field}" for field in model["properties"] if "Validation" not in name)


def reference():
    parts = [
        "# Reference",
        "`python scripts/reference.py` writes this page. What it does not list may change.",
        "## Commands",
    ]
    for name, command in commands():
        text = command.get_help(click.Context(command, info_name=name, terminal_width=100, **command.context_settings))
        parts += [f"### {name}", f"```text\n{text}\n```"]
    parts.append("## Library")
    for name, thing in public_objects():
        parts += [f"### `{name}{signature(thing) or ''}`", inspect.getdoc(thing)]
    stated = inspect.getsource(limits).split("\n\n", 2)[2].strip()
    parts += ["## Limits", inspect.getdoc(limits), f"```python\n{stated}\n```"]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PATH.write_text(reference(), encoding="utf-8")
