"""Measures the judge from outside. docs/performance.md has the method and the figures."""
