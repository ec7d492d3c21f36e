from judge.marks.matching import Matched

__all__ = ["Matched"]
