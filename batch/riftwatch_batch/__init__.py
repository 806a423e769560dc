"""What runs over a finished snapshot of the store."""
