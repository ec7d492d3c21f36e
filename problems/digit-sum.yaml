# yaml-language-server: $schema=.schema.json
title: Digit Sum
statement: digit-sum/statement.md
time_limit: 1s
points: 6
driver: {python: digit-sum/main.py, c: digit-sum/main.c}
attachments: [digit-sum/starter.py, digit-sum/starter.c]
hints:
  negative-*: Try a number below zero. Its sign is not a digit.
reference: ../submissions/digit-sum/divide.py
input:
  format: n
  where: {n: -1e9..1e9}
submissions:
  positive_only.py: WA
