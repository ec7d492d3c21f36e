"""Inputs that are made from a problem's description."""

import threading

from judge.authoring.tools import Refused
from judge.cases.descriptions import located
from judge.errors import warn
from judge.inputs import enumeration, named_shapes, shapes
from judge.inputs.description import Description, Invalid
from judge.inputs.traits import Shape
from judge.inputs.validate import validate
from judge.model import Problem
from judge.sandbox.blob import Blob
from judge.search.sources import RandomSource, SizedInput, TooLargeToMake
from judge.workers import Workers


class DescriptionSource(RandomSource):
    """Makes inputs that meet a description. Rules that no input can meet raise UsageError."""

    promises_valid_inputs = False  # A validator may have rules that a description cannot say.

    def __init__(self, problem: Problem, description: Description) -> None:
        self._problem, self.description = problem, description
        self.wide = True  # whether random inputs may hold large values
        self._lock = threading.Lock()
        self._has_warned = False

    def random(self, seed: int, size: int) -> Blob:
        """An input that would be too large with large values gets small ones, with a note."""
        wide = self.wide
        try:
            return self._sample(seed, size, wide)
        except TooLargeToMake as error:
            if not wide:
                raise
            given = self._sample(seed, size, wide=False)
            with self._lock:
                if not self._has_warned:
                    warn(f"note: some inputs got small values; with large ones, {error}")
                self._has_warned = True
            return given

    def keep_values_small(self) -> bool:
        with self._lock:
            was_wide, self.wide = self.wide, False
        return was_wide

    def allows(self, data: bytes) -> bool:
        try:
            validate(self.description, data)
        except Invalid:
            return False
        return True

    def every_input(self, most: int, max_size: int) -> list[bytes]:
        """Returns all the inputs up to a size, or none if there are over `most`."""
        return enumeration.every_input(self.description, most, max_size) or []

    def smallest(self) -> Blob:
        with located(self._problem):
            return Blob.of(shapes.smallest(self.description))

    def shapes(self) -> list[Shape]:
        """Returns the named shapes that can differ, the likeliest to matter first."""
        with located(self._problem):
            return named_shapes.applicable(self.description)

    def largest(
        self, shape: Shape, share: float = 1.0, workers: Workers | None = None
    ) -> SizedInput:
        """Returns the largest input of a shape. Raises Refused, with the reason, if none is made.

        `share` scales its sizes down. With `workers`, the same input is made in another process.
        """
        with located(self._problem):
            try:
                if workers and (written := self.description.written):
                    made = workers.call(shapes.largest_in_worker, written, shape, share)
                else:
                    made = shapes.largest(self.description, shape, share)
            except shapes.NotMade as error:
                raise Refused(error.text) from None
        unit = made.size_name or "size"
        return SizedInput(Blob.of(made.data), made.size, unit, made.text, made.cut)

    def _sample(self, seed: int, size: int, wide: bool) -> Blob:
        with located(self._problem):
            try:
                return Blob.of(shapes.sample(self.description, seed, size, wide))
            except shapes.TooLarge as error:
                raise TooLargeToMake(error.text) from None
