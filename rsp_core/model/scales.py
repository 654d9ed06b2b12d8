"""The paper's large-memory limits at the onset of cycles in the symmetric game."""

import math

ONSET_EPSILON_M2 = 32 * math.pi / 27  # Burridge (2015), equation 56


def onset_period(memory: float) -> float:
    """Equation 57. It is the unit of the parameter `periods`."""
    return 0.75 * math.sqrt(3 * math.pi * memory**3)
