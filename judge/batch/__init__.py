"""Judges many people's solutions, on this machine or on a cluster."""
