"""Validates and generates a problem's inputs from one description. It knows nothing of judging.

`notation.describe` reads a `format` and its `where` into a `description.Description`. `validate`
checks an input against that, `shapes` generates inputs from it, at random or to a `traits.Shape`,
and `cells` takes an input apart for the shrinker. `inference` goes the other way, from inputs to a
description. `unreached` lists the bounds that no input reaches, from a `tally` that `validate`
keeps.

An exported package carries `notation`, `validate` and all that they import as its validator, which
may run on Python 3.9. So those modules use only the standard library and `judge.names`, and no
`match` statement.
"""
