"""What things are called, and what the relation words mean."""
