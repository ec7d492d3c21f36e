"""Cuts a failing input down while it goes on failing."""
