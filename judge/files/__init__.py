"""Files as such: archives, the cache folder, and YAML documents."""
