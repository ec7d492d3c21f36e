"""Drafts a description from the samples, for a problem that has no way to make inputs."""

from judge.errors import UsageError
from judge.inputs.inference.guess import from_samples
from judge.model import Problem
from judge.search.sources import CaseSource

_ASK = "no generator is known; describe the `input` in the spec, or give --generator"
_DRAFT = """\
This draft is guessed from the samples. Paste it into the spec, and correct it
from the statement: its ranges and properties are only guesses."""


def no_inputs_error(problem: Problem) -> UsageError:
    """Asks for a description or a generator, and offers a draft if one can be guessed."""
    guess = None if problem.interactor else from_samples(CaseSource(problem).examples())
    return UsageError(f"{_ASK}\n\n{_DRAFT}\n\n{guess.yaml()}" if guess else _ASK, problem.path)
