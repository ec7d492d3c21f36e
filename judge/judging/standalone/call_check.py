"""Calls a checker that is one function: call_check.py CHECKER INPUT ANSWER FEEDBACK/ < OUTPUT

`check(input, output, answer)` accepts with None or True, and rejects with False or a failed assert.
An exception of a kind that reading a malformed output raises is a rejection too. But a bug in the
checker raises the same kinds, so the function is then tried on the jury's answer, and must accept
that. Everything else is the checker's own failure, and is described in judgeerror.txt.

A further argument, --no-answer, says that the input has no answer to try, and that the caller has
seen the checker accept the jury's answers to other inputs.

Anyone may be shown why a sample was rejected. So a rejection never quotes the checker's source,
or what it printed.
"""

from __future__ import annotations

import io
import os
import sys
import types
import warnings

_ACCEPTED, _REJECTED, _FAILED = 42, 43, 1
_MALFORMED = (ValueError, LookupError, TypeError, StopIteration)
_MESSAGE_LETTERS = 1000
# Python's own limit would reject a right output. With none, a wrong one could take minutes to read.
_MOST_DIGITS = 100_000


class _Failure(Exception):
    """The checker is at fault, whatever the output is."""


class _Checker:
    def __init__(self, path: str) -> None:
        self._path, self._name = path, os.path.basename(path)
        # `assert (x, "why")` would accept every output.
        warnings.filterwarnings("error", "assertion is always true", SyntaxWarning)
        try:
            with open(path, "rb") as file:  # `optimize` keeps the asserts, even under python -O
                self._code = compile(file.read(), path, "exec", dont_inherit=True, optimize=0)
        except SyntaxError as error:
            raise _Failure(f"{self._name}, line {error.lineno}: {error.msg}") from None

    def rejection(self, given: str, output: str, answer: str, has_answer: bool) -> str:
        """Returns the reason to reject the output, or "" to accept it. Raises _Failure."""
        try:
            return self._call(given, output, answer)
        except _MALFORMED as error:
            reason, failure = f"the output is malformed: {self._brief(error)}", self._full(error)
        if not has_answer:
            return reason
        try:
            refusal = self._call(given, answer, answer)
        except _MALFORMED as error:
            refusal = self._brief(error)
        except _Failure as error:
            refusal = str(error)
        if refusal:
            whose = "the jury's answer" if answer.strip() else "the jury's answer, which is empty,"
            raise _Failure(f"{failure}\nIt does not accept {whose} as output either: {refusal}")
        return reason

    def _call(self, given: str, output: str, answer: str) -> str:
        """As `rejection`, but an exception that may be the output's fault is passed on."""
        module = self._load()
        try:
            result = module.check(given, output, answer)
        except AssertionError as error:
            return str(error).strip() or f"an assert failed ({self._place(error)})"
        except _MALFORMED:
            raise
        except BaseException as error:
            # Python turns a StopIteration into this within a generator, as in `next(it) for ...`.
            if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
                raise error.__cause__.with_traceback(error.__traceback__) from None
            raise _Failure(self._full(error)) from None
        if result is None or result is True:
            return ""
        if result is False:
            return "check() returned False"
        kind = f"{type(result).__module__}.{type(result).__name__}".replace("builtins.", "")
        raise _Failure(f"check() returned {result!r:.60} ({kind}); it must be None, True or False")

    def _load(self) -> types.ModuleType:
        """Runs the file anew, so that one call leaves nothing in its globals for the next."""
        module = sys.modules["__checker__"] = types.ModuleType("__checker__")
        module.__file__ = self._path
        try:
            exec(self._code, vars(module))
        except BaseException as error:
            raise _Failure(self._full(error)) from None
        if not callable(getattr(module, "check", None)):
            raise _Failure("it defines no function check(input, output, answer)")
        return module

    def _line(self, error: BaseException) -> int:
        """The last line of the checker's own file on the way to the exception, or 0."""
        line, step = 0, error.__traceback__
        while step:
            if step.tb_frame.f_code.co_filename == self._path:
                line = step.tb_lineno
            step = step.tb_next
        return line

    def _place(self, error: BaseException) -> str:
        return f"{self._name}, line {line}" if (line := self._line(error)) else self._name

    def _brief(self, error: BaseException) -> str:
        text = f"{type(error).__name__}: {error!s:.200}" if str(error) else type(error).__name__
        return f"{text} ({self._place(error)})"

    def _full(self, error: BaseException) -> str:
        """The exception, with the text of its line."""
        import linecache

        lines = [self._brief(error), linecache.getline(self._path, self._line(error)).strip()]
        if isinstance(error, SystemExit):
            lines.append("check() must not exit: return to accept, and use `assert` to reject.")
        return "\n".join(filter(None, lines))


def _text(data: bytes) -> str:
    """A byte that is not UTF-8 becomes a lone surrogate, so that unequal files stay unequal."""
    return data.decode("utf-8", "surrogateescape")


def _report(feedback: str, name: str, text: str) -> None:
    with open(os.path.join(feedback, name), "wb") as file:
        file.write(text[:_MESSAGE_LETTERS].encode("utf-8", "backslashreplace"))


def main() -> int:
    path, input_path, answer_path, feedback = map(os.path.abspath, sys.argv[1:5])
    with open(input_path, "rb") as input_file, open(answer_path, "rb") as answer_file:
        files = (input_file, sys.stdin.buffer, answer_file)
        given, output, answer = (_text(file.read()) for file in files)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a print must not fail, whatever the locale
        sys.stdout.reconfigure(errors="backslashreplace")
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(_MOST_DIGITS)
    try:
        reason = _Checker(path).rejection(given, output, answer, "--no-answer" not in sys.argv[5:])
    except _Failure as failure:
        _report(feedback, "judgeerror.txt", str(failure))
        return _FAILED
    if reason:
        _report(feedback, "judgemessage.txt", reason)
    return _REJECTED if reason else _ACCEPTED


if __name__ == "__main__":
    sys.exit(main())
