"""Runs a program under limits and confinement. It reports facts, and never a verdict.

Two processes share the work. In the judge, a `Pool` lends a `Slot` to each job. A slot holds
`Sandbox` objects (`client.py`), and each of those talks over a socket to a launcher of its own.
The launcher (`launcher/`) is a small process that confines a run with Landlock and seccomp, starts
it, measures it and ends it. A `RunSpec` goes in, and a `RunResult` comes out (`spec.py`).
"""
