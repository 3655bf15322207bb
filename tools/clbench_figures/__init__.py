"""Generates the manual's tables and charts from results/ and data/."""
