"""Sorts what a teacher has downloaded into students, and their files into solutions."""
