"""Moved to `judge.cases.descriptions`; import that."""

from judge.cases.descriptions import broken_rule, check, description, located

__all__ = ["broken_rule", "check", "description", "located"]
