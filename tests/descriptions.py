"""Descriptions of inputs, of every kind that the notation has."""

from judge.inputs.notation import describe


def described(format, where):
    """With ; for a line break, and between rules."""
    rules = dict(rule.split(": ", 1) for rule in where.split("; ") if rule)
    return describe(format.replace(";", "\n"), rules)


ARRAY = "n;a[n]"
EDGES = "n m;m: u v"
KINDS = {
    "everything": (
        "t;t:;  n q;  a[n];  n-1: u v;  q: 1 i x | 2 l r",
        "t: 1..5; n: 2..40; sum n: 60; q: 1..20; a: 1..1e9 distinct; u v: tree n; i: 1..n; "
        "x: -1e9..1e9; l: 1..n; r: l..n",
    ),
    "few values": ("n k;a[n]", "n: 0..100; k: 3..n; a: 1..9 distinct sorted"),
    "later bound": ("n m;a[n]", "n: 1..100; m: 1..7; a: 1..m distinct"),
    "permutation": ("n;n: p w", "n: 0..50; p: permutation 0..n-1; w: -1.00..1.00"),
    "derangement": ("n;p[n];n-1: q", "n: 2..50; p: permutation n except index; q: 1..index"),
    "connected": (EDGES, "n: 1..50; m: 0..30; u v: graph n simple connected"),
    "dense": (EDGES, "n: 1..12; m: n-1..n*(n-1)/2; u v: graph 0..n-1 simple; v: u+1..n"),
    "dag": (EDGES, "n: 1..20; m: 0..99; u v: graph n directed acyclic simple"),
    "forest": (EDGES, "n: 1..1e9; m: 0..50; u v: graph n acyclic"),
    "grids": ("t;t:;  h w;  h: s", "t: 1..9; h w: 1..30; sum h*w: 99; s: [.#]{w}"),
    "words": ("t;t: s", "t: 1..30; s: [1-9][0-9]{0..40} distinct sorted; sum s: 70"),
    "to the end": ('*: "say" c x;0 0', "lines: 1..40; c: L|R|UP; x: 1..1e30 except 2"),
    "parts": ("n;n: k a[k]", "n: 1..30; k: 0..n; sum k: n; a: 0..9; sum a: 50"),
    "chain": ("n;2*n: a b c", "n: 3..20; a: 1..n; b: a+1..n; c: b+1..min(n, b+5)"),
}
