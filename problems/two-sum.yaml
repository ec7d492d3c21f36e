# yaml-language-server: $schema=../judge/formats/spec.schema.json
title: Two Sum
statement: two-sum/statement.md
time_limit: 1s
checker: {program: two-sum/check.py, protocol: testlib}
reference: ../submissions/two-sum/seen.py
validator: two-sum/validate.py
generator: two-sum/generate.py
submissions:
  same_twice.py: WA
