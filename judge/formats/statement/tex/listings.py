"""The options by which a listing shows only some lines of its code. The rest may be a solution."""

import re

_CUTTING = ("firstline", "lastline", "linerange", "print")
_OPTION = r"(?:\{(?:\{[^{}]*\}|[^{}])*\}|[^,])+"


def parsed(options: str) -> dict[str, str]:
    """Reads a list such as `language=C, linerange={1-2,5-6}`."""
    uncommented = re.sub(r"(?<!\\)%.*", "", options)
    pairs = (option.partition("=") for option in re.findall(_OPTION, uncommented))
    return {key.strip(): re.sub(r"[\s{}]", "", value) for key, _, value in pairs if key.strip()}


def cuts(options: dict[str, str]) -> bool:
    return any(key in _CUTTING for key in options)


def unread(options: dict[str, str]) -> list[str]:
    return [key for key in options if key not in _CUTTING]


def chosen_lines(code: str, options: dict[str, str]) -> str | None:
    """Gives None unless the lines are chosen by plain numbers, and in only one way."""
    first, last = options.get("firstline", ""), options.get("lastline", "")
    if options.get("print") == "false" or ("linerange" in options and (first or last)):
        return None
    lines, chosen = code.split("\n"), []
    for span in filter(None, (options.get("linerange") or f"{first}-{last}").split(",")):
        if not (found := re.fullmatch(r"([0-9]{0,9})(?:-([0-9]{0,9}))?", span)):
            return None
        start, end = found.groups(default=found[1])  # a lone number is one line
        chosen += lines[max(int(start or 1) - 1, 0) : int(end or len(lines))]
    return "\n".join(chosen)
