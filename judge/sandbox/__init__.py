"""Runs a program under limits and confinement. Reports facts, never a verdict."""
