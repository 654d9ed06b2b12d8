"""The mean-field theory: delay equations, the onset of cycles, and fluctuations below it."""
