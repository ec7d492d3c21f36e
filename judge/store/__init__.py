"""Stores a workspace's results and contests in one SQLite file."""
