"""A local online judge. The names in `__all__` are its Python API; all else may change.

They load on first use, since the launcher and the pytest plugin import this package too.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api import judge_file, load_problem
    from judge.errors import JudgeError, UsageError
    from judge.model import Case, CaseResult, Limits, Problem, Report, Verdict

__all__ = [
    "Case",
    "CaseResult",
    "JudgeError",
    "Limits",
    "Problem",
    "Report",
    "UsageError",
    "Verdict",
    "judge_file",
    "load_problem",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'judge' has no attribute {name!r}")
        from importlib import import_module

        home = "errors" if name.endswith("Error") else "model" if name[0].isupper() else "api"
        return getattr(import_module(f"judge.{home}"), name)
