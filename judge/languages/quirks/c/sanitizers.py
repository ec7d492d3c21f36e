"""Reads a report of AddressSanitizer or UBSan, and puts its cause in plain words."""

import re
from pathlib import Path

from judge.languages.crashes import Crash, classify
from judge.sandbox.blob import Blob
from judge.text import decode

_LOG = "judge-sanitizer"  # their `log_path` in languages.yaml; they add a process's id
_LOG_BYTES = 256 << 10
_START = (
    r"(?m)^(?:(?P<file>.*?):(?P<line>\d+)(?::\d+)?|.*): runtime error: "
    r"(?!variable length array bound evaluates to non-positive value 0$)(?P<undefined>.*)"
    r"|^==\d+==ERROR: AddressSanitizer:? (?:attempting )?(?P<kind>[\w-]+)(?P<rest>.*)"
)
_FRAME = r"(?m)^ +#\d+ (.+?):(\d+)(?::\d+)? in "
_UNSET = "a variable was probably used before it was given a value"
# What fills an unset variable, by gcc, clang and malloc, as an int, a long long and a pointer.
_FILLING = r"-16843010\b|-1431655766\b|-1094795586\b|-72340172838076674\b|(?:fe|aa|be){6}"
_NEAR_FILLING = r"-1684\d{4}|-7234017283\d{7}"  # such a variable, after some counting
_STRING_READER = r"(?m)^ +#0 .* in \w*(?:strlen|printf|puts|strcmp|strcpy|strcat|strchr)"
_NULL_PAGE = 4096

_KINDS = {
    "heap-use-after-free": "use of memory that was freed, or that a container has moved out of",
    "stack-use-after-scope": "use of a local variable after the end of its block",
    "stack-use-after-return": "use of a local variable after its function returned",
    "double-free": "memory was freed twice",
    "free": "free or delete of memory that malloc or new did not give",
    "stack-overflow": "stack overflow: the recursion is too deep, or a local array too large",
    "negative-size-param": "a negative size was given to a function such as memset",
    "allocation-size-too-big": "it asked for more memory than there is",
    "requested": "it asked for more memory than there is",
    "allocator": "it asked for more memory than there is",
    "out": "it asked for more memory than there is",
    "FPE": "an arithmetic fault, such as a division by zero",
    "ILL": "an illegal instruction: a missing return, or a feature that this CPU lacks",
}
_UNDEFINED = {
    r"index (\S+) out of bounds for type '(.*)'": r"index \1 is out of bounds for \2",
    r"execution reached the end of a value-returning .*": "this function ended without a return",
    r"execution reached an unreachable .*": "it reached code that is marked as unreachable",
    r"(.*) cannot be represented in type '([^']*)'.*": r"\1 does not fit in \2",
    r"variable length array bound .* value (\S+)": r"an array was declared with the size \1",
    r".* null pointer of type '(.*?)'.*": r"use of a null pointer (to \1)",
    r".* (?:misaligned )?address (\w+) (?:for|with) .*": r"use of a bad pointer or index (\1)",
    r"load of value (\d+), which is not a valid value for type '(.*)'": rf"a \2 holds \1; {_UNSET}",
}
_ABORTS = {  # by what the C or C++ library said as it gave up
    r"Assertion '__n < this->size\(\)' failed": "index out of bounds for a vector or an array",
    r"Assertion '__pos <=? (?:this->)?(?:size\(\)|_M_len)' failed": (
        "index out of bounds for a string"
    ),
    r"::(\w+)\(\).*Assertion '!(?:this->)?empty\(\)' failed": r"\1() of an empty container",
    r"Assertion '(.*)' failed": r"a check of the standard library failed: \1",
    r"Assertion `(.*)' failed": r"assertion failed: \1",
    r"throwing an instance of '(.*)'\n +what\(\): +(.*)": r"uncaught exception \1: \2",
    r"throwing an instance of '(.*)'": r"uncaught exception of type \1",
}


def log(folder: Path) -> str:
    """What the sanitizers wrote in a run's folder, where it stays apart from standard error."""
    blobs = (Blob.left_by_run(path) for path in sorted(folder.glob(f"{_LOG}.*"))[:4])
    return "".join(decode(blob.read(0, _LOG_BYTES)) for blob in blobs if blob)


def first_report(log: str, stderr: str) -> Crash | None:
    """The first error in a sanitizer's log. `stderr` tells why a program aborted."""
    if not (start := re.search(_START, log)):
        return None
    report = log[start.start() :]
    stack = re.search(r"(?m)(?:^ +#\d+ .*\n)+", report)  # later ones tell who allocated it
    frames = re.findall(_FRAME, stack[0]) if stack else []
    if start["undefined"]:
        cause = _reworded(_UNDEFINED, start["undefined"]) or start["undefined"]
        if re.search(_FILLING, cause):
            cause += f"; {_UNSET}"
        sort = classify(f"runtime error: {start['undefined']}")
        return Crash(cause, [(start["file"], start["line"]), *frames], sort)
    kind = said = start["kind"]
    if kind == "ABRT":
        said = "\n".join(stderr.splitlines()[-4:])
        cause = _reworded(_ABORTS, said) or "it called abort()"
    elif kind in ("SEGV", "BUS"):
        cause = _bad_address(report)
    elif kind.endswith(("-buffer-overflow", "-buffer-underflow")) or kind == "unknown-crash":
        cause = _out_of_bounds(report)
    elif kind.endswith("-param-overlap"):
        cause = f"the source and the target of {kind.partition('-')[0]} overlap"
    else:
        cause = _KINDS.get(kind, f"AddressSanitizer: {kind}{start['rest']}")
    return Crash(cause, frames, classify(said))


def remark(printed: str) -> str:
    """A sentence on a wrong token, if it looks like the filling of a variable that was not set."""
    return f"Judging by that value, {_UNSET}." if re.fullmatch(_NEAR_FILLING, printed) else ""


def _reworded(table: dict[str, str], text: str) -> str:
    matches = ((re.search(pattern, text), words) for pattern, words in table.items())
    return next((match.expand(words) for match, words in matches if match), "")


def _bad_address(report: str) -> str:
    address = re.search(r"on unknown address (0x[0-9a-f]+)", report)
    if address and int(address[1], 16) < _NULL_PAGE and "high value" not in report:
        return "use of a null pointer, or of a small number as a pointer"
    return "use of memory that is not its own: a bad or unset pointer, or an index far out"


def _out_of_bounds(report: str) -> str:
    verb = "write" if re.search(r"(?m)^WRITE of size", report) else "read"
    before = re.search(r"underflows this variable|bytes (?:to the left of|before)", report)
    after = re.search(r"overflows this variable|bytes (?:to the right of|after)", report)
    side = "outside" if bool(before) == bool(after) else "before" if before else "past the end of"
    names = re.findall(r"'([^'\n]+)'[^'\n]* <== Memory access", report)
    names += re.findall(r"of global variable '(\w+)'", report)
    array = "an array"
    if len(names) == 1 and names[0].isidentifier():
        array = f"`{names[0]}`"
    elif block := re.search(r"(\d+)-byte region", report):
        array = f"an allocated block of {block[1]} bytes"
    cause = f"out of bounds: a {verb} {side} {array}"
    if verb == "read" and after and re.search(_STRING_READER, report):
        return f"{cause}; the string has no '\\0' at its end, or was never set"
    return cause
