"""Tells a form that is sent twice, as by a second tap on a slow connection, from a new one.

Each showing of a form has a token. A submission or a clarification is stored with a fingerprint of
that token and of what was sent, and one whose fingerprint is stored already is not stored again. So
a repeat is known however late it comes, and the same text from a new showing is not taken for one.
"""

import hashlib


def fingerprint(token: str, *sent: object) -> str | None:
    """A request with no token, such as one to the API, has none, and is never a repeat."""
    return hashlib.sha256(ascii((token, sent)).encode()).hexdigest() if token else None
