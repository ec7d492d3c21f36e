"""Guesses a description from inputs: `search` finds the format, and `facts` the rules."""
