"""A local online judge."""
