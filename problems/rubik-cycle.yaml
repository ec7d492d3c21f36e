# yaml-language-server: $schema=.schema.json
title: Rubik Cycle
statement: rubik-cycle/statement.md
time_limit: 2s
memory_limit: 256MiB
reference: ../submissions/rubik-cycle/order.py
input:
  format: |
    *: turns
  where:
    lines: 1..5000
    turns: "[FBUDLRfbudlr]{1..80}"
generator: rubik-cycle/generate.py
generate:
  random-20: 1 20
  random-751: 2 751
submissions:
  rotate.py: {python: TLE, pypy: [AC, TLE]} # PyPy is too near the limit to promise either
  rotate_deepcopy.py: TLE
  rotate_numpy.py: {python: TLE, pypy: TLE, needs: numpy}
  longest_cycle.py: WA
