"""Writes a problem as a Kattis package."""
