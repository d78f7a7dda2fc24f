"""The last step of a check turns a verdict, or else an interrogation's scores, into `p_true`."""

from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, replace

from askance.check.calibration import features
from askance.check.calibration.features import Signals
from askance.check.uncertainty import formulas
from askance.check.uncertainty.scores import Scored, Scores
from askance.claims import Claim, Note
from askance.models.protocols import Models
from askance.models.store import fits
from askance.models.store.catalog import Model
from askance.notes import Code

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
    if scores.answers:
        fitted = replace(fitted, generality=features.general_knowledge(text, fits.of_generator(generator).generality))
    if scores.iuq and scores.is_own:
        fitted = replace(fitted, own=features.of_own_claim(scores.iuq.U_S_none, fits.of_generator(generator).own))
    inherited = None
    if scores.samples:
        weights = fits.of_verifier(models.chosen[models.nli_role]).samples
        sampled, alone = (
            features.from_samples(each, scores.supportness * scores.sample_count, weights)
            for each in (scores.samples, replace(scores.samples, carried=0.0))
        )
        fitted, inherited = replace(fitted, sampled=sampled), max(alone - sampled, 0.0)
    elif scores.iuq:
        inherited = scores.iuq.U_S - formulas.propagated(1 - scores.iuq.U_R, [1 - scores.consistency])
    return replace(fitted, inherited=inherited if scores.doubted_before else None)


def _reported(claim: Claim, scores: Scores, fitted: _FittedScores) -> Claim:
    """Put the scores and the uncertainty into the claim."""
    named: dict[str, float | None] = {"supportness": scores.supportness, "consistency": scores.consistency}
    for group in (scores.answers, scores.samples, scores.iuq, fitted):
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
        # Of the paper's scores, the one without propagation ranked our model's claims best.
        return scores.iuq.U_S_none
    return 1 - (scores.answers.siding if scores.answers else scores.supportness)


def _rated_by_model(claim: Claim, scores: Scores, fitted: _FittedScores, models: Models) -> Claim:
    generator = models.chosen["generator"]
    if fitted.own is not None:
        return replace(claim, p_true=round(round(fitted.own, _DIGITS), 3), basis="model").noted(*_caveat(generator))
    odds = [] if fitted.sampled is None else [formulas.logit(round(fitted.sampled, _DIGITS))]
    if scores.answers and fitted.generality is not None:
        measured = (*astuple(scores.answers), fitted.generality, scores.supportness)
        signals, fit = Signals(*(round(each, _DIGITS) for each in measured)), fits.of_generator(generator)
        odds.append(features.lean(signals, fit.deep if scores.iuq else fit.standard, deep=scores.iuq is not None))
        claim = claim.noted(*_explanations(signals))
    # The samples and the model offset each other where they differ, and do not count twice where they agree.
    p_true = round(formulas.sigmoid(max([0, *odds]) + min([0, *odds])), 3)
    rater = generator if scores.answers else models.chosen[models.nli_role]
    return replace(claim, p_true=p_true, basis="model").noted(*_caveat(rater))


def _explanations(signals: Signals) -> Iterator[Note]:
    if signals.is_ignorant:
        yield Code.IGNORANT()
        return
    if signals.is_scattered:
        yield Code.SCATTERED_BUT_TRUE() if signals.belief > formulas.MAJORITY else Code.SCATTERED_BUT_FALSE()
    elif signals.steadiness >= _STEADY and signals.siding < _CLASHING:
        yield Code.STEADY_CLASH()
    if signals.generality < _DETAIL:
        yield Code.OBSCURE()


def _caveat(model: Model) -> Iterator[Note]:
    if not fits.is_fitted(model):
        yield Code.UNCALIBRATED(model.shown_name)
