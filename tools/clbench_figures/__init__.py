"""Generates the tables in the README and docs/ from the results in results/."""
