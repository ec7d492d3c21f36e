"""Looks for inputs on which a solution fails, and shrinks them."""
