"""Progress, as calls that any display can draw."""


class Progress:
    """Hears what the judge is doing, from any thread. This one does nothing with it."""

    def stage(self, text: str, total: int | None = None) -> None:
        """A new piece of work begins, of `total` steps if that is known."""

    def advance(self, text: str = "") -> None:
        """One step is done."""


SILENT = Progress()
