"""A problem that a program gives as Python values, with no spec or case files of its own."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from judge.errors import UsageError, warn
from judge.files import document
from judge.files.document import Value
from judge.formats import native, workspace
from judge.formats.casefolder import Pair
from judge.formats.native import SpecKeys
from judge.model import Problem, case_names
from judge.names import natural
from judge.sandbox import held

Texts = tuple[str | bytes, str | bytes]  # a case's input and answer

_PLACE = Path("make_problem")  # where an error says that the spec is
_ID = "problem"
_KEYS_THAT_NAME_FILES = (
    *(SpecKeys.statement, SpecKeys.driver, SpecKeys.interactor, SpecKeys.data),
    *(SpecKeys.attachments, SpecKeys.reference, SpecKeys.validator, SpecKeys.generator),
    *(SpecKeys.generate, SpecKeys.submissions),
)


def load(cases: Iterable[Texts] | Mapping[str, Texts], keys: Mapping[str, object]) -> Problem:
    """The keys are read by the spec's own declarations, and so mean what they mean in YAML."""
    spec = SpecKeys(document.of(keys, _PLACE))
    _refuse_files(spec)
    pairs = _pairs(cases)
    names = [pair.name for pair in pairs]
    folders = list(dict.fromkeys(filter(None, map(case_names.group_of, names))))
    problem = native.problem_of(spec, _ID, workspace.find(), pairs, folders, lambda: names)
    for note in problem.notes:
        warn(note)
    return problem


def _refuse_files(spec: SpecKeys) -> None:
    named: list[Value] = [spec.source(key) for key in _KEYS_THAT_NAME_FILES]
    if (checker := spec.source(SpecKeys.checker)).is_mapping:
        named.append(checker.mapping()["program"]._replace(key="a checker program"))
    for value in filter(None, named):
        raise value.error(f"{value.key} needs a file; write a spec, and call load_problem")


def _pairs(cases: Iterable[Texts] | Mapping[str, Texts]) -> list[Pair]:
    """Cases with no names are numbered from 1. Named ones are in the order of files so named."""
    if isinstance(cases, str | bytes) or not isinstance(cases, Iterable):
        raise UsageError('cases must be a list of pairs, such as [("2 3\\n", "5\\n")]', _PLACE)
    named = cases.items() if isinstance(cases, Mapping) else enumerate(cases, 1)
    pairs = {}
    for key, texts in named:
        if not case_names.is_valid(name := str(key)):
            raise UsageError(f"{name!r} cannot name a case; write NAME or GROUP/NAME", _PLACE)
        if name in pairs:
            raise UsageError(f"two cases are called {name}; rename one", _PLACE)
        if not (isinstance(texts, tuple | list) and len(texts) == 2):
            raise UsageError(f"case {name} must be a pair: its input and its answer", _PLACE)
        given, answer = texts
        pairs[name] = Pair(name, _file(given, name, "input"), _file(answer, name, "answer"))
    if not pairs:
        raise UsageError("no cases; give at least one input with its answer", _PLACE)
    return [pairs[name] for name in sorted(pairs, key=natural)]


def _file(text: object, case: str, part: str) -> Path:
    if not isinstance(text, str | bytes):
        kind = type(text).__name__
        raise UsageError(f"the {part} of case {case} must be str or bytes, not {kind}", _PLACE)
    try:
        content = text.encode() if isinstance(text, str) else text
    except UnicodeEncodeError as error:
        raise UsageError(f"the {part} of case {case}: {error}; give it as bytes", _PLACE) from None
    return held.file(content, ".in" if part == "input" else ".ans")
