"""Looks for inputs on which a solution fails, and shrinks them.

`sources` makes inputs, and `oracle` decides whether a solution fails on one. `stress` searches with
the two of them, and `shrink` makes what was found small.
"""
