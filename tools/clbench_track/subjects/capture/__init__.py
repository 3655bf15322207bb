"""Launches that the layer has saved from an application, and their replay."""
