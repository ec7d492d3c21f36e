"""The Kattis problem package format: legacy, 2025-09, and the drafts between them."""
