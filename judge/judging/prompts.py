"""`prompts: ignore`: what a beginner's program prints to ask for input is not its answer."""

import re
from pathlib import Path

from judge.judging import compare
from judge.judging.executable import Executable
from judge.sandbox.blob import Blob

HINT = "If it only adds prompts, put `prompts: ignore` in the spec."
_HOOK = str(Path(__file__).with_name("no_prompts"))
_MARK = re.compile(rb"[:?=>]")
_ENDING = re.compile(rb"[:?=>\n](?=[ \t]*\Z)")
_WINDOW = 4096
_MOST_GUESSES = 20
_SEARCHED = 1 << 20  # bytes of a source


def silenced(program: Executable) -> Executable:
    """The same build, whose input() prints nothing if it is Python."""
    if program.language.scanner != "python":
        return program
    env = dict(program.language.env)
    env["PYTHONPATH"] = ":".join(filter(None, (_HOOK, env.get("PYTHONPATH"))))
    language = program.language._replace(env=tuple(env.items()))
    return program._replace(language=language, readable=(*program.readable, _HOOK))


def asks(program: Executable) -> bool:
    """Whether it is Python that gives input() a prompt."""
    names = program.sources if program.language.scanner == "python" else ()
    sources = filter(None, (Blob.left_by_run(program.folder / name) for name in names))
    return any(re.search(rb"(?<![\w.])input\(\s*[^\s)]", one.read(0, _SEARCHED)) for one in sources)


def answer_starts(output: Blob, answer: Blob) -> list[int]:
    """Where the answer may start, if a prompt comes first and it is as long as the jury's."""
    wanted = compare.count_tokens(answer)
    if (extra := compare.count_tokens(output) - wanted) < 0:
        return []
    offset, token = compare.token_at(output, extra)
    before = output.read(max(offset - _WINDOW, 0), min(offset, _WINDOW))
    if not wanted:  # or any line at all would pass for an empty answer
        return [offset] if _MARK.fullmatch(before.rstrip()[-1:]) else []
    starts = [offset + mark.end() for mark in _MARK.finditer(token or b"")][:_MOST_GUESSES]
    if extra and (ending := _ENDING.search(before)):
        starts = [offset, offset - len(before) + ending.end(), *starts]
    return list(dict.fromkeys(starts))


def prompt_ends(output: Blob) -> list[int]:
    """For a checker program, whose right outputs may have any length."""
    marks = re.finditer(rb"[:?=>]\s*|\n", output.read(0, _WINDOW))
    return [mark.end() for mark in marks if mark.end() < output.size][:_MOST_GUESSES]
