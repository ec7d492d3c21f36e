"""Shows how strong a problem's cases are, by the slips in a right solution that they miss."""
