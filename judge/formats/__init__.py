"""Problem formats. Each yields the same Problem."""
