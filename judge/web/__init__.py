"""`judge serve`: pages and the Contest API. It decides nothing of who may see what: see View."""
