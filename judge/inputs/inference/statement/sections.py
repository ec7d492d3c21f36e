"""Sorts a statement's sentences by the section that they stand in.

The output, the examples and the subtasks are left out, since their numbers bound no input.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.inputs.inference.statement import markup
from judge.inputs.inference.statement.markup import SYMBOL, VERTICAL_DOTS

_MOST_CHARACTERS = 200_000
_LONGEST_SENTENCE = 1500

_TITLES = {
    "examples": r"(?:sample|example)s?(?: (?:input|output|test)s?)?(?: #?\d+)?",
    "input": r"(?:the )?input(?: (?:format|specifications?|data|description))?",
    "constraints": r"(?:input )?(?:constraints?|limits|restrictions|bounds)",
    "other": r"output(?: \w+)?|notes?|scoring|subtasks?(?: \d+)?|grading|interaction|explanation",
}
_TITLE = "|".join(f"(?P<{name}>{title})" for name, title in _TITLES.items())
_HEADING = re.compile(rf"(?im)^[# ]*(?:(?:{_TITLE})(?: ?\(.*\))? *(?::|[.#]* *$)|(?<=#) .*$)")
_TEMPLATE_LINE = re.compile(rf"(?>{SYMBOL}|[0-9 .:,{VERTICAL_DOTS}])++")
# `a_1, a_2, ..., a_n`, whose items may be joined by `<` too.
_SEQUENCE = re.compile(
    r"@(?P<name>[A-Za-z]+)\[(?P<first>[^\]]*)\](?>[ ,<=>]*@(?P=name)\[[^\]]*\])*+"
    r"(?P<sign>[ ,<=>]*)\.\.+[ ,<=>]*(?:@(?P=name)\[(?P<last>[^\]]*)\][ ,<=>]*?)+(?<=\])"
    r"(?![ ,]*@(?P=name)\[)"
)


class Sections(NamedTuple):
    story: list[str]
    input: list[str]
    constraints: list[str]
    templates: list[list[str]]  # Blocks of lines such as `@N @M`, as AtCoder shows an input.
    whole: str


def read(source: str, suffix: str) -> Sections:
    text = markup.plain(source[:_MOST_CHARACTERS], suffix)
    text = re.sub(r"(?im)^(in|out)put:?\s*(standard \1put|std\1)$", "", text)
    texts = dict.fromkeys(("story", *_TITLES), "")
    section, start = "story", 0
    for heading in _HEADING.finditer(text):
        texts[section] += f"{text[start : heading.start()]}\n\n"
        is_of_an_example = section == "examples" and heading.lastgroup in ("input", "other")
        section, start = (
            section if is_of_an_example else heading.lastgroup or "story",
            heading.end(),
        )
    texts[section] += text[start:]
    if not texts["input"].strip():
        texts["input"], texts["story"] = texts["story"], ""

    templates, prose = [], []
    for paragraph in _paragraphs(texts["input"]):
        lines = [line.strip() for line in paragraph.splitlines() if line.strip()]
        if "@" in paragraph and all(map(_TEMPLATE_LINE.fullmatch, lines)):
            templates.append(lines)
        else:
            prose.append(paragraph)
    return Sections(
        _sentences(texts["story"]),
        _sentences("\n\n".join(prose)),
        _sentences(re.sub(r"\n(?= *[-0-9@|][^\n]*<)", "\n\n", texts["constraints"])),
        templates,
        "\n".join((texts["input"], texts["story"], texts["constraints"])),
    )


def sequences(text: str) -> Iterator[re.Match[str]]:
    """Finds each `a_1, ..., a_n`, with the groups `name`, `first`, `last` and `sign`."""
    return _SEQUENCE.finditer(text)


def with_short_sequences(text: str) -> str:
    """Writes `a_i` for each `a_1, ..., a_n`."""
    return _SEQUENCE.sub(r"@\g<name>[i]", text)


def _paragraphs(text: str) -> list[str]:
    return re.split(r"\n *\n|(?<=format[:.])\n", text)


def _sentences(text: str) -> list[str]:
    paragraphs = (" ".join(one.split()).removeprefix("- ") for one in _paragraphs(text))
    end = r"(?<=[^.]\.)(?<!\.[eg]\.) (?=[A-Z@0-9])"
    found = (one for text in paragraphs for one in re.split(end, text))
    return [sentence[:_LONGEST_SENTENCE] for sentence in found if sentence]
