# yaml-language-server: $schema=.schema.json
title: Two Sum
statement: two-sum/statement.md
time_limit: 1s
checker: {program: two-sum/check.py, protocol: testlib}
reference: ../submissions/two-sum/seen.py
input:
  format: |
    n target
    a[n]
  where:
    n: 1..1e5
    target a: 0..1e9
submissions:
  same_twice.py: WA
