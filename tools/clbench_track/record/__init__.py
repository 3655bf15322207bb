"""Runs the benchmarks in several processes and files the results."""
