"""One declaration of a key serves the loader, the schema and the manual."""

import runpy
from pathlib import Path

import jsonschema
import pytest
import yaml
from conftest import CHECKOUT

from judge.errors import UsageError
from judge.files import document
from judge.formats import native, schema
from judge.formats.keys import Key, Section
from judge.formats.kinds import SPAN, Choice, Flag, ListOf, MappingOf, Nested, Number, Text

GENERATOR = runpy.run_path(str(CHECKOUT / "docs/generate.py"))


class Dish(Section):
    shorthand = "price"

    price = Key(Number(most=100), "What it costs.", required=True)
    hot = Key(Flag(), "Whether it is [hot](#heat).", default=False)
    size = Key(Choice(("small", "large")), "Its size.", default="small")


class Soup(Dish):
    hot = Key(Flag(), "Whether it is hot.", default=True)
    takes = Key(SPAN, "How long it takes.", otherwise="no time")


class Menu(Section):
    cooks = Key(ListOf(Text()), "Who cooks.", default=())
    dishes = Key(MappingOf(Nested(Dish)), "What there is.", default={})
    soup = Key(Nested(Soup), "The soup of the day.")


def read(text):
    menu = Menu(document.parse(text.encode(), Path("menu.yaml")))
    dishes = {name: (dish.price, dish.hot, dish.size) for name, dish in menu.dishes.items()}
    return menu.cooks, dishes, menu.soup and (menu.soup.price, menu.soup.hot, menu.soup.takes)


def fits(text):
    return jsonschema.Draft7Validator(schema.of_section(Menu)).is_valid(yaml.safe_load(text))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("", ((), {}, None)),
        ("cooks: 007\nsoup: 2", (("007",), {}, (2, True, None))),
        ("dishes: {pie: {price: 3, hot: yes, size: large}, tea: 1e0}", ((), {"pie": (3, True, "large"), "tea": (1, False, "small")}, None)),
    ],
)  # fmt: skip
def test_a_declaration_gives_values_and_defaults(text, values):
    assert read(text) == values
    assert fits(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cook: a", "1: unknown key cook; did you mean cooks?"),
        ("dishes:\n  pie: {hot: no}", "2: pie needs `price`"),
        ("dishes:\n  pie: -1", "2: pie must be a number from 0 to 100, not '-1'"),
        ("dishes:\n  pie:\n    takes: 1h", "3: unknown key takes; choose from price, hot, size"),
        ("soup:\n  price: 1\n  takes: 5", "3: takes: '5' is not a length of time; write it as 2h, 1h30m or 7d"),
    ],
)  # fmt: skip
def test_a_declaration_gives_errors_with_their_line(text, message):
    with pytest.raises(UsageError) as caught:
        read(text)
    assert str(caught.value) == f"menu.yaml:{message}"
    assert not fits(text)


def test_help_and_defaults_reach_the_schema_and_the_manual():
    _, mapping = schema.of_section(Dish)["anyOf"]
    hot = {"description": "Whether it is hot. Default: false.", "type": "boolean", "default": False}
    assert mapping["properties"]["hot"] == hot
    defaults = [GENERATOR["default"](key) for key in Soup.declared.values()]
    assert defaults == ["Required", "`true`", "`small`", "No time"]


def test_each_default_in_the_schema_is_the_one_that_the_loader_takes(ws):
    def loaded(text):
        ws.spec(text)
        return native.load(ws.path / "problems/t.yaml")

    keys = schema.of_section(native.SpecKeys)["properties"]
    stated = {name: key["default"] for name, key in keys.items() if "default" in key}
    assert stated["time_limit"] == "2s"
    assert loaded(yaml.safe_dump(stated)) == loaded("")


def test_the_manual_and_the_bundled_schema_are_as_generated():
    assert (files := GENERATOR["files"]())
    for path, text in files.items():
        assert path.read_text("utf-8") == text, "run `.venv/bin/python docs/generate.py`"
