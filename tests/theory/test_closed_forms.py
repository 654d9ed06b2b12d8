import numpy as np
import pytest

import rsp_core as rsp


def test_the_papers_own_numbers():
    forms = rsp.closed_forms(memory=100)
    assert forms.epsilon_c_limit == pytest.approx(2 * np.pi / 16875)
    assert forms.period_c == pytest.approx(750 * np.sqrt(3 * np.pi))
    angle = 8 * np.sqrt(np.pi / 3) / 30
    assert forms.epsilon_c == pytest.approx(256 * np.pi**1.5 / np.sin(angle) / (81 * 3**0.5 * 1e5))


def test_the_coefficients_lead_the_exact_derivatives():
    forms = rsp.closed_forms(memory=9998)
    exact = rsp.response(memory=9998, payoffs=(1, 1, 1), weight=[1 / 3] * 3).derivative[:2]
    np.testing.assert_allclose(exact, [[forms.a, forms.b], [-forms.b, -forms.c]], atol=0.42)
    assert forms.c - forms.a == pytest.approx(0.75 * 3**0.5 / np.pi)


def test_the_root_solves_equation_50_and_crosses_near_equation_56():
    forms = rsp.closed_forms(memory=1000, epsilon_m2=[3.70, 3.76, 50, 1e4])
    root, epsilon = forms.growth_rate + 1j * forms.frequency, forms.epsilon
    delayed = 3j * 3**0.5 * epsilon / (4 * (np.pi * 1000) ** 0.5) * (1 - np.exp(-root * 1000))
    np.testing.assert_allclose(root**2 + epsilon * root, delayed, rtol=1e-9)
    assert (np.sign(forms.growth_rate) == [-1, 1, 1, 1]).all()
