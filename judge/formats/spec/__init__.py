"""The mappings that a spec nests. Each module declares the keys of one, and says what they mean.

The spec's own keys are in `formats/native.py`.
"""
