"""Generators of common kinds of input, each with a check that knows nothing of descriptions."""

import itertools


def text(*rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def numbers(data):
    return [list(map(int, line.split())) for line in data.splitlines()]


def values(r, n, low=1, high=1000):
    return [r.randint(low, high) for _ in range(n)]


def tree(r, n, first=1):
    names = r.sample(range(first, first + n), n)
    edges = [r.sample((names[r.randrange(i)], names[i]), 2) for i in range(1, n)]
    return r.sample(edges, n - 1)


def connected(r, n):
    edges = {
        frozenset(e): e
        for e in tree(r, n) + [r.sample(range(1, n + 1), 2) for _ in range(r.randrange(n))]
    }
    return list(edges.values())


def dag(r, n):
    names = r.sample(range(1, n + 1), n)
    pairs = {tuple(sorted(r.sample(range(n), 2))) for _ in range(2 * n)}
    return [(names[a], names[b]) for a, b in sorted(pairs)]


def query(r, n):
    return r.choice([(1, r.randint(1, n), r.randint(-99, 99)), (2, *sorted(values(r, 2, 1, n)))])


def spans_all(nodes, edges):
    seen = {nodes[0]}
    for _ in nodes:
        seen |= {end for edge in edges if seen & set(edge[:2]) for end in edge[:2]}
    return seen == set(nodes)


def is_simple(edges):
    return len({frozenset(e[:2]) for e in edges if e[0] != e[1]}) == len(edges)


def is_dag(n, edges):
    left = set(range(1, n + 1))
    for _ in range(n):
        left = {b for a, b in edges if a in left}
    return not left and all(0 < end <= n for edge in edges for end in edge)


def is_list(rows):
    return len(rows) == 2 and rows[0][0] == len(rows[1]) > 0


def is_tree(rows, first=1):
    (n,), *edges = rows
    return len(edges) == n - 1 and spans_all(range(first, first + n), edges)


def are_tests(rows, check):
    (t,), *rest = rows
    return len(rest) == 2 * t > 0 and all(check(rest[i : i + 2]) for i in range(0, 2 * t, 2))


def is_permutation(rows):
    return is_list(rows) and sorted(rows[1]) == list(range(1, rows[0][0] + 1))


def is_graph(rows):
    (n, m), *edges = rows
    return len(edges) == m and is_simple(edges) and spans_all(range(1, n + 1), edges)


def are_queries(rows):
    (n, q), a, *queries = rows
    return (
        len(a) == n
        and len(queries) == q
        and all(
            (kind == 1 and 0 < x <= n) or (kind == 2 and 0 < x <= y <= n) for kind, x, y in queries
        )
    )


def is_grid(data):
    n, m, *lines = data.split()
    return len(lines) == int(n) and all(len(s) == int(m) and set(s) <= set(".#") for s in lines)


def of_numbers(check):
    return lambda data: check(numbers(data))


def degree(edges):
    ends = [end for edge in edges for end in edge[:2]]
    return max(map(ends.count, ends), default=0)


def graph_text(n, edges):
    return text((n, len(edges)), *edges)


def several(r, n, make):
    sizes = values(r, r.randint(1, 5), 1, n)
    return text([len(sizes)], *(row for k in sizes for row in ([k], make(k))))


# Each kind: its generator, its check, a fault that invalid inputs show too, and the fewest tokens that do.
KINDS = {
    "permutation": (lambda r, n: text([n], r.sample(range(1, n + 1), n)), of_numbers(is_permutation), of_numbers(lambda x: any(a >= b for a, b in itertools.pairwise(x[1]))), 3),
    "distinct": (lambda r, n: text([n], r.sample(range(1, 3 * n), n)), of_numbers(lambda x: is_list(x) and len(set(x[1])) == len(x[1])), of_numbers(lambda x: len(x[1]) > 2 and x[1][0] >= x[1][-1]), 4),
    "sorted": (lambda r, n: text([n], sorted(values(r, n))), of_numbers(lambda x: is_list(x) and x[1] == sorted(x[1])), of_numbers(lambda x: len(x[1]) > 2 and x[1][1] > 50), 4),
    "tree": (lambda r, n: text([n], *tree(r, n)), of_numbers(is_tree), of_numbers(lambda x: degree(x[1:]) > 2), 7),
    "tree from 0": (lambda r, n: text([n], *tree(r, n, 0)), of_numbers(lambda x: is_tree(x, 0)), of_numbers(lambda x: degree(x[1:]) > 1), 5),
    "tree with values": (lambda r, n: text([n], values(r, n), *tree(r, n)), of_numbers(lambda x: is_list(x[:2]) and is_tree([x[0], *x[2:]])), of_numbers(lambda x: degree(x[2:]) > 2), 11),
    "parents": (lambda r, n: text([n], [r.randint(1, i) for i in range(1, n)]), of_numbers(lambda x: len(x[1]) == x[0][0] - 1 and all(0 < p <= i for i, p in enumerate(x[1], 1))), of_numbers(lambda x: max(x[1], default=0) > 2), 4),
    "connected graph": (lambda r, n: graph_text(n, connected(r, n)), of_numbers(is_graph), of_numbers(lambda x: x[0][1] >= x[0][0]), 8),
    "weighted graph": (lambda r, n: graph_text(n, [(*e, r.randint(1, 1000)) for e in connected(r, n)]), of_numbers(is_graph), of_numbers(lambda x: sum(e[2] for e in x[1:]) > 2500), 11),
    "dag": (lambda r, n: graph_text(n, dag(r, n)), of_numbers(lambda x: x[0][1] == len(x) - 1 and is_dag(x[0][0], x[1:])), of_numbers(lambda x: bool({a for a, _ in x[1:]} & {b for _, b in x[1:]})), 6),
    "tests": (lambda r, n: several(r, n, lambda k: values(r, k)), of_numbers(lambda x: are_tests(x, is_list)), of_numbers(lambda x: len(x) > 3 and x[1] > x[3]), 6),
    "tests of permutations": (lambda r, n: several(r, n, lambda k: r.sample(range(1, k + 1), k)), of_numbers(lambda x: are_tests(x, is_permutation)), of_numbers(lambda x: any(p[0] > 2 for p in x[2::2])), 5),
    "grid": (lambda r, n: text((n, m := r.randint(4, n)), *(["".join(r.choices("..#", k=m))] for _ in range(n))), is_grid, lambda data: "##" in data, 3),
    "queries": (lambda r, n: text((n, q := r.randint(4, n)), values(r, n), *(query(r, n) for _ in range(q))), of_numbers(are_queries), of_numbers(lambda x: any(k == 2 and a != b for k, a, b in x[2:])), 7),
}  # fmt: skip
