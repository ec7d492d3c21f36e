"""Work with files that knows nothing of problems: archives, the cache, YAML, safe writes."""
