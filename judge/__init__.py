"""A local online judge. The names in `__all__` are its Python API; all else may change.

They load on first use, since the launcher and the pytest plugin import this package too.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api import Judge, judge_file, load_problem, make_problem
    from judge.errors import JudgeError, UsageError
    from judge.model import Case, CaseResult, Limits, Problem, Report, Verdict

__all__ = [
    "Case",
    "CaseResult",
    "Judge",
    "JudgeError",
    "Limits",
    "Problem",
    "Report",
    "UsageError",
    "Verdict",
    "judge_file",
    "load_problem",
    "make_problem",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'judge' has no attribute {name!r}")
        from importlib import import_module

        is_value = name[0].isupper() and name != "Judge"
        home = "errors" if name.endswith("Error") else "model" if is_value else "api"
        return getattr(import_module(f"judge.{home}"), name)
