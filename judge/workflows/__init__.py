"""What users do, put together from the judging path."""
