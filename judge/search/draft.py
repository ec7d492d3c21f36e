"""Drafts a description from the samples, for a problem that has no way to make inputs."""

import shlex

from judge.errors import UsageError
from judge.inputs.inference.guess import from_samples
from judge.model import Problem
from judge.search.sources import CaseSource

_ASK = "no generator is known; describe the `input` in the spec, or give --generator"
_DRAFT = """\
Run `{command}` to write a description into the spec. It reads the statement, if
there is one. This draft is from the samples alone, so its ranges are only guesses."""


def no_inputs_error(problem: Problem) -> UsageError:
    """Asks for a description or a generator, and offers a draft if one can be guessed."""
    guess = None if problem.interactor else from_samples(CaseSource(problem).examples())
    if not guess:
        return UsageError(_ASK, problem.path)
    if problem.authoring.case_folder:
        advice = _DRAFT.format(command=f"judge describe {shlex.quote(problem.id)}")
    else:
        advice = "`judge describe` prints a description of a package, for a spec of your own."
    return UsageError(f"{_ASK}\n\n{advice}\n\n{guess.yaml()}", problem.path)
