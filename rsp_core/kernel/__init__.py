"""The compiled agent loop: arrays in, arrays out."""
