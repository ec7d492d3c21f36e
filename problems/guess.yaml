# yaml-language-server: $schema=.schema.json
title: Guess the Number
statement: guess/statement.md
time_limit: 1s
interactor: {program: guess/talk.py, protocol: kattis}
input:
  format: secret
  where: {secret: 1..1000}
submissions:
  count_up.py: WA
  no_flush.c: TLE
