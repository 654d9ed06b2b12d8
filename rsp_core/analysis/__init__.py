"""Amplitudes, periods and scaling laws from trajectories."""
