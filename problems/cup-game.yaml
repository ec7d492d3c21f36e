# yaml-language-server: $schema=.schema.json
title: Crab Cups
statement: cup-game/statement.md
time_limit: 2s
memory_limit: 256MiB
reference: ../submissions/cup-game/linked.c
validator: cup-game/validate.py
generator: cup-game/generate.py
generate:
  medium/random-1: 1 60000
  medium/random-2: 2 80000
groups:
  part1: {points: 30}
  medium: {points: 30, requires: [part1]}
  part2: {points: 40, time_limit: 75s, memory_limit: 512MiB, requires: [medium]}
submissions:
  slicing.py: TLE
  no_wrap.py: WA
  short_array.py: RE
