"""Checks and repairs balanced words. `pairs` has each opening letter and then its closing one."""

from __future__ import annotations

_KNOWN = ("()", "[]", "{}", "<>")


def pairs_among(letters: str) -> str:
    """Returns the usual brackets among some letters or, failing that, a word's only two letters."""
    if pairs := "".join(pair for pair in _KNOWN if set(pair) <= set(letters)):
        return pairs
    if len(letters) != 2:
        raise ValueError("a balanced word needs (), [], {} or <> among its letters, or two letters")
    return letters


def _closers(pairs: str) -> dict[str, str]:
    return {pairs[place]: pairs[place + 1] for place in range(0, len(pairs), 2)}


def fault(word: str, pairs: str) -> str:
    """Says why a word is not balanced. Returns "" if it is."""
    closers, awaited = _closers(pairs), []
    for place, letter in enumerate(word, 1):
        if letter in closers:
            awaited.append((closers[letter], place))
        elif letter in pairs and (not awaited or awaited.pop()[0] != letter):
            return f"its letter {place:,} has no partner"
    return f"its letter {awaited[-1][1]:,} is never closed" if awaited else ""


def balanced(word: str, pairs: str, letters: str) -> str:
    """Returns a balanced word of the same length, which is the word itself if that is balanced.

    It goes through the word with a stack, and changes a letter only where it must. A closing
    bracket becomes the kind that is awaited, or opens if none is. Once the letters left are just
    enough to close the stack, they all do. Where there is room for one letter but not for a pair,
    it is another of `letters`; if there is no other, a word of odd length stays unbalanced.
    """
    closers, spare = _closers(pairs), [letter for letter in letters if letter not in pairs]
    awaited: list[str] = []
    found = []
    for place, letter in enumerate(word):
        room = len(word) - place - len(awaited)
        if not room or (awaited and letter in pairs and letter not in closers):
            letter = awaited.pop()
        elif letter in pairs and room > 1:
            letter = pairs[pairs.index(letter) // 2 * 2]
            awaited.append(closers[letter])
        elif letter in pairs and spare:
            letter = spare[0]
        found.append(letter)
    return "".join(found)
