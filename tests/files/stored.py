import xarray as xr

CF = "ancillary_variables", "flag_values", "flag_meanings"
CF_FILE = "Conventions", "title", "source"


def assert_stored(stored, expected):
    """A file's variable is the call's, but for the attributes that the CF conventions add."""
    stored = stored.copy()
    stored.attrs = {key: value for key, value in stored.attrs.items() if key not in CF}
    xr.testing.assert_identical(stored, expected)


def assert_file(path, expected):
    stored = xr.load_dataset(path)
    assert stored.variables.keys() == expected.variables.keys()
    assert stored.coords.keys() == expected.coords.keys()
    assert {
        key: value for key, value in stored.attrs.items() if key not in CF_FILE
    } == expected.attrs
    for name, variable in expected.variables.items():
        assert_stored(stored[name].variable, variable)
