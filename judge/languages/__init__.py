"""Languages as data: the built-in table, a workspace's additions, and the programs they name."""
