"""Writes a statement as plain text, or as Markdown."""

import re
import textwrap
from collections.abc import Sequence

from judge.formats.statement.tree import Node, Part, Statement, item_number

_WIDTH = 80
_MARKS = {"em": "*", "strong": "**", "s": "~~"}


def plain(statement: Statement) -> str:
    return _Plain().blocks(statement.body.nodes)


def for_terminal(statement: Statement) -> str:
    """Gives Markdown for a viewer that knows no mathematics, so each formula is text."""
    return _Markdown().blocks(statement.body.nodes)


def as_typed(statement: Statement) -> str:
    """Gives the text as a person would type it in Markdown, with its formulas in TeX."""
    return _Typed().blocks(statement.body.nodes)


class _Plain:
    def blocks(self, nodes: Sequence[Node]) -> str:
        return "\n\n".join(map(self.block, nodes))

    def block(self, node: Node) -> str:
        match node.kind:
            case "p":
                return self.paragraph(self.line(node.children))
            case "ul" | "ol":
                items = (self.item(node, *pair) for pair in enumerate(node.nodes))
                return "\n\n".join(items)
            case "blockquote":
                return textwrap.indent(self.blocks(node.nodes), "> ", lambda _: True)
            case "example":
                return self.blocks(node.nodes)
            case "table":
                return self.table(node)
            case "pre":
                return self.verbatim(node.text.rstrip("\n"))
            case "hr":
                return "---"
        return self.heading(self.line(node.children), int(node.kind[1]))

    def item(self, whole: Node, index: int, item: Node) -> str:
        mark = f"{item_number(whole.attributes, index)}. " if whole.kind == "ol" else "- "
        return mark + textwrap.indent(self.blocks(item.nodes), " " * len(mark)).lstrip(" ")

    def table(self, node: Node) -> str:
        rows: list[list[str]] = []
        for row in node.nodes:
            rows.append([])
            for cell in row.nodes:
                rows[-1].append(" ".join(self.line(cell.children).split()))
                rows[-1] += [""] * (int(cell.attributes.get("colspan", 1)) - 1)
        width = max(map(len, rows), default=0)
        rows.insert(1, ["---"] * width)
        return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)

    def line(self, parts: Sequence[Part]) -> str:
        texts = (self.text(part) if isinstance(part, str) else self.span(part) for part in parts)
        return "".join(texts)

    def span(self, node: Node) -> str:
        inner = self.line(node.children)
        match node.kind:
            case "formula":
                return self.formula(node.text)
            case "display":
                return f"\n{self.formula(node.text)}\n"
            case "picture":
                return self.text(f"[picture: {node.text or node.attributes['name']}]")
            case "a" if node.text != node.attributes["href"]:
                return f"{inner} ({self.text(node.attributes['href'])})"
            case "sub" | "sup":
                return self.text("_" if node.kind == "sub" else "^") + inner
            case "s":
                return f"~~{inner}~~"
            case "br":
                return "\n"
            case "p" | "li" | "td" | "th" | "pre":  # within a table's cell
                return f"{inner} "
        return inner

    def paragraph(self, text: str) -> str:
        lines = (re.sub(" +", " ", line).strip(" ") for line in text.split("\n"))
        return self.joined([line for line in lines if line])

    def joined(self, lines: list[str]) -> str:
        wrapper = textwrap.TextWrapper(_WIDTH, break_long_words=False, break_on_hyphens=False)
        return "\n".join(map(wrapper.fill, lines))

    def heading(self, text: str, level: int) -> str:
        return text.strip()

    def verbatim(self, text: str) -> str:
        return textwrap.indent(text, "    ")

    def formula(self, tex: str) -> str:
        from judge.formats.statement import formulas

        return self.text(formulas.as_text(tex))

    def text(self, text: str) -> str:
        return text


class _Markdown(_Plain):
    def span(self, node: Node) -> str:
        if node.kind == "code" and node.text.strip():
            text = _Plain().line(node.children)
            ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
            return f"{ticks} {text} {ticks}"
        mark = _MARKS.get(node.kind, "")
        return mark + self.line(node.children) + mark if mark else super().span(node)

    def joined(self, lines: list[str]) -> str:
        return "\\\n".join(lines)

    def heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {text}"

    def text(self, text: str) -> str:
        return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


class _Typed(_Plain):
    def block(self, node: Node) -> str:
        return "" if node.kind == "example" else super().block(node)

    def item(self, whole: Node, index: int, item: Node) -> str:
        return f"- {self.blocks(item.nodes)}"

    def span(self, node: Node) -> str:
        match node.kind:
            case "code":
                return f"`{self.line(node.children)}`"
            case "picture" | "s":
                return " "
        return super().span(node)

    def joined(self, lines: list[str]) -> str:
        return re.sub('[“"‘](`[^`]*`)[”"’]', r"\1", "\n".join(lines))  # the font quotes it already

    def heading(self, text: str, level: int) -> str:
        return f"# {text}"

    def verbatim(self, text: str) -> str:
        return f"```\n{text}\n```"

    def formula(self, tex: str) -> str:
        return "$" + re.sub(r"\\(?:begin|end)\{[^{}]*\}|\\\\|(?<!\\)[~&]", " ", tex) + "$"

    def text(self, text: str) -> str:
        return text.replace("$", r"\$").replace("“", '"').replace("”", '"').replace("’", "'")
