"""From a config to netCDF results: plans, shards and merging."""
