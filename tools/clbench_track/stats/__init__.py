"""Arrays in; intervals and steps out."""
