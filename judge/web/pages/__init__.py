"""Each page takes a Visit, makes one call down, and fills a template."""
