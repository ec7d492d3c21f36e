"""A contest, a homework or a workspace, as a server runs it. Nothing here knows of HTTP."""
