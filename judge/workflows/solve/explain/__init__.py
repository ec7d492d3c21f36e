"""Why a solution is slow: how far over, how it grows, and which line."""
