"""The commands that plasTeX lacks, or reads otherwise than a statement needs.

plasTeX's own versions of LaTeX's packages are not loaded, since several of them open files.
Whatever can be said in TeX itself is in `macros.sty`.
"""

import re
from pathlib import Path
from typing import Any

import plasTeX
from plasTeX import Command
from plasTeX.Base.LaTeX import Arrays, Definitions, Floats, Lists
from plasTeX.Base.TeX.Primitives import IfCommand
from plasTeX.Packages import article, ifthen
from plasTeX.Tokenizer import EscapeSequence, Token, Tokenizer

from judge.formats.statement.tex import hiding, listings, mathematics, xparse
from judge.formats.statement.tex.engine import Document, Endless, Reader

# The commands that show nothing, by their arguments in plasTeX's notation. `nox` is not expanded.
_IGNORED = {
    "": """noindent indent centering raggedright raggedleft protect long global leavevmode
        nopagebreak sloppy fussy frenchspacing nonfrenchspacing allowbreak nobreak unskip strut
        ignorespaces selectfont maketitle nextsample remainingsamples tightlist FloatBarrier null
        immediate endhead endfirsthead endfoot endlastfoot arraybackslash phantomsection endcomment
        endverbatim obeyspaces hrule appendix boldmath samepage - / @""",
    "[ a:nox ]": "pagebreak nolinebreak",
    "* [ a:nox ] b:nox": """problemname vspace pagecolor rowcolor cellcolor arrayrulecolor
        captionsetup hypersetup tikzset usetikzlibrary pgfplotsset geometry setlist noalign
        pagestyle thispagestyle pagenumbering fontfamily fontencoding fontseries fontshape index
        linespread selectlanguage enlargethispage needspace vphantom urlstyle sisetup hyphenation
        theoremstyle newlength author date title typeout message""",
    "[ a:nox ] b:nox c:nox": "setlength addtolength settowidth fontsize rule",
    "a:nox b:nox c:nox": "definecolor addcontentsline",
    "a:nox [ b:nox ] c:nox": "newcolumntype",
    "a:Args b:nox": "write",
    "a:nox [ b:nox ] [ c:nox ] d:nox": "sbox savebox",
    "a:Dimen": "kern",
    "a:Glue": "vskip",
}
# The commands that `convert` shows, by their arguments.
_SHOWN = {
    "* [ options:nox ] [ more:nox ] name": "includegraphics",
    "address:url self": "href",
    "address:url": "url",
    "self": "sout textsuperscript textsubscript uppercase graphicspath",
    "[ number:nox ] self": "footnote footnotetext",
    "* label:idref": "ref autoref cref Cref",
    "* size:nox": "hspace",
    "a:Glue": "hskip",
    "* [ options:nox ] self": "paragraph subparagraph",
    "[ a:nox ] [ b:nox ] self": "makebox framebox",
    "a:nox [ b:nox ] [ c:nox ] self": "raisebox",
    "[ options:nox ] note:nox": " ".join(hiding.NOTES),
    "": "obeylines",
}
_MOST_NESTED_FILES = 20
_PART = re.compile(r"\\documentclass\s*(?:\[[^\]]*\])?\s*\{(?:standalone|subfiles)\}")
_HEADINGS = ("section", "subsection", "subsubsection")
_TABLES = {"longtable": "[ a:nox ] columns:nox", "tabular": "[ a:nox ] columns:nox"}
_TABLES |= dict.fromkeys(("tabularx", "tabulary", "tabular*"), "a:nox [ b:nox ] columns:nox")
_CODE = ("verbatim", "verbatim*", "Verbatim", "BVerbatim", "lstlisting", "minted")
_DRAWINGS = ("tikzpicture", "picture", "pspicture", "forest", "tikzcd", "circuitikz", "asy")


class Raw(Command):
    """An environment whose text is not TeX."""

    macroMode: int
    text = ""

    def invoke(self, reader: Reader) -> list[Any]:
        context = self.ownerDocument.context
        is_within_another = self.macroMode != self.MODE_BEGIN  # as \comment, in a definition
        closer = f"\\end{{{context.currenvir if is_within_another else self.nodeName}}}"
        self.text = reader.read_verbatim(lambda text: text.endswith(closer)).removesuffix(closer)
        self.macroMode = self.MODE_NONE
        return [self, *Tokenizer(closer if is_within_another else "", context)]


class Code(Raw):
    options = ""  # those of a file; an environment has its own at the start of its text


class ListingSettings(plasTeX.IgnoreCommand):
    def invoke(self, reader: Reader) -> list[Any]:
        if listings.cuts(listings.parsed(reader.source(self.parse(reader)["options"] or []))):
            self.ownerDocument.cuts_listings = True
        return []


class Drawing(Raw):
    pass


class Comment(Raw):
    pass


class Solution(Comment):
    """A document class decides whether this is printed, so to be safe it is not."""


class Verb(Command):
    text = ""

    def invoke(self, reader: Reader) -> None:
        start = r"\*?+" if self.nodeName == "verb" else r"(?:\[.*?\]|(?!\[))"
        whole = re.compile(rf"(?s){start}(?:\{{(.*)\}}|([^{{])(.*)\2)")
        found = whole.fullmatch(reader.read_verbatim(whole.fullmatch))
        self.text = (found[1] or found[3] or "") if found else ""


class Example(Command):
    """A sample in one of Polygon's statements, which keeps its line breaks."""

    def invoke(self, reader: Reader) -> None:
        self.sides = [self._side(reader), self._side(reader)]

    def _side(self, reader: Reader) -> str:
        if self.nodeName == "exmpfile":
            return _fetched(self, _file_name(reader)) or ""

        def is_whole(text: str) -> bool:
            braces = re.sub(r"\\.", "", text) if text.endswith("}") else ""
            return 0 < braces.count("{") == braces.count("}")

        text = reader.read_verbatim(is_whole).partition("{")[2][:-1]
        text = re.sub(r"\\([#$%&_{} ])|%.*\n?", lambda found: found[1] or "", text)
        return text.replace("~", " ").strip("\n")


class Problem(Command):
    """Polygon's environment. Its arguments, the title and the limits, are shown from the spec."""

    def invoke(self, reader: Reader) -> list[Any]:
        for _ in range(5 if self.macroMode == self.MODE_BEGIN else 0):
            if getattr(reader.peek(), "catcode", None) == Token.CC_BGROUP:
                reader.readArgument()
        return []


class WholeDocument(Command):
    def invoke(self, reader: Reader) -> None:
        if self.macroMode == self.MODE_END:
            _stop(reader)


class Tutorial(Command):
    """Polygon's heading for the solution. It is left out, with all that follows it."""

    def invoke(self, reader: Reader) -> list[Any]:
        self.ownerDocument.fault("all that follows \\Tutorial is left out, as it may be secret")
        _stop(reader)
        return []


class Colour(plasTeX.IgnoreCommand):
    """Colours are dropped, which brings to light any text that was white on white."""

    args = "[ model:nox ] name:str"

    def invoke(self, reader: Reader) -> list[Any]:
        if self.parse(reader)["name"] == "white":
            self.ownerDocument.fault("white text is shown like any other")
        return []


class Input(Command):
    def invoke(self, reader: Reader) -> list[Any]:
        if len(reader.inputs) > _MOST_NESTED_FILES:
            raise Endless
        text = _fetched(self, _file_name(reader), ".tex") or ""
        if _PART.search(text):  # its own `document` does not start or end the statement
            text = text.partition("\\end{document}")[0].replace("\\begin{document}", "")
        reader.input(text)
        return []


class CodeFile(Code):
    def invoke(self, reader: Reader) -> list[Any]:
        self.options = reader.source(reader.readArgument("[]") or [])
        if unread := listings.unread(listings.parsed(self.options)):
            self.ownerDocument.fault(f"the option {unread[0]} of \\{self.nodeName} is not read")
        self.text = "\n" + (_fetched(self, _file_name(reader)) or "")
        return [self]


class IfFileExists(Command):
    def invoke(self, reader: Reader) -> Any:
        exists = self.ownerDocument.fetch(_file_name(reader)) is not None
        present, absent = reader.readArgument(), reader.readArgument()
        return (present if exists else absent) or []


class SetBox(Command):
    """Text that is put in a box is not printed."""

    def invoke(self, reader: Reader) -> None:
        for token in reader.itertokens():
            if token.macroName in ("hbox", "vbox", "vtop", "box", "copy"):
                break

    def digest(self, tokens: Any) -> None:
        for group in tokens:
            if group.nodeName == "bgroup":
                group.digest(tokens)
                break


class Loop(Command):
    r"""plasTeX does no arithmetic, so it cannot tell how often a \loop runs."""

    def invoke(self, reader: Reader) -> None:
        depth = 1
        for token in reader.itertokens():
            depth += (token.macroName == "loop") - (token.macroName == "repeat")
            if not depth:
                break


class Constant(plasTeX.NewCommand):
    r"""Kattis's \constant{name}, whose text is in problem.yaml."""

    def invoke(self, reader: Reader) -> list[Any]:
        name, document = reader.source(reader.readArgument() or []).strip(), self.ownerDocument
        if (text := document.constants.get("{{" + name + "}}")) is None:
            document.fault(f"\\constant{{{name}}} is not among the package's `constants`")
            text = "??"
        return list(Tokenizer(text, document.context))


class Unless(Command):
    def invoke(self, reader: Reader) -> list[Any]:
        reader.is_negated = True
        return []


class SkipToFi(Command):
    def invoke(self, reader: Reader) -> list[Any]:
        while reader.skip_branch() != "fi":
            pass
        return []


class IfSame(IfCommand):
    r"""\ifx compares what two commands mean. plasTeX's own would expand them."""

    def invoke(self, reader: Reader) -> list[Any]:
        reader.processIfContent(self._meaning(reader) == self._meaning(reader))
        return []

    def _meaning(self, reader: Reader) -> object:
        tokens = reader.readArgument() or []
        if len(tokens) != 1 or tokens[0].catcode != Token.CC_ESCAPE:
            return reader.source(tokens)
        found = self.ownerDocument.context.meaning(tokens[0].macroName)
        if found and issubclass(found, (plasTeX.NewCommand, plasTeX.Definition)):
            return reader.source(found.definition or [])
        return None if found is self.ownerDocument.context.meaning("relax") else found


class IfDefined(IfCommand):
    def invoke(self, reader: Reader) -> list[Any]:
        name = reader.readArgument(type="Tok").macroName
        reader.processIfContent(bool(self.ownerDocument.context.meaning(name)))
        return []


class ProvideCommand(Definitions.newcommand):
    def invoke(self, reader: Reader) -> None:
        given, context = self.parse(reader), self.ownerDocument.context
        if not context.meaning(given["name"]):
            context.newcommand(given["name"], given["nargs"], given["definition"], opt=given["opt"])


class ExcludeComment(Command):
    def invoke(self, reader: Reader) -> list[Any]:
        _add(self.ownerDocument, Comment, reader.readArgument(type=str))
        return []


class NewEnviron(Command):
    r"""Defines an environment that gets its text as \BODY. One that never uses it is a comment."""

    args = "name:str [ count:nox ] [ default:nox ] definition:nox"

    def invoke(self, reader: Reader) -> list[Any]:
        given, document = self.parse(reader), self.ownerDocument
        before, body, after = reader.source(given["definition"]).partition("\\BODY ")
        if body and "\\if" not in before:
            count = int(reader.source(given["count"] or []) or 0)
            document.context.newenvironment(given["name"], count, before, after)
        else:
            _add(document, Solution if body else Comment, given["name"])
        return []


class Space(Command):
    r"""\xspace is a space, unless punctuation follows."""

    def invoke(self, reader: Reader) -> list[Any]:
        following = reader.peek()
        return [] if following is None or following in ".,:;!?')-/}" else reader.textTokens(" ")


class LineBreak(Command):
    macroName = "\\"
    args = "* [ space:nox ]"


class Box(Command):
    """Within a box, a line break does not end a table's row."""

    line_break = LineBreak  # plasTeX takes a class's attribute for a local command


class Minipage(plasTeX.Environment):
    args = "[ a:nox ] [ b:nox ] [ c:nox ] width:nox"
    line_break = LineBreak


class Subfigure(Minipage):
    """One package makes this a command, with a caption, and another makes it an environment."""

    class caption(Command):
        args = "* [ short:nox ] self"

    def invoke(self, reader: Reader) -> Any:
        is_command = self.macroMode == self.MODE_NONE
        return [EscapeSequence("subfloat")] if is_command else super().invoke(reader)


def define(document: Document) -> None:
    article.ProcessOptions({}, document)
    document.context.importMacros(vars(ifthen))
    xparse.define(document)
    for base, table in ((plasTeX.IgnoreCommand, _IGNORED), (Command, _SHOWN)):
        for arguments, names in table.items():
            _add(document, base, *names.split(), args=arguments)
    for name in _HEADINGS:
        _add(document, Command, name, args="* [ short:nox ] self", counter=name)
    for name, arguments in _TABLES.items():
        _add(document, Arrays.Array, name, args=arguments)
    _add(document, Lists.List, "itemize", "enumerate", "description", args="[ options:nox ]")
    _add(document, Floats.figure, "wrapfigure", args="[ a:nox ] b:nox [ c:nox ] d:nox")
    _add(document, Floats.table, "wraptable", args="[ a:nox ] b:nox [ c:nox ] d:nox")
    for floating in (Floats.figure, Floats.table):
        floating.caption.args = "* [ short:nox ] self"  # plasTeX lacks the star
    _add(document, LineBreak, "\\")
    _add(document, Box, "shortstack", args="[ place:nox ] self")
    _add(document, Box, "parbox", args=f"{Minipage.args} self")
    _add(document, Minipage, "minipage")
    _add(document, Subfigure, "subfigure")
    _add(document, Code, *_CODE)
    _add(document, CodeFile, "verbatiminput", "VerbatimInput", "lstinputlisting")
    _add(document, ListingSettings, "lstset", "fvset", args="options:nox")
    _add(document, ListingSettings, "lstdefinestyle", args="name:nox options:nox")
    _add(document, Verb, "verb", "lstinline")
    _add(document, Drawing, *_DRAWINGS)
    _add(document, Comment, hiding.COMMENT, "lrbox", "filecontents", "filecontents*")
    _add(document, Solution, *hiding.SOLUTIONS)
    _add(document, ExcludeComment, *hiding.EXCLUDERS)
    _add(document, NewEnviron, *hiding.DEFINERS)
    _add(document, Example, "exmp", "exmpfile")
    _add(document, Problem, "problem")
    _add(document, WholeDocument, "document")
    _add(document, Tutorial, hiding.TUTORIAL)
    _add(document, Colour, "color")
    _add(document, Input, "input", "include", "subfile")
    _add(document, IfFileExists, "IfFileExists")
    _add(document, SetBox, "setbox")
    _add(document, Loop, "loop")
    _add(document, Constant, "constant")
    _add(document, Unless, "unless")
    _add(document, SkipToFi, "else", "or")
    _add(document, plasTeX.IgnoreCommand, "fi")
    _add(document, IfSame, "ifx")
    _add(document, IfDefined, "ifdefined")
    _add(document, ProvideCommand, "providecommand")
    _add(document, Space, "xspace")
    _add(document, Command, "iff")
    _add(document, mathematics.Dollar, "active::$")
    _add(document, mathematics.Bracket, "(", "[")
    displays = [name + star for name in mathematics.ENVIRONMENTS for star in ("", "*")]
    _add(document, mathematics.Environment, "math", "displaymath", *displays)
    _add(document, mathematics.Argument, "ensuremath")
    document.read(Path(__file__).with_name("macros.sty").read_text("utf-8"))


def _add(document: Document, base: type, *names: str, **attributes: str) -> None:
    for name in names:
        document.context.addGlobal(name, type(name, (base,), {"macroName": name, **attributes}))


def _stop(reader: Reader) -> None:
    while reader.inputs:
        reader.endInput()


def _file_name(reader: Reader) -> str:
    """Reads a name in braces, or up to the next space."""
    is_braced = getattr(reader.peek(), "catcode", None) == Token.CC_BGROUP
    name = reader.readArgument(expanded=True, type=None if is_braced else "any")
    return str(name.textContent).strip()


def _fetched(command: Command, name: str, extension: str = "") -> str | None:
    document = command.ownerDocument
    for candidate in dict.fromkeys((name.removesuffix(extension) + extension, name)):
        text: str | None = document.fetch(candidate)
        if text is not None:
            return text
    document.fault(f"the file {name} is left out: it is not in the statement's folder")
    return None
