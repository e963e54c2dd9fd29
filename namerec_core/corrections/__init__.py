"""What a user says is right, which wins over every model."""
