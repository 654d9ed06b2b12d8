"""The game, best replies, and the parameters of a run."""
