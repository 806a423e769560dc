"""What runs continuously."""
