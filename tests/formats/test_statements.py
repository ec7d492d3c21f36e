from judge.formats import load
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
