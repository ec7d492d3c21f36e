"""Runs a contest, a homework or a workspace for the server. Nothing here knows of HTTP."""
