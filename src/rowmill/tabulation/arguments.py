"""`tabulate`'s options as people write them, as a recipe."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from rowmill.errors import InputError
from rowmill.files import PathLike
from rowmill.recipes.edits import HideEdit, RenameEdit
from rowmill.recipes.recipe import Recipe, RoleOverrule
from rowmill.recipes.stored_wrappers import stored

RecipeLike = Recipe | PathLike | Mapping[str, Any] | Any  # The last is a `Wrapper`.


def recipe_of(given: RecipeLike | None, options: Mapping[str, Any]) -> Recipe:
    """The given recipe, if any, with the options that are not None in place of its own. Edits follow its own."""
    recipe = _loaded(given)
    options = {name: value for name, value in options.items() if value is not None}
    for name, plain in _PLAIN_FORMS.items():
        if name in options:
            options[name] = plain(options[name])
    hidden, renamed = _names(options.pop("hide", ())), options.pop("rename", {})
    if not isinstance(renamed, Mapping):
        raise InputError("rename takes each old name with its new one, as in {'column_1': 'dish'}")
    edits = [*options.pop("edits", ()), *map(HideEdit, hidden), *map(RenameEdit, renamed, renamed.values())]
    recipe = recipe.changed(**options, edits=[*recipe.edits, *edits]) if options or edits else recipe
    if twice := [name for name, count in Counter(recipe.fields).items() if count > 1]:
        raise InputError(f"the field {twice[0]!r} is asked for twice")
    return recipe


def _loaded(given: RecipeLike | None) -> Recipe:
    if given is None or isinstance(given, Recipe):
        return given or Recipe()
    if isinstance(given, Mapping):
        return Recipe.from_dict(given)
    if isinstance(given, str) and given.lstrip().startswith("{") and not os.path.exists(given):
        return Recipe.from_json(given)
    if isinstance(given, str | os.PathLike):
        return Recipe.load(given)
    from rowmill.wrappers import Wrapper

    if not isinstance(given, Wrapper):
        raise InputError(f"a recipe is a Recipe, a Wrapper, a path or a dict, not a {type(given).__name__}")
    return Recipe(wrapper=stored(given))


def _names(names: str | Iterable[str]) -> list[str]:
    """Names in a list, or in one text with commas between."""
    listed = names.split(",") if isinstance(names, str) else list(names) if isinstance(names, Iterable) else [names]
    if not all(isinstance(name, str) for name in listed):
        raise InputError("columns are named by text, as in ['title', 'price']")
    return [name.strip() for name in listed if name.strip()]


def _examples(examples: Any) -> list[Any]:
    if hasattr(examples, "to_dicts"):
        examples = examples.to_dicts()
    elif hasattr(examples, "to_dict"):
        examples = examples.to_dict("records")
    rows = [examples] if isinstance(examples, Mapping | str) or not isinstance(examples, Iterable) else list(examples)
    if not all(isinstance(row, Mapping | list | tuple) for row in rows):
        raise InputError("examples are a list of rows, each a dict or a list, as in [{'dish': 'Soup', 'price': '4'}]")
    return [_example(row) if isinstance(row, Mapping) else list(map(_value, row)) for row in rows]


def _example(row: Mapping[Any, Any]) -> dict[str, str | None]:
    return {str(name): _value(value) for name, value in row.items()}


def _value(value: Any) -> str | None:
    return None if value is None or (isinstance(value, float) and value != value) else str(value)


def _details(details: Any) -> Any:
    if isinstance(details, list) and len(details) == 1 and isinstance(details[0], Mapping):
        details = details[0]
    return (
        details if isinstance(details, bool) else _example(details) if isinstance(details, Mapping) else _names(details)
    )


def _roles(roles: Any) -> Any:
    return [RoleOverrule(line, role) for line, role in roles.items()] if isinstance(roles, Mapping) else roles


def _layout(layout: Any) -> Any:
    """An area may be given as its numbers."""
    if isinstance(layout, Mapping) and isinstance(layout.get("area"), list | tuple):
        return {**layout, "area": ",".join(map(str, layout["area"]))}
    return layout


_PLAIN_FORMS: dict[str, Any] = {
    "fields": _names, "examples": _examples, "details": _details, "roles": _roles, "pages": str, "sheet": str,
    "column": str, "layout": _layout,
}  # fmt: skip
