"""The ways in which a class's work may be laid out. `base` has the contract, `table` the list."""
