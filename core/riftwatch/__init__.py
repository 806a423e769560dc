"""Riftwatch measures hostility between the sides of an online debate."""
