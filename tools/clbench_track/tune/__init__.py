"""Searches the kernels' tunables, and writes what it has confirmed into a file for clbench's --params."""
