import pytest

from rsp_core.sweep.ranges import expand


@pytest.mark.parametrize(
    ("spec", "whole", "expected"),
    [
        ({"from": 0, "to": 3}, True, [0, 1, 2, 3]),
        ({"from": 2**62, "to": 2**62 + 1}, True, [2**62, 2**62 + 1]),
        ({"from": 20, "to": 27, "step": 3}, True, [20, 23, 26]),
        ({"from": 0.1, "to": 0.4, "step": 0.1}, False, [0.1, 0.2, 0.3, 0.4]),
        ({"from": 0.4, "to": "1e-1", "points": 4}, False, [0.4, 0.3, 0.2, 0.1]),
        ({"from": 1e-5, "to": 1e-2, "points": 4, "scale": "log"}, False, [1e-5, 1e-4, 1e-3, 1e-2]),
        ({"from": 10, "to": 100, "points": 3, "scale": "log"}, True, [10, 32, 100]),
    ],
)
def test_ranges_give_the_numbers_that_people_would_type(spec, whole, expected):
    assert expand("x", spec, whole=whole) == expected


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"from": 0, "to": 1}, "needs `points` or `step`"),
        ({"from": 0, "to": 1, "points": 3, "step": 1}, "both"),
        ({"from": 0, "to": 1, "points": 1}, "`points`.*from 2"),
        ({"from": 0, "to": 1, "point": 3}, "Did you mean 'points'"),
        ({"from": 1, "to": 0, "step": 0.1}, "never gets from 1 to 0"),
        ({"from": 0, "to": 1, "step": 1e-12}, "limit is 10,000,000"),
        ({"from": 0, "to": 1, "points": 3, "scale": "log"}, "above 0"),
        ({"from": 1, "to": 2, "scale": "log"}, "needs `points`"),
        ({"from": 1, "to": 2, "points": 3, "scale": "ln"}, "scale must be linear or log"),
        ({"to": 1, "points": 3}, "lacks the key 'from'"),
    ],
)
def test_bad_ranges(spec, message):
    with pytest.raises(ValueError, match=message):
        expand("x", spec, whole=False)
