"""Packing runs into vector lanes, and playing them on threads."""
