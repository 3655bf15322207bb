"""Results in, findings out."""
