"""Notes on tolerances so wide that they are likely to be typos."""

from collections.abc import Iterator

from judge.files import figures
from judge.files.document import Value

_WIDE_ABSOLUTE = 1000


def note_if_wide(name: str, text: str, place: Value) -> Iterator[str]:
    """Yields a note if this key or flag accepts almost any number, as 1e6 typed for 1e-6 does.

    An absolute tolerance such as 2 may be meant, so one without an exponent must be much wider.
    """
    bound = figures.number(text)
    has_exponent = any(mark in text.lower() for mark in "e^*")
    least = _WIDE_ABSOLUTE if "absolute" in name and not has_exponent else 1
    if bound >= least:
        meant = f"{1 / bound:.0e}".replace("e-0", "e-") if bound >= 10 else "1e-6"
        yield str(place.error(f"{name} {text} lets far-off numbers pass; did you mean {meant}?"))
