"""Results kept for a workspace."""
