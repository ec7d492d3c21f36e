"""What to tell someone who has no way to make inputs: a description, drafted from the samples."""

from judge.errors import UsageError
from judge.inputs.inference.guess import from_samples
from judge.judging import casefiles
from judge.model import Problem

_MOST_SAMPLES = 8
_MOST_BYTES = 20_000  # of a case that the draft is made from

_ASK = "no generator is known; describe the `input` in the spec, or give --generator"
_DRAFT = """\
This draft is guessed from the samples. Paste it into the spec, and correct it
from the statement: its ranges and properties are only guesses."""


def no_inputs(problem: Problem) -> UsageError:
    cases = [case for case in problem.cases if case.sample] or problem.cases
    paths = [case.input for case in cases if case.input.is_file()]
    small = [path for path in paths if path.stat().st_size <= _MOST_BYTES][:_MOST_SAMPLES]
    samples = (casefiles.read_input(path, windows_text=True).content() for path in small)
    guess = None if problem.interactor else from_samples(samples)
    return UsageError(f"{_ASK}\n\n{_DRAFT}\n\n{guess.yaml()}" if guess else _ASK, problem.path)
