"""Selecting from results files, and printing what is selected."""
