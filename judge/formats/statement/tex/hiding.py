"""The names that hide a jury's notes here, and that Kattis's own TeX does not know.

`commands` gives them their meanings. An export rewrites a statement that uses any of them.
"""

COMMENT = "comment"
SOLUTIONS = ("solution", "solutions", "tutorial", "editorial")
ENVIRONMENTS = (COMMENT, *SOLUTIONS)

EXCLUDERS = ("excludecomment", "excludeversion")
DEFINERS = ("NewEnviron", "RenewEnviron")
NOTES = ("todo", "pdfcomment")
TUTORIAL = "Tutorial"
COMMANDS = (*EXCLUDERS, *DEFINERS, *NOTES, TUTORIAL)
