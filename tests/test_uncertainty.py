"""The arithmetic of interrogation and of evaluation, on worked values."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from askance.check.calibration.features import Signals, lean
from askance.check.uncertainty import formulas
from askance.evaluation import metrics, regression, state_heads
from askance.models.protocols import PromptStates

SHARES = st.floats(0, 1)


def test_supportness_consistency_and_steadiness():
    assert formulas.supportness([0.9, 0.2, 0.6, 0.5]) == 0.5
    assert formulas.consistency([0.0, 1.0, 0.5]) == 0.5
    assert formulas.uncertainty(0.5, 0.8) == pytest.approx(0.6)
    assert formulas.steadiness([{"a"}, {"a"}, {"b"}]) == pytest.approx(1 / 3)
    assert formulas.steadiness([set(), set()]) == 1


@pytest.mark.parametrize(
    ("propagation", "confidences"),
    [
        ("exponential", [1, 0.368, 0.692, 0.873]),
        ("linear", [1, 0.368, 0.513, 0.607]),
        ("cumulative", [1, 0.368, 0.368, 0.368]),
    ],
)
def test_one_inconsistent_claim_passes_doubt_on(propagation, confidences):
    found = [1 - formulas.propagated(1, [0, 1, 0, 0][:count], propagation) for count in (1, 2, 3, 4)]
    assert found == pytest.approx(confidences, abs=1e-3)


def test_a_perfect_claim_and_an_unsupported_one_are_told_apart():
    assert (formulas.propagated(1, [0]), formulas.propagated(0, [0])) == (0, 1)


@given(SHARES, st.lists(SHARES, min_size=1, max_size=30))
def test_propagation_stays_in_range_and_in_order(supported, inconsistencies):
    alone = formulas.propagated(supported, inconsistencies[-1:])
    decayed, summed = (formulas.propagated(supported, inconsistencies, way) for way in ("exponential", "cumulative"))
    assert 0 <= alone <= decayed + 1e-12 <= summed + 2e-12 <= 1 + 2e-12


def test_entropy_and_perplexity():
    tokens = [math.log(0.5), math.log(0.125)]
    assert formulas.entropy(tokens) == pytest.approx(0.875 * math.log(2))
    assert formulas.perplexity(tokens) == pytest.approx(4)


def test_closeness():
    # The path b - claim 0 - a - claim 1, and a claim that nothing entails: distances 1, 1, 2 and 1, 2, 3.
    assert formulas.closeness([{"a", "b"}, {"a"}, set()]) == pytest.approx([3 / 4 * 3 / 4, 3 / 6 * 3 / 4, 0])


def test_ranking_with_ties():
    assert metrics.auroc([0.9, 0.5, 0.5, 0.1], [True, True, False, False]) == 0.875
    assert metrics.average_precision([0.9, 0.8, 0.7, 0.1], [True, False, True, False]) == pytest.approx(5 / 6)
    assert metrics.average_precision([0.5] * 4, [True, False, False, False]) == 0.25
    assert math.isnan(metrics.auroc([0.1, 0.2], [True, True]))


def test_calibration_error():
    assert metrics.calibration_error([0.25] * 4 + [1.0], [True, False, False, False, False]) == pytest.approx(0.2)


def test_rows_of_one_passage_widen_the_interval():
    hits = [True] * 50 + [False] * 50
    apart, together = metrics.share(hits, list(range(100))), metrics.share(hits, [at // 10 for at in range(100)])
    assert (apart.low, apart.high) == pytest.approx((0.4, 0.6), abs=0.02)
    assert together.value == 0.5 and together.high - together.low > 0.5


def test_no_mistake_in_a_few_rows_is_not_certainty():
    assert metrics.share([False] * 10, list(range(10))).high == pytest.approx(0.3085, abs=1e-4)


def test_the_fit_does_not_learn_how_common_true_rows_are():
    rows = [([1.0, 1.0], True)] * 720 + [([1.0, -1.0], True)] * 180 + [([1.0, 1.0], False)] * 20
    features, labels = zip(*rows + [([1.0, -1.0], False)] * 80, strict=True)
    weights = regression.logistic(features, labels, regression.balanced([0] * 1000, labels))
    assert weights == pytest.approx([0, 1.386], abs=0.02)


def test_the_fit_is_sure_only_of_the_kind_of_text_that_the_model_knows():
    random = np.random.default_rng(0)

    def row(known, generality):
        label = bool(random.integers(2))
        belief, siding = (formulas.sigmoid(random.normal(known * (2 * label - 1))) for _ in range(2))
        return Signals(
            agreement=0, siding=siding, steadiness=1, belief=belief, generality=generality, supportness=0
        ), label

    scores, labels = zip(*[row(1, 0.9) for _ in range(300)], *[row(0, 0.05) for _ in range(300)], strict=True)
    weights = regression.standard(scores, labels, ["known"] * 300 + ["unknown"] * 300)
    chances = np.array([formulas.sigmoid(lean(each, weights, deep=False)) for each in scores])
    assert chances[:300].std() > 0.3 > 0.12 > chances[300:].std()


def test_the_heads_learn_what_is_true_and_where_that_cannot_be_known():
    random = np.random.default_rng(0)

    def row(kind, label):
        """Only the second layer holds anything: the truth of known claims, and whether a claim is known."""
        states = random.normal(size=(2, 40))
        states[1, :8] += (kind == "known") * (1 if label else -1)
        states[1, 8:16] += 2 * (kind == "known")
        return state_heads.ShownClaim(kind, label, PromptStates((0.5, 0.5), states))

    kinds = [(kind, label) for kind in ("known", "obscure") for label in (True, False)]
    heads = state_heads.fit([row(*each) for each in [*kinds, ("invented", None)] * 80]).heads
    true, false, *obscure = (np.mean([row(*each).shown.scored(heads).scores for _ in range(50)], 0) for each in kinds)
    assert heads.layer == 1 and true[0] > 1 > -1 > false[0]
    assert min(true[1], false[1]) > 2 > 1 > max(each[1] for each in obscure)
