"""Statements in the styles of the large sites, and the descriptions that they should give."""

import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.formats import statement as statements
from judge.inputs import shapes
from judge.inputs.inference.guess import from_samples
from judge.inputs.inference.statement.matching import StatementReader
from judge.inputs.notation import describe
from judge.inputs.validate import validate

CODEFORCES = r"""
You are given an array. For $$$1 \le i \le 3$$$, do nothing.

**Input**

Each test contains multiple test cases. The first line contains the number of test cases $$$t$$$
($$$1 \le t \le 10^4$$$). The description of the test cases follows.

The first line of each test case contains two integers $$$n$$$ and $$$k$$$
($$$1 \le k \le n \le 2 \cdot 10^5$$$) — the length and the limit.

The second line contains $$$n$$$ distinct integers $$$a_1, a_2, \ldots, a_n$$$
($$$-10^9 \le a_i \le 10^9$$$).

It is guaranteed that the sum of $$$n$$$ over all test cases does not exceed $$$2 \cdot 10^5$$$.

**Output**

Print $$$x$$$ ($$$1 \le n \le 5$$$).
"""
COPIED = """A. Pairs
input
standard input
output
standard output
Count them.

Input
The first line contains one integer n (2≤n≤2⋅105).

The second line contains n integers p1,p2,…,pn (1≤pi≤n). It is guaranteed that p is a permutation.

Output
Print it.

Example
Input
3
"""
TREE = r"""\InputFile
The first line contains two integers $n$ and $q$ ($2 \le n, q \le 100\,000$).

The $i$-th of the next $n - 1$ lines contains two integers $u_i$ and $v_i$ ($1 \le u_i, v_i \le n$,
$u_i \ne v_i$). It is guaranteed that the edges form a tree. % $n \le 5$

Each of the next $q$ lines contains two integers $l$, $r$ ($1 \le l < r \le n$).
\OutputFile
"""
ATCODER = r"""<h3>Problem Statement</h3><p>There is a grid.</p><script>if (N<3) {}</script>
<h3>Constraints</h3><ul><li><var>1 \leq H, W \leq 500</var></li>
<li><var>S_i</var> is a string of length <var>W</var> consisting of <code>.</code> and
<code>#</code>.</li><li><var>0 \leq K \lt 2^{30}</var></li><li>All values are integers.</li></ul>
<h3>Input</h3><p>The input is given from Standard Input in the following format:</p>
<pre><var>H</var> <var>W</var> <var>K</var>
<var>S_1</var>
<var>\vdots</var>
<var>S_H</var>
</pre><h3>Sample Input 1</h3><pre>1 1 1</pre>"""
ATCODER_TESTS = r"""### Constraints
* $1 \le T \le 10^5$
* $1 \le N \le 3 \times 10^5$
* $1 \le X_1 < X_2 < \dots < X_N \le 10^{18}$
* The sum of $N$ over all test cases is at most $3 \times 10^5$.

### Input
```
T
\mathrm{case}_1
\vdots
\mathrm{case}_T
```
Each case is given in the following format:
```
N
X_1 X_2 \ldots X_N
```
"""
CSES = r"""# Input
The first input line has two integers $n$ and $q$: the number of values and queries.

The second line has $n$ integers $x_1,x_2,\dots,x_n$: the array values.

Finally, there are $q$ lines describing the queries. Each line has three integers: either
"$1$ $k$ $u$" or "$2$ $a$ $b$".
# Output
# Constraints
- $1 \le n,q \le 2 \cdot 10^5$
- $1 \le x_i, u \le 10^9$
- $1 \le k \le n$
- $1 \le a \le b \le n$
"""
ROADS = """Input:
The first line has two integers n and m: the number of cities and roads.
Then there are m lines describing the roads. Each line has two integers a and b.
The graph is connected, and has no self-loops or multiple edges.

Constraints:
2 ≤ n ≤ 10⁵
1 ≤ m ≤ 200,000
1 ≤ a,b ≤ n
"""
KATTIS = r"""\newcommand{\maxn}{10^6}
\begin{Input}
The input consists of:
\begin{itemize}
\item One line with an integer $n$ ($1 \leq n \leq \maxn$), the number of words.
\item $n$ lines, each with a string $w$ of at most $20$ lowercase letters and an integer $c$
($|c| \leq 1\,000$).
\end{itemize}
\end{Input}"""


def guess(statement, *samples, suffix=".md"):
    texts = [sample.replace("/", "\n").encode() for sample in samples]
    if suffix == ".tex":
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "s.tex")).write_text(statement)
            statement = statements.as_typed(statements.read(path))
    found = from_samples(texts, StatementReader(statement, suffix))
    if found:
        spec = yaml.load(found.yaml(), yaml.BaseLoader)["input"]
        for text in texts:
            validate(describe(spec["format"], spec["where"]), text)
    return found


def rules(found):
    return "; ".join(f"{name}: {rule}" for name, rule in found.where.items())


@pytest.mark.parametrize(
    ("statement", "suffix", "sample", "format", "where"),
    [
        (
            *(CODEFORCES, ".md", "1/2 2/5 1", "t/t:/  n k/  a[n]"),
            "t: 1..1e4; n: 1..2e5; k: 1..n; a: -1e9..1e9 distinct; sum n: 2e5",
        ),
        (COPIED, ".txt", "3/1 2 3", "n/p[n]", "n: 2..2e5; p: permutation n"),
        (
            *(TREE, ".tex", "2 2/1 2/1 2/1 2", "n q/n-1: u v/q: l r"),
            "n: 2..1e5; q: 2..1e5; u v: tree n; l: 1..n-1; r: l+1..n",
        ),
        (
            *(ATCODER, ".html", "2 2 2/../..", "H W K/H: S"),
            "H: 1..500; W: 1..500; K: 0..2^30-1; S: [#.]{W}",
        ),
        (
            *(ATCODER_TESTS, ".md", "2/2/4 9/1/7", "T/T:/  N/  X[N]"),
            "T: 1..1e5; N: 1..3e5; X: 1..1e18 sorted distinct; sum N: 3e5",
        ),
        (
            *(CSES, ".md", "3 3/3 2 4/2 1 3/1 3 1/2 2 2", "n q/x[n]/q: 1 k u | 2 a b"),
            "n: 1..2e5; q: 1..2e5; x: 1..1e9; k: 1..n; u: 1..1e9; a: 1..n; b: a..n",
        ),
        (
            *(ROADS, ".txt", "3 3/1 2/2 3/1 3", "n m/m: a b"),
            "n: 2..1e5; m: 1..2e5; a b: graph n connected simple",
        ),
        (
            *(KATTIS, ".tex", "1/aa 5", "n/n: w c"),
            "n: 1..1e6; w: [a-z]{1..20}; c: -1000..1000",
        ),
    ],
    ids=["codeforces", "copied", "polygon", "atcoder", "atcoder-tests", "cses", "text", "kattis"],
)
def test_a_statement_leaves_nothing_to_guess(statement, suffix, sample, format, where):
    found = guess(statement, sample, suffix=suffix)
    assert (found.format, rules(found)) == (format.replace("/", "\n") + "\n", where)
    assert "#" not in found.yaml().replace("[#.]", "")
    validate(found.description, shapes.sample(found.description, 1, 5))


@pytest.mark.parametrize(
    ("text", "sample", "where"),
    [
        ("a binary string $s$ ($1 \\le |s| \\le 50$)", "101", "s: [01]{1..50}"),
        (
            "a string of n characters A, C, G, and T. $1 \\le n \\le 10^6$",
            "AC",
            "s: [ACGT]{1..1e6}",
        ),
        ("an integer $n$ between $3$ and $1{,}000$", "7", "n: 3..1000"),
        ("a real number $p$ ($0 < p \\le 1$)", "0.25", "p: 0.01..1.00"),
        (
            "integers $n$, $m$ ($1 \\le n, m \\le 10^5$, $n \\cdot m \\le 10^6$)",
            *("2 3", "n: 1..1e5; m: 1..min(1e5, 1e6/n)"),
        ),
        (
            "two integers $a$ and $b$ ($0 \\le a \\le 9$, $1 \\le b \\le \\min(2a, 7)$)",
            *("2 3", "a: 0..9; b: 1..min(2*a, 7)"),
        ),
        ("an integer $t$ ($-5 \\le t \\le 5$). If $t > 0$, you win", "2", "t: -5..5"),
    ],
)
def test_ways_to_state_a_range(text, sample, where):
    assert rules(guess(f"# Input\nThe only line contains {text}.", sample)) == where


@pytest.mark.parametrize(
    ("text", "sample", "rule"),
    [
        ("$n$ ($2 \\le n \\le 50$; $n$ is even).", "4", "n: 2..50 even"),
        ("a prime number $p$ ($2 \\le p \\le 99$).", "7", "p: 2..99 prime"),
        (
            "$n$. The second line has $9 \\ge a_1 \\ge a_2 \\ge \\dots \\ge a_n \\ge 0$.",
            *("2/5 1", "a: 0..9 descending"),
        ),
        (
            "$n$. The second line has $n$ integers $a_i$ ($1 \\le a_i \\le 9$). "
            "The third line has $n$ integers $b_i$ ($a_i \\le b_i \\le 9$).",
            *("2/5 1/6 1", "b: a[index]..9"),
        ),
        (
            "$h$ and $w$. Then come $h$ lines of $w$ characters, with exactly one `S`.",
            *("2 3/..S/#..", 'count "S" in s per h: 1'),
        ),
    ],
)
def test_guarantees_beyond_a_range(text, sample, rule):
    assert rule in rules(guess(f"# Input\nThe first line contains {text}", sample))


@pytest.mark.parametrize(
    ("text", "sample", "where"),
    [
        (
            r"a word $w$ of letters `\texttt{a}'-`\texttt{z}' ($1 \le |w| \le 9$).",
            "ox",
            "w: [a-z]{1..9}",
        ),
        (r"a word $w$ of lowercase letters ($2 \le |w| \le 9$).", "ox", "w: [a-z]{2..9}"),
        (r"a word $w$. It is either ``\texttt{up}'' or ``\texttt{down}''.", "up", "w: up|down"),
        (r"a real $p$ ($0 \le p \le 5$, with at most $3$ decimals).", "0.5", "p: 0.000..5.000"),
        (r"an integer $c$ ($c = 0$ for red, and $c = 1$ for blue).", "0", "c: 0..1"),
        (r"integers $n$, $m$ ($1 \le n \le 9$, $0 \le m \le 3 n$).", "2 1", "n: 1..9; m: 0..3*n"),
        (
            r"two integers $a$ and $a'$ ($1 \le a \le 5$, $0 \le a' \le 7$).",
            *("2 1", "a: 1..5; aprime: 0..7"),
        ),
        (
            r"$n$ ($1 \le n \le 9$). The next line has $2 n + 1$ integers $h_i$ ($0 \le h_i \le 7$).",
            *("1/4 4 4", "n: 1..9; h: 0..7"),
        ),
        (
            r"$n$ ($1 \le n \le 9$). The next $n$ lines describe the set $P$. The $i$'th line has two "
            r"integers $x$, $y$ ($0 \le x, y \le 7$). All wells are at different positions.",
            *("1/4 5", "n: 1..9; x: 0..7; y: 0..7; x y: distinct"),
        ),
    ],
)
def test_ways_to_write_in_tex(text, sample, where):
    is_tex = "`" in text  # the others read the same as Markdown, which needs no process
    start, suffix = (r"\section*{Input}", ".tex") if is_tex else ("# Input\n", ".md")
    found = guess(f"{start} The first line contains {text}", sample, suffix=suffix)
    assert rules(found) == where
    assert "#" not in found.yaml()


@pytest.mark.parametrize(
    ("count", "sample", "format"),
    [("n", "3/100/250/999", "n\nn: h\n"), ("2(n-1)", "2/7/8", "n\n2*n-2: h\n")],
)
def test_stated_lines_win_over_a_coincidence_in_the_sample(count, sample, format):
    lines = f"The next ${count}$ lines each have an integer $h$ ($1 \\le h \\le 999$)."
    found = guess(f"# Input\nThe first line has an integer $n$. {lines}", sample)
    assert (found.format, found.where["h"]) == (format, "1..999")


def test_a_count_that_no_rule_says_is_listed_and_a_permission_is_not():
    more = "Exactly two of the values are odd. The values are not necessarily unique."
    found = guess(CODEFORCES.replace("**Output**", f"{more}\n# Output"), "1/2 2/5 1")
    assert found.unread == ("Exactly two of the values are odd.",)


def test_a_test_may_start_with_an_empty_line():
    found = guess(CODEFORCES, "2//2 2/5 1//3 1/7 8 9")
    assert (found.format, found.where["k"]) == ('t\nt:\n  ""\n  n k\n  a[n]\n', "1..n")


def test_what_is_merely_allowed_is_not_claimed():
    statement = CODEFORCES.replace("distinct integers", "not necessarily distinct integers")
    assert guess(statement, "1/2 2/5 1").where["a"] == "-1e9..1e9"
    statement = ROADS.replace("is connected, and has no", "may be not connected, and may have")
    assert guess(statement, "3 3/1 2/2 3/1 3").where["a b"] == "graph n"


def test_a_claim_that_a_case_breaks_is_dropped_alone_and_listed():
    found = guess(CODEFORCES + "\n# Constraints\nThe answer exists.", "1/2 2/5 5")
    assert (found.where["a"], found.where["k"]) == ("-1e9..1e9", "1..n")
    assert ["n distinct integers" in one for one in found.contradicted] == [True]
    assert found.unread == ("The answer exists.",)


def test_a_bound_that_the_statement_lacks_is_marked():
    found = guess("# Input\nThe first line has a positive integer $w$.", "7")
    assert "    w: 1..100 # guess: the upper bound" in found.yaml()


def test_a_garbled_statement_still_gives_a_description_that_accepts_the_sample():
    pieces = [word for text in (CODEFORCES, TREE, ATCODER, CSES) for word in text.split(" ")]
    pieces += ["{", "}", "\x1b[0m", "\n", "1/0", "10^{10^{9}}", "\u2028"]

    @settings(max_examples=40)
    @given(
        st.lists(st.tuples(st.integers(0, 70), st.sampled_from(pieces)), max_size=12),
        st.sampled_from([".md", ".html"]),
    )
    def check(changes, suffix):
        words = CODEFORCES.split(" ")
        for place, piece in changes:
            words[place] = piece
        assert guess(" ".join(words), "1/2 2/5 1", suffix=suffix)

    check()
