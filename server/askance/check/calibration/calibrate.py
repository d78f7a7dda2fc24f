"""The last step of a check turns a verdict, or else an interrogation's scores, into `p_true`."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from statistics import fmean

from askance.check.calibration import features
from askance.check.calibration.features import Signals
from askance.check.uncertainty import formulas
from askance.check.uncertainty.scores import Scored, Scores
from askance.claims import Claim, Note
from askance.models.protocols import Models
from askance.models.store import fits
from askance.models.store.catalog import Model
from askance.notes import Code
from askance.presentation.marks import LEAN
from askance.text.quantities import quantities

# Scores are reported to this many digits, and a rating is made from them as they are reported.
_DIGITS = 4
_STEADY, _CLASHING, _DETAIL = 0.5, 0.25, 0.2
_NOTABLE = 0.03
# A source can be wrong, so no verdict is surer than this.
_SUREST = 0.01


@dataclass(frozen=True)
class _FittedScores:
    """The scores that need fitted weights. Each is None where it does not apply."""

    generality: float | None = None
    sampled: float | None = None
    own: float | None = None
    inherited: float | None = None


def calibrate(scored: Scored, models: Models) -> Claim:
    """Sources rate a claim where they give a verdict, and the generator only where they give none."""
    claim, scores = scored.claim, scored.scores
    if scores:
        fitted = _fitted_scores(claim.text, scores, models)
        claim = _reported(claim, scores, fitted)
        if claim.verdict == "unverified":
            return _rated_by_model(claim, scores, fitted, models)
    if claim.verdict == "disputed":
        return replace(claim, p_true=0.5, basis="sources")
    if claim.verdict in ("supported", "contradicted"):
        verifier = models.chosen["entailment"]
        return replace(claim, p_true=_rated_by_sources(claim, verifier), basis="sources").noted(*_caveat(verifier))
    return claim


def sureness(scored: Scored, models: Models) -> float:
    """Return how settled a claim is so far. A source's verdict settles it more than any rating does."""
    rated = calibrate(scored, models)
    return 1.0 if rated.basis == "sources" else 0.0 if rated.p_true is None else abs(rated.p_true - 0.5)


def _rated_by_sources(claim: Claim, verifier: Model) -> float:
    """The decision's own chance, moved by as much as the reader's calibration differs from the shipped one."""
    own, shipped = fits.of_verifier(verifier), fits.of_verifier(replace(verifier, fits=None))
    if claim.verdict == "supported":
        chance, shift = claim.support or 0.0, formulas.logit(own.supported) - formulas.logit(shipped.supported)
    else:
        chance, shift = (
            1 - (claim.refutation or 0.0),
            formulas.logit(own.contradicted) - formulas.logit(shipped.contradicted),
        )
    return round(min(max(formulas.sigmoid(formulas.logit(chance) + shift), _SUREST), 1 - _SUREST), 3)


def _fitted_scores(text: str, scores: Scores, models: Models) -> _FittedScores:
    fitted, generator = _FittedScores(), models.chosen["generator"]
    if signals := _signals(scores):
        known = features.generality(signals, fits.of_generator(generator).generality)
        fitted = replace(fitted, generality=0.0 if _is_past_cutoff(text, generator) else known)
    if scores.iuq and scores.is_own:
        fitted = replace(fitted, own=features.of_own_claim(scores.iuq.U_S_none, fits.of_generator(generator).own))
    inherited = None
    if scores.samples:
        weights = fits.of_verifier(models.chosen[models.nli_role]).samples
        sampled, alone = (
            features.from_samples(each, (scores.supportness or 0) * scores.sample_count, weights)
            for each in (scores.samples, replace(scores.samples, carried=0.0))
        )
        fitted, inherited = replace(fitted, sampled=sampled), max(alone - sampled, 0.0)
    elif scores.iuq:
        inherited = scores.iuq.U_S - formulas.propagated(1 - scores.iuq.U_R, [1 - (scores.consistency or 0)])
    return replace(fitted, inherited=inherited if scores.doubted_before else None)


def _reported(claim: Claim, scores: Scores, fitted: _FittedScores) -> Claim:
    """Put the scores and the uncertainty into the claim."""
    named: dict[str, float | None] = {"supportness": scores.supportness, "consistency": scores.consistency}
    for group in (scores.answers, scores.shown, scores.samples, scores.iuq, fitted):
        named |= asdict(group) if group else {}
    if scores.doubted_before and fitted.inherited and fitted.inherited >= _NOTABLE:
        code = Code.INHERITED_UNCERTAINTY if scores.samples else Code.INHERITED_U_S
        claim = claim.noted(code(round(fitted.inherited, _DIGITS), scores.doubted_before))
    return replace(
        claim,
        scores={name: round(score, _DIGITS) for name, score in named.items() if score is not None},
        uncertainty=round(_uncertainty(scores, fitted), _DIGITS),
        probed="deep" if scores.iuq else "standard" if scores.answers else None,
        sampled=scores.samples is not None,
    )


def _uncertainty(scores: Scores, fitted: _FittedScores) -> float:
    if fitted.sampled is not None:
        return 1 - fitted.sampled
    if scores.iuq:
        # Without propagation, because text that people wrote passes no doubt from claim to claim.
        return scores.iuq.U_S_none
    said = [scores.answers.siding if scores.answers else None, scores.shown.recall if scores.shown else None]
    return 1 - fmean([each for each in said if each is not None] or [scores.shown.belief if scores.shown else 0.5])


def _signals(scores: Scores) -> Signals | None:
    if not scores.shown:
        return None
    named = asdict(scores.shown) | (
        asdict(scores.answers) | {"supportness": scores.supportness} if scores.answers else {}
    )
    return Signals(**{name: round(score, _DIGITS) for name, score in named.items() if score is not None})


def _is_past_cutoff(text: str, generator: Model) -> bool:
    """A model knows little of the year in which its training text ends, and nothing after."""
    years = [quantity.value for quantity in quantities(text) if quantity.is_year]
    return generator.cutoff_year is not None and max(years, default=0) >= generator.cutoff_year


def _rated_by_model(claim: Claim, scores: Scores, fitted: _FittedScores, models: Models) -> Claim:
    generator = models.chosen["generator"]
    if fitted.own is not None:
        return replace(claim, p_true=round(round(fitted.own, _DIGITS), 3), basis="model").noted(*_caveat(generator))
    odds = [] if fitted.sampled is None else [formulas.logit(round(fitted.sampled, _DIGITS))]
    is_unshared = scores.samples is not None and not scores.samples.sharing
    if (signals := _signals(scores)) and fitted.generality is not None:
        signals, fit = replace(signals, generality=round(fitted.generality, _DIGITS)), fits.of_generator(generator)
        weights = fit.deep if scores.iuq else fit.standard if scores.answers or not fit.heads else fit.first
        lean = features.lean(signals, weights, deep=scores.iuq is not None)
        # Only answers of its own that bear a claim out let the model speak up for one that no sample shares.
        odds.append(min(lean, 0) if is_unshared and signals.agreement < formulas.MAJORITY else lean)
        claim = claim.noted(*_explanations(signals, generator, is_even=abs(lean) < formulas.logit(LEAN)))
    # The samples and the model offset each other where they differ, and do not count twice where they agree.
    p_true = round(formulas.sigmoid(max([0, *odds]) + min([0, *odds])), 3)
    rater = generator if scores.shown else models.chosen[models.nli_role]
    return replace(claim, p_true=p_true, basis="model").noted(*_caveat(rater))


def _explanations(signals: Signals, generator: Model, *, is_even: bool) -> Iterator[Note]:
    if not signals.generality and generator.cutoff_year:
        yield Code.PAST_CUTOFF(generator.cutoff_year)
    elif signals.is_scattered and is_even:
        yield Code.IGNORANT()
    elif signals.generality < _DETAIL and signals.agreement < formulas.MAJORITY:
        yield Code.OBSCURE()
    elif signals.is_scattered:
        is_true = (signals.belief if signals.recall is None else signals.recall) > formulas.MAJORITY
        yield Code.SCATTERED_BUT_TRUE() if is_true else Code.SCATTERED_BUT_FALSE()
    elif (signals.steadiness or 0) >= _STEADY and signals.siding < _CLASHING:
        yield Code.TORN() if is_even else Code.STEADY_CLASH()


def _caveat(model: Model) -> Iterator[Note]:
    if not fits.is_fitted(model):
        yield Code.UNCALIBRATED(model.shown_name)
