"""The quantitative claims of Burridge (2015), checked against results files."""
