"""One page, usable offline, with everything that a config has made."""
