"""A problem's input, described once, to validate, generate and shrink by. It knows no judging."""
