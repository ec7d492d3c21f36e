"""Turns a formula in TeX into MathML, or into a line of text."""

import functools
import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from judge.formats.statement.tree import without_tex_comments
from judge.names import clipped

_ACTIVE = ("href", "style", "class", "id", "src")
_GROUP = r"\{((?:\\.|[^\\{}]|\{(?:\\.|[^\\{}]|\{[^{}]*\})*\})*)\}"  # an argument, with braces in it
_TEXT = re.compile(rf"\\(text(?:rm|it|bf|tt|sf|normal|up|sc|sl)?|mbox|hbox|emph)\s*{_GROUP}")
_FONTS = {"textit": "textit", "emph": "textit", "textbf": "textbf", "texttt": "texttt"}
_COLUMNS = {"eqnarray": "rcl", "gather": "c", "gathered": "c", "multline": "c", "equation": "c"}
_COLUMNS |= dict.fromkeys(("align", "aligned", "alignat", "flalign", "split"), "rlrlrlrl")
_ENVIRONMENTS = {"array", "cases", "smallmatrix", *(f"{kind}matrix" for kind in ("", *"pbBvV"))}
# What the converter lacks or misreads, in words that it knows.
_SPELLINGS = (
    (r"\\\\\*?\[[-\d. ]+[a-z]{2}\]", r"\\\\"),
    (r"\\(?:nonumber|notag|allowbreak|protect|relax)\b|\\label\s*\{[^{}]*\}", " "),
    (rf"\\[hv]?phantom\s*{_GROUP}", "~"),  # its text is not seen, so it is not sent
    (rf"\\tag\*?\s*{_GROUP}", r"\\qquad(\1)"),
    (r"\\(?:ensuremath|lefteqn)\b", ""),
    (r"(?<=\d)\{,\}(?=\d)", r"\\text{,}"),
    (r"\\not\s*=", r"\\neq "),
    (r"\\not\s*\\(le|ge)q?(?![A-Za-z])", r"\\n\1q "),
    (r"\\\\\s*(?=\\end\b|$)", ""),
)
_IN_TEXT = {"textbackslash": "\\", "ldots": "…", "dots": "…", "textasciitilde": "~"}
_IN_TEXT |= {"textasciicircum": "^", "textunderscore": "_", "quad": " ", ",": " ", ";": " "}
_SHIELD = 0xF0000  # a character of text is moved this far up, where the converter leaves it alone
_SPACED = set("=<>≤≥≰≱≠⩽⩾≈≡∈∉⊆⊂→←⇒⇔⟺⟹×·⋅⊕∧∨∪∩")
_TYPED = {",": ", ", "−": "-"}
_ACCENTS = {"¯": "\u0304", "―": "\u0305", "^": "\u0302", "~": "\u0303", "→": "\u20d7"}
_ROWS = ("math", "mrow", "mstyle", "msqrt", "mtd")  # their children stand side by side
_OPEN_ENDED = ("msub", "msup", "msubsup", "msqrt", "mroot")  # as text, nothing marks their end
_PARTS = {"mfrac": 2, "msub": 2, "msup": 2, "mroot": 2}


class _Unreadable(ValueError):
    pass


@functools.lru_cache(4096)
def as_mathml(tex: str, is_display: bool) -> str:
    """A formula that cannot be converted is shown as its source.

    ElementTree writes the result, since the converter's own serialiser would let markup through, as
    in \\text{<b>}.
    """
    try:
        root = _converted(tex)
    except _Unreadable:
        return f"<code>{html.escape(_respelled(tex))}</code>"
    root.set("display", "block" if is_display else "inline")
    return tostring(root, "unicode", short_empty_elements=False)


def as_text(tex: str) -> str:
    try:
        return re.sub(" +", " ", _linear(_converted(tex)).replace("\xa0", " ")).strip()
    except _Unreadable:
        return _respelled(tex)


def fault(tex: str) -> str:
    """Says what is wrong with a formula, or gives ""."""
    try:
        texts = [element.text or "" for element in _converted(tex).iter()]
        unknown = [name for text in texts for name in re.findall(r"\\[A-Za-z]+", text)]
        unknown = [name for name in unknown if name in tex]
        unknown += [
            f"the environment {name}"
            for name in re.findall(r"\\begin\s*\{(\w+)", tex)
            if name not in _ENVIRONMENTS and name not in _COLUMNS
        ]
        reason = f"has {unknown[0]}, which is not known" if unknown else ""
    except _Unreadable:
        reason = "cannot be read, so it is shown as it was typed"
    return reason and f"the formula ${clipped(' '.join(tex.split()), 60)}$ {reason}"


def _converted(tex: str) -> Element:
    braces = re.sub(r"(?s)\\.", "", tex)
    if braces.count("{") != braces.count("}"):  # the converter would drop a part without a word
        raise _Unreadable
    try:
        root: Element = convert_to_element(_as_arrays(_TEXT.sub(_text, _respelled(tex))) or "{}")
    except Exception:  # it has no one class for what it cannot read
        raise _Unreadable from None
    for element in root.iter():
        if len(element) < _PARTS.get(element.tag, 0):
            raise _Unreadable
        element.text = element.text and "".join(map(_unshielded, html.unescape(element.text)))
        element.attrib = {key: value for key, value in element.items() if key not in _ACTIVE}
    return root


def _respelled(tex: str) -> str:
    tex = without_tex_comments(tex)
    for pattern, replacement in _SPELLINGS:
        tex = re.sub(pattern, replacement, tex)
    return tex.strip()


def _as_arrays(tex: str) -> str:
    """Rewrites each environment that aligns rows as an array, and so a bare list of rows too."""

    def array(found: re.Match[str]) -> str:
        return f"\\{found[1]}{{array}}" + f"{{{_COLUMNS[found[2]]}}}" * (found[1] == "begin")

    tex = re.sub(r"(?<=\\begin\{alignat)\*?\}\{\d+", "", tex)
    tex = re.sub(rf"\\(begin|end)\s*\{{({'|'.join(_COLUMNS)})\*?\}}", array, tex)
    has_bare_rows = "\\\\" in tex and not re.search(r"\\begin|\\substack", tex)
    return f"\\begin{{array}}{{c}}{tex}\\end{{array}}" if has_bare_rows else tex


def _text(found: re.Match[str]) -> str:
    r"""Rewrites a \text{...}. The converter reads no command, brace or formula within one."""
    font = _FONTS.get(found[1], "text")
    pieces = []
    for number, piece in enumerate(re.split(rf"(?<!\\)\$(.*?)\$|({_TEXT.pattern})", found[2])):
        if piece and number % 5 == 0:
            piece = re.sub(r"\\([A-Za-z]+) ?|\\(.)|[{}~]|``|''", _character, piece)
            shielded = "".join(chr(_SHIELD + ord(c)) if c in "\\{}$%&" else c for c in piece)
            pieces.append(f"\\{font}{{{shielded}}}" if piece else "")
        elif piece and number % 5 < 3:  # a formula, or text in another font
            pieces.append(_TEXT.sub(_text, piece))
    return f"{{{' '.join(pieces)}}}"


def _character(found: re.Match[str]) -> str:
    if name := found[1] or found[2]:
        return _IN_TEXT.get(name, found[2] or found[0])
    return {"~": " ", "``": "“", "''": "”"}.get(found[0], "")


def _unshielded(character: str) -> str:
    return chr(ord(character) - _SHIELD) if 0 <= ord(character) - _SHIELD < 128 else character


def _linear(element: Element) -> str:
    """Writes MathML as people type mathematics in plain text: a_(i+1) ≤ 10^5."""
    parts, text = [_linear(child) for child in element], element.text or ""
    for index, child in enumerate(element[:-1] if element.tag in _ROWS else ()):
        if child.tag in _OPEN_ENDED and parts[index + 1][:1].isalnum():
            parts[index] += " "  # or 2^{n}k would read as 2^{nk}
    first, second, third = [*map(_bracketed, parts), "", "", ""][:3]
    match element.tag:
        case "msub" | "munder":
            return f"{parts[0].strip()}_{second}" + " " * _is_operator(element)
        case "msup" if second in ("′", "″", "‴", "∘"):
            return parts[0] + second.replace("∘", "°")
        case "mover" if second in _ACCENTS:
            return "".join(letter + _ACCENTS[second] for letter in parts[0])
        case "msup" | "mover":
            return f"{parts[0].strip()}^{second}" if parts else ""
        case "msubsup" | "munderover":
            return f"{parts[0].strip()}_{second}^{third}" + " " * _is_operator(element)
        case "mfrac" if element.get("linethickness") == "0":
            return f"{first} choose {second}"
        case "mfrac" if len(second) > 1 and second.isalpha():
            return f"({first}/({second}))"
        case "mfrac":
            return f"({first}/{second})"
        case "msqrt":
            return f"√{_bracketed(''.join(parts))}"
        case "mroot":
            return f"{first}^(1/{second})"
        case "mtable":
            return "; ".join(part.strip() for part in parts)
        case "mtr":
            return " ".join(parts)
        case "mspace":
            return " "
    if text in _SPACED or (element.tag in ("mi", "mo") and len(text) > 1 and text.isalpha()):
        return f" {text} "
    return (_TYPED.get(text, text) if element.tag == "mo" else text) + "".join(parts)


def _is_operator(element: Element) -> bool:
    return len(element) > 0 and element[0].tag == "mo"


def _bracketed(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[\d.]+|[^\W\d_]+|.?", text) else f"({text})"
