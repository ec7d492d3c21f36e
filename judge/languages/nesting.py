"""Names that nest with braces, as Outer$Inner or outer/inner."""

_LONGEST = 255  # such a name becomes a file's, so no compiler takes a longer one


class Nesting:
    """The braces that are open at one place in a source, and the name that they give to it."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        self._names: list[str] = []

    @property
    def is_top(self) -> bool:
        return not self._names

    @property
    def name(self) -> str:
        return self._names[-1] if self._names else ""

    def inner(self, name: str) -> str:
        """The full name of what is declared here.

        One that is already too long stops growing, or deep nesting would take quadratic memory.
        """
        if not name or len(self.name) > _LONGEST:
            return self.name
        return (f"{self.name}{self._separator}{name}" if self.name else name)[: _LONGEST + 1]

    def open(self, name: str) -> None:
        """A brace opens. `name` is "" if it belongs to no class or module."""
        self._names.append(self.inner(name))

    def close(self) -> None:
        del self._names[-1:]
