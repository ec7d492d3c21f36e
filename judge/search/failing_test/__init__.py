"""Finds the first test that fails, within a case whose input holds many. `search` is the way in.

`split` cuts the input into tests, and `answers` proposes where each test's answer ends. Both may
be mistaken, so `search` names a test only once runs have borne them out.
"""
