import numpy as np
import pytest

import rsp_core as rsp


@pytest.mark.parametrize("payoffs", [(2, 1, 1), (1, 1, 1), (3, 5, 2)])
def test_domains_are_the_papers_equations_2_to_4(payoffs):
    reply = rsp.domains(memory=30, payoffs=[payoffs, (7, 1, 1)]).reply[0]
    r, s = (sum(payoffs) * count for count in np.indices(reply.shape))
    _, beta, gamma = 30 * np.array(payoffs)
    regions = [
        r + s > 30 * sum(payoffs),
        (s > gamma) & (r + s > beta + gamma),
        (r < beta) & (r + s < beta + gamma),
        (r > beta) & (s < gamma),
    ]
    np.testing.assert_array_equal(reply, np.select(regions, [np.nan, 0, 1, 2], 3))


def test_a_huge_lattice_is_refused():
    with pytest.raises(ValueError, match="memory 5000 makes 25,010,001 points"):
        rsp.domains(memory=5000, payoffs=(1, 1, 1))
