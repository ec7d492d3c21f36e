"""Presents results: on a terminal, and as JSON, CSV, JUnit XML or HTML.

Most modules serve one command. Their `lines` yields styled text for `screen.show`, and their
`as_json` returns the data for `screen.show_json`.
"""
