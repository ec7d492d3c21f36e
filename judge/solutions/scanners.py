"""The former way to a language's quirks, for the one caller that still takes it."""

from judge.languages.quirks import of

__all__ = ["of"]
