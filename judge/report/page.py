"""Self-contained HTML pages. Jinja escapes every value."""

import secrets
from typing import Any

import jinja2
from markupsafe import Markup

from judge.names import safe, size_text
from judge.report import screen, submission


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("judge.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda v: safe(v) if isinstance(v, str) and not isinstance(v, Markup) else v,
    )
    environment.filters |= {"seconds": screen.seconds, "size": size_text, "score": submission.score}
    return environment.get_template(template).render(nonce=secrets.token_hex(8), **values)
