"""What a solution is: a main file and the sources that it uses, gathered by one rule."""
