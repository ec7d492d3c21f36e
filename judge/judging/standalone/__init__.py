"""Checkers that also run with no judge: an exported package holds these files as they are.

So each imports only the standard library, and works on Python 3.9 and PyPy. As programs they speak
Kattis's protocol.
"""
