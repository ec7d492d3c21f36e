"""What a setter does: add cases, verify solutions, and choose limits."""
