"""What a problem's author provides beside its cases: tools, jury solutions and templates."""
