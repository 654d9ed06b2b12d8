"""Cores, memory, threads, ranks, signals and progress."""
