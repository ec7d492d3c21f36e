"""Reads what a statement in English says of its input. `matching.StatementReader` is the way in.

| Module | Does |
| --- | --- |
| `markup` | Rewrites Markdown, HTML or text in one plain form |
| `sections` | Finds the sentences that speak of the input, and a template of its lines |
| `outline` | Lists the lines that the statement gives the input, and the symbols on each |
| `matching` | Proposes layouts from the outline, and gives each variable of a format its symbol |
| `comparisons`, `bounds` | Read inequalities, and turn them into the ends of ranges |
| `subject` | Finds the sentences that are about one variable |
| `phrases` | Reads the other guarantees: sums, letters, orders, trees and graphs |

This is pattern matching on prose, so it can be wrong. Each finding is therefore only a `Claim`,
which `guess` keeps if every example agrees with it.
"""
