"""Writes a problem as a package for Kattis or DOMjudge."""
