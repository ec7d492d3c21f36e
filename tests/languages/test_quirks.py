"""The contract between the judge and each language's module."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from programs import needs

import judge
from judge.languages import quirks
from judge.languages.table import Language, Languages, scanners
from judge.model import Solution
from judge.solutions.staging import stage

TABLE = Languages()


def test_each_module_serves_a_built_in_language():
    assert {one.scanner for one in TABLE.values()} == {"", *scanners()}


@pytest.mark.parametrize("language", TABLE.values(), ids=TABLE)
def test_a_language_adds_no_method_that_the_judge_would_never_call(language):
    """A misspelt override would otherwise be passed over without a word."""
    classes = type(quirks.of(language)).__mro__
    names = {name for one in classes for name in vars(one) if not name.startswith("_")}
    assert names <= set(dir(quirks.Quirks))


@pytest.mark.parametrize(
    "language", [one for one in TABLE.values() if one.self_test], ids=lambda one: one.name
)
def test_a_self_test_can_start(language):
    assert quirks.of(language).starts(language.self_test)


def test_a_key_lends_its_quirk_to_a_language_with_no_scanner():
    plain = Language("mine", extensions=(".mine",), run=("mine", "{main}"))
    source = b"public class Sum { public static void main(String[] a) {} }"
    solution = Solution("a.mine", "mine", "a.mine", {"a.mine": source})
    assert stage(solution, plain).main == "main.mine"
    assert quirks.of(plain).sampler() is None

    staged = stage(solution, plain._replace(classes=True))
    assert (staged.main, staged.main_class) == ("Sum.mine", "Sum")
    _, files = quirks.of(plain._replace(profiler="jvm")).sampler().attach()
    assert list(files) == ["JudgeSampler.java"]
    sanitized = plain._replace(debug_build=("-fsanitize=address",))
    assert "before it was given a value" in quirks.of(sanitized).remark_on_token("-16843010")


def test_a_plain_file_loads_only_its_languages_first_module(ws):
    ws.case()
    program = (
        "import sys, judge; judge.judge_file(sys.argv[1]);"
        "print(*(m for m in sys.modules if 'quirks.' in m or m.endswith('lexer')))"
    )
    command = [sys.executable, "-c", program, ws.solution("import sys\nprint(5)")]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ws.path)
    assert done.stdout.split() == ["judge.languages.quirks.python"]


def test_only_the_loader_reads_the_scanner_key():
    package = Path(judge.__file__).parent
    readers = {
        str(file.relative_to(package))
        for file in package.rglob("*.py")
        if ".scanner" in (text := file.read_text())
        and any(getattr(node, "attr", "") == "scanner" for node in ast.walk(ast.parse(text)))
    }
    assert readers == {"languages/quirks/__init__.py"}


def test_a_build_that_makes_nothing_says_so_and_is_not_kept(ws):
    build = 'sh -c "echo skipped >&2" {sources}'
    ws.write("judge.yaml", f"languages: {{c: {{build: '{build}'}}}}")
    for _ in range(2):
        report = ws.submit("int main() {}", "a.c")
        assert (report["verdict"], report["cases"]) == ("JE", [])
        cause, said, _, advice = report["message"].splitlines()
        assert cause == "the build reported success, but made no `main`, which C runs"
        assert said == "skipped"
        assert "If sh is a wrapper script" in advice


@needs("gcc")
def test_a_build_that_writes_another_file_is_shown_its_command(ws):
    ws.write("judge.yaml", "languages: {c: {build: 'gcc {sources}'}}")
    report = ws.submit("int main() {}", "a.c")
    assert report["verdict"] == "JE"
    assert "the command is `gcc {sources}`" in report["message"]
    assert ws.submit("int main() {", "a.c")["verdict"] == "CE"
