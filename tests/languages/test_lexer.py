"""The one scanner of comments and strings, on each language's awkward forms."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.languages import lexer, quirks
from judge.languages.table import Language, scanners


def syntax_of(scanner):
    return quirks.of(Language("any", run=("any",), scanner=scanner)).syntax


# A comment or a splice is marked ‹so›, and a string «so».
MARKED = {
    "c": [
        'a «R"x(/* )" )x"» b ‹/* " */› «u8R""(a)")""» FOOR«"("» c',
        "1'000'000 ‹// one›\n0xa'b + u8«'\"'» + .5'0 ‹/**/›",
        '‹// a \\\n b›\nc ‹\\\r\n› «"a\\\r\nb"» ‹/\\\n* *\\\n/› d',
        "#include <a//b.h>\n#error don«'t /*»\nx «\"open»\ny ‹/* open›",
        '«R"x( open\n)y"»',
    ],
    "csharp": [
        '«@"a\\""\n/*"» «""""a"""b""""» «""» «\'"\'» c',
        '«$"{{ {»f(«"}"»)«:0\'#} //"» a «$@"\\{»b«}"""» $«"""{"}"""»',
        "«#region don't /*»\na",
    ],
    "go": ["«`\\`» a «`/*\n`» «'\"'» ‹/* /* */› b"],
    "haskell": [
        "‹{- {- -} \" -}› a --> b |-- c ‹--- d›\nfoldl' f' «'\"'» «'\\''» «\"{-\"»",
        '«"a\\\n  \\"» b',
    ],
    "java": ['«"""\n " \\""" /* """» a «\'"\'» ‹/* /* */› b ‹// c›\rd'],
    "javascript": [
        "a.replace(«/\\/*$/», «''») / 2 ‹/* c */› / b[0] / i++ / «'/'»",
        "x = ‹/**/› «/[/*'`]/»g; return «/'/»; a.in / 2; if (a) «/^'/».test(b)",
        "«`/* ${»f({a: «`${»b«}'`»}, «'}'»)«} \\` \\${`» c",
    ],
    "kotlin": [
        '‹/* /* */ " */› «"${»f(«"}"»)«}"» «"""\\""""» `it\'s` «\'"\'»',
    ],
    "pascal": [
        "«{$MODE ObjFPC}» ‹{ { } ' }› «'it''s {'» ‹(* (* *) *)› «{$i a.inc}» «'\\'» a ‹// {›\nb",
        "‹{ { }› a",
    ],
    "php": [
        "«it's <?php» #[A] ‹# a ›«?> /* <?=» «\"{»$a[«\"'\"»]«}\"» «'\n'»",
        "«<?php» «<<<'E'\n it's\n End\n E»; a",
    ],
    "python": [
        "«'''a\n'\\''''» r«'\\''» ‹# '›\na ‹\\\n› «''» b",
        "«f\"{{ {»d[«\"#\"»]«:'>{»w«}} #\"» a if«'{'» «rf'\\{»b[1:]«}'»",
    ],
    "ruby": [
        "f(«<<~A», «<<'B'») ‹# c›«\n it's\n A»«\n\"\nB»\na << b",
        "‹=begin\n'\n=end›\n«%w[a [#] ']» + «%q!'!»; a % 2 / 3; puts «/'#/»; $' + «?\"»",
        "«\"#{»h[«\"'\"»]«}\"»; a.empty?«'a'»:b\n«__END__\n'»",
    ],
    "rust": [
        "fn f<'a>(x: &'a str) { «'\"'»; «'\\u{1F600}'»; 'b: loop {} } ‹/* /* */ */›",
        '«r##"a"# /*"##» «br"\\"» r#type «"a\n//"»',
    ],
}
MARKS = {"comment": "‹›", "splice": "‹›", "string": "«»"}


@pytest.mark.parametrize(
    ("name", "marked"), [(name, one) for name, texts in MARKED.items() for one in texts]
)
def test_forms(name, marked):
    shown = text = marked.translate(dict.fromkeys(map(ord, "‹›«»")))
    for kind, start, end in reversed(list(lexer.pieces(text, syntax_of(name)))):
        shown = shown[:start] + shown[start:end].join(MARKS[kind]) + shown[end:]
    assert shown == marked


def test_masking_keeps_offsets():
    text = 'a /*\n*/ "b""" c'
    assert lexer.masked(text, syntax_of("c")) == "a       \"''\"' c"
    assert lexer.masked(text, syntax_of("c"), strings=False) == 'a       "b""" c'
    assert lexer.masked(text, syntax_of("")) == text


FRAGMENTS = [*"\"'`\\/*#{}()[]$@%<>?:-~ \r\nRrfA1", '"""', "<<A", "<?php", "__END__", "=begin"]


@pytest.mark.parametrize("name", scanners())
def test_pieces_of_any_text_are_in_order(name):
    counts = []

    @settings(max_examples=60)
    @given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
    def check(text):
        done, pieces = 0, list(lexer.pieces(text, syntax_of(name)))
        for _, start, end in pieces:
            assert done <= start < end <= len(text)
            done = end
        assert len(lexer.masked(text, syntax_of(name))) == len(text)
        counts.append(len(pieces))

    check()
    assert any(counts)


def test_deep_holes_need_no_recursion():
    text = "`${" * 5000 + "a" + "}`" * 5000 + "b"
    assert lexer.masked(text, syntax_of("javascript")).replace('"', "").replace("'", "") == "ab"
