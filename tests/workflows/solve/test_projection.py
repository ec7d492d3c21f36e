"""What `explain` expects of a family at full size, from smaller runs."""

import pytest

from judge.workflows.solve.explain.projection import at_full_size, by_power

USUAL = {1 / 64: 0.001, 1 / 16: 0.004, 1: 0.064}


def costs(excess, power, shares=(1 / 64, 1 / 16)):
    """The costs of a family that takes `excess` more than the usual at full size."""
    return {share: USUAL[share] + excess * share**power for share in shares}


@pytest.mark.parametrize("power", [1, 1.5, 2, 3])
def test_two_runs_give_the_growth_of_the_excess(power):
    assert at_full_size(costs(5, power), USUAL, 0) == pytest.approx(5.064)


def test_after_one_run_the_excess_is_taken_to_be_quadratic():
    assert at_full_size(costs(5, 2, [1 / 16]), USUAL, 0) == pytest.approx(5.064)


def test_what_grows_fast_outranks_what_is_slower_now():
    linear, cubic = costs(0.5, 1), costs(9, 3)
    assert linear[1 / 16] > cubic[1 / 16]
    assert at_full_size(linear, USUAL, 0) < at_full_size(cubic, USUAL, 0)


def test_an_excess_within_the_noise_is_not_magnified():
    assert at_full_size({1 / 16: 0.005}, USUAL, 0.002) == pytest.approx(0.08)
    assert at_full_size({1 / 16: 0.002}, USUAL, 0) == pytest.approx(0.032)
    assert at_full_size({1 / 16: 0}, {1 / 16: 0, 1: 0.064}, 0) == 0.064


def test_an_excess_that_shrinks_still_counts_as_linear():
    assert at_full_size({1 / 64: 0.5, 1 / 16: 0.014}, USUAL, 0) == pytest.approx(0.224)


def test_a_run_at_full_size_needs_no_guess():
    assert at_full_size({1 / 16: 9, 1: 0.3}, USUAL, 0) == 0.3


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({1 / 64: 9, 1 / 16: 1, 1 / 4: 16, 1: 0}, 256),
        ({1 / 16: 1, 1 / 4: 1}, 4),
        ({1 / 16: 0, 1 / 4: 1}, 4),
        ({1: 5}, 0),
    ],
    ids=["quadratic", "flat", "one run", "none"],
)
def test_the_usual_cost_is_extended_by_a_power(known, expected):
    assert by_power(known) == pytest.approx(expected)
