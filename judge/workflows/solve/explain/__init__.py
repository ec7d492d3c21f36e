"""Explains why a solution is slow: by how much, how its time grows, and on which line."""
