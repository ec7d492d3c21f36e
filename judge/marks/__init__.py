"""Puts a class's marks into a course site's sheet, for `grade` and the server alike."""
