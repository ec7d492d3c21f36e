"""The launcher: a slim process that starts one run at a time and watches it.

It runs as `python -S -I` and imports as little as it can, since its start is part of every wait
and the kernel charges its size to each program that it starts.
"""
