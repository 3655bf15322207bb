"""The model of a result, its readers and its writer."""
