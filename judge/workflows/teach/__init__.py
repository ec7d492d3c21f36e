"""Grades a class: who sent what, judging it here or on a cluster, and keeping the results."""
