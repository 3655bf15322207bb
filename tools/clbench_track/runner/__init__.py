"""Builds and runs benchmark executables, for `record` and `ab`."""
