"""A problem's cases. `case_set.CaseSet` is the way in, for the commands and the server alike."""
