"""Self-contained HTML pages. Jinja escapes every value."""

import functools
import secrets
from typing import Any

import jinja2
from markupsafe import Markup

from judge.model import Verdict
from judge.names import safe, score_text, size_text
from judge.report import failure, findings, grades, material, record, screen, submission

MEANINGS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.RE: "run-time error",
    Verdict.CE: "does not compile",
    Verdict.JE: "judging failed, through no fault of the solution",
}


def render(template: str, **values: Any) -> str:
    return (
        templates("judge.report")
        .get_template(template)
        .render(nonce=secrets.token_hex(8), **values)
    )


@functools.cache
def templates(package: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda v: safe(v) if isinstance(v, str) and not isinstance(v, Markup) else v,
    )
    environment.filters |= {"seconds": screen.seconds, "size": size_text, "score": submission.score}
    environment.filters |= {"meaning": MEANINGS.get, "figure": score_text}
    environment.filters |= {"hint_title": failure.hint_title, "group_score": submission.group_score}
    environment.globals |= {"record": record, "grades": grades, "findings": findings}
    environment.globals |= {"dialogue_key": material.DIALOGUE_KEY}
    return environment
