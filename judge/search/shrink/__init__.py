"""Makes a failing input as small as it can be while it goes on failing.

`failures` is the way in for a solution that has failed. `shrinker` explains the method.
"""
