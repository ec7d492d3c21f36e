"""Notices an answer that was pasted from a terminal, with its prompts.

Under `prompts: ignore` such an answer fails every solution that asks in other words, and every
Python solution, whose input() then prints nothing.
"""

import re

from judge.model import Problem
from judge.names import clipped
from judge.sandbox.blob import Blob
from judge.text import decode_output

_SEARCHED = 4096  # bytes
_REQUEST = r"\b(?:please|enter|input|type|give|insert|introduce|provide|choose|select|guess)\b"
_QUESTION = r"(?:what|how|which|who|where|when)\b"
_PROMPT = (
    rf"(?im)^[ \t]*(?:{_REQUEST}[^\n:?>]*[:?>]|(?:please|enter) .*|{_QUESTION}[^\n?]*\?"
    rf"|[^\W\d][^\n?]*\?(?=[ \t]*\w))"
)


def on_answer(problem: Problem, given: Blob, answer: Blob) -> str:
    """Returns a note to follow the answer file's name, or "" if it seems to hold no prompt."""
    if not problem.ignore_prompts:
        return ""
    asked, text = (decode_output(blob.read(0, _SEARCHED)) for blob in (given, answer))
    for found in re.finditer(_PROMPT, text):
        if (prompt := found[0].strip()) not in asked:  # an answer may well repeat its input
            return (
                f"seems to hold a prompt, '{clipped(prompt, 60)}', which every solution would "
                "have to print; under `prompts: ignore`, write answers without prompts"
            )
    return ""
