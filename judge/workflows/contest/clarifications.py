"""The rules for a team's question and the jury's message."""

import re
import textwrap

from judge.errors import UsageError
from judge.model.contest import Clarification
from judge.text import fold_login
from judge.workflows.contest.view import View

MAX_LENGTH = 4000


def composed(view: View, draft: Clarification, quotes: bool) -> Clarification:
    """Returns the message as it is to be stored. Raises UsageError if the viewer may not send it.

    With `quotes`, the question that the jury answers stands above the answer, as part of its text.
    So pages, the API and the feed show the same, and need no rule of their own to hide who asked.
    """
    if not 0 < len(text := draft.text.strip()) <= MAX_LENGTH:
        raise UsageError(f"write a text of up to {MAX_LENGTH:,} characters")
    if draft.problem not in (None, *view.problems):
        raise UsageError(f"there is no problem {draft.problem}")
    answered = next((one for one in view.clarifications if one.id == draft.reply_to), None)
    if draft.reply_to is not None and not answered:
        raise UsageError(f"there is no clarification {draft.reply_to}")
    if draft.recipient is not None and not (view.viewer.admin and view.is_team(draft.recipient)):
        raise UsageError(f"you cannot write to {draft.recipient}")
    if quotes:
        text = f"{_quotation(view, answered)}\n\n{text}"
    return draft._replace(text=text, sender=None if view.viewer.admin else view.viewer.id)


def _quotation(view: View, question: Clarification | None) -> str:
    """A question that is signed is refused, since cutting the name out could change its sense."""
    if not (view.viewer.admin and question and question.sender):
        raise UsageError("only the jury's answer to a team's question can quote it")
    name = view.name(question.sender)
    if re.search(rf"(?<!\w){re.escape(fold_login(name))}(?!\w)", fold_login(question.text)):
        advice = "copy what the others need into your answer, and send that to everyone"
        raise UsageError(f"the question holds its asker's name, {name}; {advice}")
    return textwrap.indent(question.text, "> ", lambda _: True)
