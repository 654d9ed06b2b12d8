"""The versions of the formats that docs/files.md describes."""

# Of a config's results files, and of the store.
FORMAT_VERSION = 1
# Of analysis.nc and fit.nc.
PENNIES_FORMAT_VERSION = 1
