"""What a contestant does: submit, explain and stress a solution."""
