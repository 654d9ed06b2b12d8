"""Cores, memory, threads and progress."""
