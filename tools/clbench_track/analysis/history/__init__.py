"""Orders results by commit and finds lasting steps."""
