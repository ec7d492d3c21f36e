"""The one judging path: build, run, check, score."""
