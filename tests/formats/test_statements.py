import pytest

from judge.formats import load
from judge.formats import statement as statements
from judge.formats.statement import formulas, tex, to_html, to_tex, to_text
from judge.web import statement

TEX = r"""\problemname{Two Towers}
\illustration{0.3}{photo}{By me}
See Figure~\ref{fig:a}, where $n_i \le 10^5$ and $\href{javascript:x}{y} \text{<b>}$.
\begin{figure}\includegraphics[width=3cm]{plan.pdf}\caption{A plan}\label{fig:a}\end{figure}
\includegraphics{../data/secret/1.png} $\left($
"""


def test_a_packages_tex_becomes_a_page(ws):
    files = {"problem.en.tex": TEX, "photo.jpg": "", "plan.pdf": "", "spoiler.png": ""}
    ws.files(files, "p/problem_statement")
    ws.files(
        {
            "problem.yaml": "",
            "data/secret/1.in": "",
            "data/secret/1.ans": "",
            "data/secret/1.png": "",
        },
        "p",
    )
    problem = load.load(ws.path / "p")
    html, served = statement.of(problem)
    assert (problem.title, set(served)) == ("Two Towers", {"photo.jpg", "plan.pdf"})
    for part in (
        '<img src="/problems/p/files/photo.jpg"',
        "Figure\xa01,",
        "Figure 1: A plan",
        "<msub>",
        "&lt;b&gt;",
    ):
        assert part in html
    assert not any(part in html for part in ("<b>", 'href="javascript'))


def read(tmp_path, text, name="s.tex"):
    (tmp_path / name).write_text(text)
    return statements.read(tmp_path / name)


def words(found):
    return " ".join(to_text.plain(found).split())


def page(found):
    return str(to_html.render(found, lambda name, _: name).html)


NOTES = r"""\documentclass{article}
\usepackage{amsmath,ours}
\newcommand{\most}{ninety}\def\maxn{10^5}\newcommand{\ignore}[1]{}\newcommand{\S}[1]{\{#1\}}
\newif\ifsolutions \newtoggle{draft}
\newenvironment{hide}{\comment}{\endcomment}\excludecomment{jury}\NewEnviron{gone}{}
\begin{document}
At most \most{} \unit, $n \le \maxn$, $\S{1}$.
\iffalse NOTE $a \iff b$ \ifnum1=1 NOTE \fi NOTE \else a \fi
\ifsolutions NOTE \else b \fi \ignore{NOTE} \ifdefined\no NOTE \fi \ifx\most\undefined NOTE \fi
\if0 NOTE \fi \iftoggle{draft}{NOTE}{c} \ifcase1 NOTE \or d \or NOTE \else NOTE \fi \phantom{NOTE}
$x % NOTE
\iffalse NOTE \fi$
\setbox0\vbox\bgroup NOTE \egroup \sbox\box{NOTE} \unless\iftrue NOTE \fi \ifnum1=2 \else \fi
\begin{comment}
NOTE {
\end{comment}
\begin{hide} NOTE \end{hide} \begin{jury} NOTE \end{jury} \begin{gone} NOTE \end{gone}
%\begin{verbatim}
%NOTE
%\end{verbatim}
\begin{minipage}[t]{4in} first\\[2mm] second \[x^2\] \end{minipage}
\iftrue\begin{verbatim}
1 % 2
\end{verbatim}\fi
\verb$a%b$ \texttt{--x} ``1--2'' \c{g}\ss{} \hspace*{1cm} \url{http://example.com/a_b%20#c}
\begin{tabular}{|l|p{3cm}|}\hline \multicolumn{2}{c}{A} \\ \makecell{1\\2} & 3 \\ \hline\end{tabular}
\begin{enumerate}\item[*] one\footnote{See \eqref{e}.} \item two\end{enumerate}
\begin{align} a &= b \nonumber \\ c &= \text{if $x$} \label{e} \end{align}
\end{document}
NOTE
"""


def test_tex_shows_what_its_author_sees(tmp_path):
    (tmp_path / "ours.sty").write_text(r"\def\@rows{rows}\newcommand{\unit}{\@rows}")
    found = read(tmp_path, NOTES)
    assert words(found) == (
        "At most ninety rows, n ≤ 10^5, {1}. a b c d x first second x^2 1 % 2 a%b --x “1–2” ģß "
        "http://example.com/a_b%20#c | A | | | --- | --- | | 1 2 | 3 | "
        "- * one (See (1).) - 2. two a = b; c = if x (1)"
    )
    assert (statements.faults(found), "NOTE" in page(found)) == ([], False)


def test_tex_reads_only_its_own_folder_and_is_read_again_when_that_changes(tmp_path, monkeypatch):
    (folder := tmp_path / "p").mkdir()
    (tmp_path / "out.tex").write_text("SECRET")
    (folder / "link.tex").symlink_to(tmp_path / "out.tex")
    (folder / "code.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.chdir(folder)
    source = rf"""\usepackage{{code,../out}}\input{{../out}}\include{{link}}\input {tmp_path}/out.tex
    \lstinputlisting{{../out.tex}}\exmpfile{{link.tex}}{{link.tex}}\InputIfFileExists{{../out.tex}}{{}}{{}}
    \immediate\write18{{touch {tmp_path}/ran}}\input{{part}}"""
    found = read(folder, source)
    assert (words(found), (tmp_path / "ran").exists()) == ("", False)
    assert "the file ../out is left out: it is not in the statement's folder" in found.faults
    (folder / "part.tex").write_text("More.")
    assert words(read(folder, source)) == "More."
    monkeypatch.setattr(tex, "_read_in_child", lambda *_: {})  # now it comes from the cache
    assert words(read(folder, source)) == "More."


def test_a_macro_that_never_ends_is_stopped_and_no_source_is_shown(tmp_path):
    found = read(tmp_path, "% NOTE\n\\def\\b{\\vspace{" + "x" * 999 + "}\\b}\\b")
    assert "never ends, or grows too large, at \\b" in found.faults[0]
    assert words(found) == "The statement cannot be shown. `judge verify` says why."


def test_verify_warns_of_what_is_not_shown(ws):
    source = r"""\bound{5} $\left($ $\lcm$ \includegraphics{gone} \ifjury NOTE \fi
    \begin{tikzpicture}\end{tikzpicture} \begin{solution} NOTE \end{solution} \emph{a"""
    ws.files({"t.yaml": "statement: s.tex", "s.tex": source}, "problems")
    ws.files({"1.in": "1\n", "1.ans": "1\n"}, "cases/t")
    warnings = ws.run("verify", "t").stderr
    for part in (r"\bound is", r"\left($ cannot", r"has \lcm", "picture gone", "ifjury", "tikz"):
        assert part in warnings
    assert "a { has no }" in warnings
    assert "NOTE" not in ws.run("show", "t").stdout


POLYGON = r"""\begin{problem}{Twice}{standard input}{standard output}{1 second}{256 megabytes}
Print <<\t{2n}>>. \newcommand{\most}{50}
\InputFile
The first line contains an integer $n$ ($1 \le n \le \most$).
\iffalse It is guaranteed that $n \le 7$. \fi
\Example
\begin{example}
\exmp{3
}{6
}%
\end{example}
\Note
Easy.
\end{problem}
"""


def test_polygons_statement_is_shown_described_and_exported(ws):
    ws.files({"t.yaml": "statement: s.tex", "s.tex": POLYGON}, "problems")
    ws.files({"1.in": "3\n", "1.ans": "6\n"}, "cases/t")
    shown = "Print «2n». Input The first line contains an integer n (1 ≤ n ≤ 50). %sNote Easy."
    assert words(statements.of(load.load(ws.path / "problems/t.yaml"))) == shown % "Example 3 6 "
    assert ws.json("describe", "t")["where"] == {"n": "1..50"}
    ws.files({"t.yaml": "statement: s.tex\nsamples: ['1']"}, "problems")
    found = statements.of(load.load(ws.path / "problems/t.yaml"))
    assert words(found) == shown % ""
    assert to_tex.write(found, {}).endswith(
        "($1 \\le n \\le 50$).\n\n\\section*{Note}\n\nEasy.\n\n"
    )


def test_a_packages_statement_is_no_link_out_of_it(ws):
    ws.files({"p/problem.yaml": "", "p/data/secret/1.in": "", "p/data/secret/1.ans": "", "x": "X"})
    (ws.path / "p/statement").mkdir()
    (ws.path / "p/statement/problem.en.md").symlink_to(ws.path / "x")
    assert load.load(ws.path / "p").authoring.statement is None


def test_markdown_hides_its_comments(tmp_path):
    source = (
        "a <!-- NOTE --> b `<!-- c -->`\n<!-- NOTE\n\n```\nNOTE -->\nd <!-- NOTE -->\n\n"
        "[//]: # (NOTE)\n\n```\n<!-- e -->\n```\n\nf <!-- NOTE\n\nNOTE"
    )
    found = read(tmp_path, source, "s.md")
    assert words(found) == "a b <!-- c --> d <!-- e --> f"
    assert "NOTE" not in statements.as_typed(found)
    assert "has no `-->`" in found.faults[0]
    assert not read(tmp_path, "a <!-- b -->", "s.md").faults


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (r"$ x*y*z $ and \(a_1\), $ n $, $1 \le n $", ["x*y*z", "a_1", "n", r"1 \le n"]),
        ("2$n$, $a$2, 3$n+1$ and $(a-b)$4", ["n", "a", "n+1", "(a-b)"]),
        ("5$-6$, 5$or6$, $5k/$6k, $5, or $6, $HOME/$1, $2n$3, $k$", ["k"]),
        (r"It costs $5, or $6, \$7 for $k$.", ["k"]),
        ("| a | b |\n|-|-|\n| $|s| < 5$ | $x$ |\n| $5 | $6 |", ["|s| < 5", "x"]),
        ("5 $ or 6 $ each, $5-$6, the $ sign and the $ sign, `$a$`", []),
        (r"a\[i+1\], \[1\] and \[x^2\], $$y$$, $$$z$$$", ["x^2", "y", "z"]),
        ("Let\n$$\na\n+ b\n$$\n\n\\[\nc\n\\]\n\n```math\nd\n```", ["a\n+ b", "c", "d"]),
        (r"$a \text{ if $b$}$, $c$ $d$", [r"a \text{ if $b$}", "c", "d"]),
    ],
)
def test_mathematics_in_markdown(tmp_path, source, found):
    body = read(tmp_path, source, "s.md").body
    assert [node.text for node in body.find("formula", "display")] == found


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"1 \le a_{i+1} \le 2 \cdot 10^{5}", "1 ≤ a_(i+1) ≤ 2 · 10^5"),
        (r"\frac{n(n-1)}{2} \bmod 1{,}000", "((n(n-1))/2) mod 1,000"),
        (r"\texttt{a\_b\{} \text{ if $x < 1$}\phantom{77}", "a_b{ if x < 1"),
        (r"\begin{aligned} a &= 1 \\[2mm] b &= 2 \\ \end{aligned}", "a = 1; b = 2"),
    ],
)
def test_formulas(formula, text):
    assert (formulas.as_text(formula), formulas.fault(formula)) == (text, "")


def test_markdown_as_tex_and_for_a_terminal(tmp_path):
    found = read(tmp_path, "## Input\n\n5% of `a_b` and $ x*y*z $, up to 10⁹.", "s.md")
    assert " ".join(to_tex.write(found, {}).split()) == (
        r"\section*{Input} 5\% of \texttt{a\_b} and $x*y*z$, up to 10$^{9}$."
    )
    again = read(tmp_path, to_text.for_terminal(found), "s.md")
    assert words(again) == words(found)


def test_a_kattis_export_takes_the_statements_files_along(ws):
    source = "\\problemname{T}\\input{part}\\includegraphics{my map}"
    files = {"t.yaml": "statement: s.tex", "s.tex": source, "part.tex": "More.", "my map.png": "P"}
    ws.files(files, "problems")
    ws.files({"1.in": "3\n", "1.ans": "6\n"}, "cases/t")
    ws.run("export", "t", "out")
    written = {path.name: path.read_text() for path in ws.path.glob("out/problem_statement/*")}
    (picture,) = (name for name, text in written.items() if text == "P")
    assert (written["part.tex"], " " in picture) == ("More.", False)
    assert written["problem.en.tex"] == source.replace("my map", picture)


@pytest.mark.parametrize(
    ("source", "shown", "fault"),
    [
        ("a\n[comment]: <> (NOTE\nNOTE)\n\n- b\n  - c\n    [//]: # (NOTE)", "a - b - c", ""),
        ("> a\n> [//]: # (NOTE)\n\n```\n[a]: # (b)\n```", "> a [a]: # (b)", ""),
        ("[//]: # (NOTE)\na (b)", "a (b)", ""),
        ("---\nidea: NOTE\n---\n\na", "a", "front matter"),
        ("a\n<div hidden>\n<div>NOTE</div>\n\n`</div>` NOTE\n</div>\nb", "a b", "is left out"),
        ("a <SPAN id=x style='color:red; DISPLAY: none'>NOTE</span> b", "a b", "is left out"),
        ('a <img hidden src="x.png"> b', "a b", "is left out"),
        ('a <p style="display:none">NOTE\n\nNOTE', "a", "has no </p>"),
        ("`<p hidden>a</p>` <the hidden word>", "<p hidden>a</p> <the hidden word>", ""),
        ('<p title="not hidden">a</p>', '<p title="not hidden">a</p>', "is shown as text"),
        ("2*n*m, 10**5 to 10**9, *n*th", "2*n*m, 10**5 to 10**9, nth", ""),
        ("a[^1]\n\n[^1]: Inclusive.", "a[^1] [^1]: Inclusive.", ""),
        ("vector<int>, a<b and c>d, `</b>`", "vector<int>, a<b and c>d, </b>", ""),
        ("10<sup>9</sup>", "10<sup>9</sup>", "HTML, such as </sup>"),
        (r"\textbf{a}", r"\textbf{a}", "outside a formula"),
        ("$a % b$", "a", "hides the rest"),
        ("| a |\n|-|\n| 1 | 2 |", "| a | | --- | | 1 |", "more cells"),
        ("| a |\n|-|\n| $|s|$ | |", "| a | | --- | | |s| |", ""),
        (r"$2^{10}5, \sqrt{a}b, \frac{a}{bc} \not\le 1$", "2^10 5, √a b, (a/(bc)) ≰ 1", ""),
    ],
)
def test_markdown_loses_nothing_without_a_warning(tmp_path, source, shown, fault):
    found = read(tmp_path, source, "s.md")
    assert (words(found), "NOTE" in statements.as_typed(found)) == (shown, False)
    assert [fault in one for one in statements.faults(found)] == [True] * bool(fault)


LOSSES = r"""a \input{part} b \ifdef{\no}{NOTE}{c} \textcolor{white}{d} \pdfcomment{NOTE}
\begin{enumerate}[label=(\alph*)]\item x \item y\label{y}\end{enumerate} See \ref{y}.
\begin{enumerate}[resume]\item z\end{enumerate}
\begin{lstlisting}[language={[11]C++}]
int n;
\end{lstlisting}
\begin{table}\caption*{Pi}\begin{tabular}{@{}r@{.}l} 3 & 14 \end{tabular}\end{table}
{\obeylines e} \Tutorial NOTE
"""


def test_tex_loses_nothing_without_a_warning(tmp_path):
    part = b"\\documentclass{standalone}\\begin{document}caf\xe9\\end{document}NOTE"
    (tmp_path / "part.tex").write_bytes(part)
    found = read(tmp_path, LOSSES)
    assert words(found) == (
        "a caf\ufffd b c d a. x b. y See b. 1. z int n; Pi | 3 | 14 | | --- | --- | e"
    )
    expected = ("UTF-8", "white", "Tutorial", "pdfcomment", "[resume]", "@{.}", "obeylines")
    assert all(part in fault for part, fault in zip(expected, found.faults, strict=True))
    assert r"\item[b.] y" in to_tex.write(found, {})


def test_an_export_shows_no_notes_and_verify_names_a_wrong_encoding(ws):
    ws.files({"1.in": "3\n", "1.ans": "6\n"}, "cases/t")
    ws.write("problems/s.html", b"<p>caf\xe9</p><!-- NOTE -->")
    ws.write("problems/t.yaml", "statement: s.html")
    assert "UTF-8" in ws.run("verify", "t").stderr
    ws.run("export", "t", "dom", "--format", "domjudge")
    assert (ws.path / "dom/problem.html").read_bytes() == b"<p>caf\xe9</p>"
    part = r"5\% --- \begin{solution} NOTE \end{solution}"
    ws.files({"t.yaml": "statement: s.tex", "s.tex": r"\input{p}", "p.tex": part}, "problems")
    ws.run("export", "t", "out")
    (written,) = ws.path.glob("out/problem_statement/*")
    assert r"5\%" in written.read_text() and "NOTE" not in written.read_text()


XPARSE = r"""\NewDocumentCommand{\note}{+m}{}\ProvideDocumentCommand\note{m}{#1}
\NewDocumentCommand\pick{s O{x} m o}{\IfBooleanTF{#1}{#2}{#3}\IfValueT{#4}{(#4)}}
\NewDocumentCommand\code{v d<>}{#1}\NewDocumentCommand\odd{e{^} m}{}
\NewDocumentEnvironment{jury}{+b}{}{}\NewDocumentEnvironment{named}{m}{#1: }{ /#1}
a \note{NOTE} \pick[NOTE]{b} \pick*{NOTE}[c] $\pick*[n]{NOTE}^2$ \code|5%|<NOTE> \odd^{NOTE}{NOTE}
\begin{jury} NOTE \begin{jury} NOTE \end{jury} NOTE \end{jury} \begin{named}{d}e\end{named}
\iffalse \loop NOTE \ifnum1<2 \repeat \fi f \loop Row \advance\n by 1 \ifnum\n<3 \repeat g
"""


def test_document_commands_and_loops(tmp_path):
    found = read(tmp_path, XPARSE)
    assert words(found) == "a b x(c) n^2 5% d: e /d f [a loop that cannot be shown]g"
    assert [fault.split(" is ")[0] for fault in found.faults] == [r"\odd", r"a \loop"]


def test_a_listing_shows_only_its_chosen_lines(tmp_path):
    (tmp_path / "a.c").write_text("a\nb\nNOTE\nd\ne\n")
    source = r"""\lstinputlisting[lastline=2]{a.c} \VerbatimInput[firstline=4, lastline=4]{a.c}
    \lstinputlisting[linerange={1-1, 2, 4-}]{a.c} \lstinputlisting[linerange=from-to]{a.c}
    \begin{lstlisting}[language=C,firstline=2]
    NOTE
    f
    \end{lstlisting}"""
    found = read(tmp_path, source)
    assert words(found) == "a b d a b d e [code that cannot be shown] f"
    assert ["is left out" in fault for fault in found.faults] == [True]
    found = read(tmp_path, r"\lstset{lastline=2}\lstinputlisting{a.c}")
    assert (words(found), len(found.faults)) == ("[code that cannot be shown]", 1)


@pytest.mark.parametrize(
    ("suffix", "source", "shown"),
    [
        ("tex", r"$n \le \constant{max_n}$, \constant{k.tex} \constant{no}", "n ≤ 50, ten ??"),
        ("md", r"$n \le {{max_n}}$, {{k.tex}}", "n ≤ 50, ten"),
    ],
)
def test_a_packages_constants_are_filled_in(ws, suffix, source, shown):
    spec = "problem_format_version: 2025-09\nconstants: {max_n: 50, k: {value: 10, tex: ten}}"
    files = {"data/secret/1.in": "", "data/secret/1.ans": "", "problem.yaml": spec}
    ws.files({**files, f"statement/problem.en.{suffix}": source}, "p")
    found = statements.of(load.load(ws.path / "p"))
    assert (words(found), len(found.faults)) == (shown, shown.count("??"))
    assert "50" in statements.as_typed(found)
