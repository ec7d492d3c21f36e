"""Tolerances so wide that they look like a slip of the pen."""

from collections.abc import Iterator

from judge.files.document import Value

_WIDE_ABSOLUTE = 1000


def doubts(name: str, text: str, place: Value) -> Iterator[str]:
    """A note if the tolerance of this key or flag checks next to nothing, as 1e6 for 1e-6 does."""
    bound = float(text)
    least = _WIDE_ABSOLUTE if "absolute" in name and "e" not in text.lower() else 1
    if bound >= least:
        meant = f"{1 / bound:.0e}".replace("e-0", "e-") if bound >= 10 else "1e-6"
        yield str(place.error(f"{name} {text} lets far-off numbers pass; did you mean {meant}?"))
