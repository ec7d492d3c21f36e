"""Reads problems and sets. Every format of a problem is loaded into the same `Problem`."""
