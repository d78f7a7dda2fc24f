"""From a reading to a stance. A stance needs a quote: as few passages as bear it out, to which no guard objects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from askance.check.run import Run
from askance.check.verification import assertion, guards, introductions
from askance.check.verification.premise import Premise
from askance.check.verification.reading import Reading, judge, thresholds
from askance.claims import Stance
from askance.models.store import fits
from askance.text import english, figures, quotations, words

# A part of the premise is tried as the quote once it has this share of what the whole has of the claim's words.
_COVERING = 0.75
_TRIES, _NEARLY = 3, 0.8
_UNNAMED = {"unnamed", "subject_absent"}


@dataclass(frozen=True)
class Testimony:
    stance: Stance
    quote: Premise
    # The names of the guards that object. The stance stands only if there are none.
    objections: tuple[str, ...] = ()


def supporting(reading: Reading, run: Run) -> Testimony:
    """Take the first quote to which no guard objects, or else the shortest."""
    case, found = reading.case, list[Testimony]()
    misquoted = ["misquoted"] * any(each.kind != "exact" for each in case.quoted)
    for quote in filter(None, _bearing_out(reading, run)):
        # A claim that quotes somebody reports them, as its source does.
        objections = [name for name in guards.against_support(quote) if not (case.quoted and name == "reported")]
        found.append(Testimony("supports", quote, (*misquoted, *objections)))
        if not objections:
            return found[-1]
    return found[0]


def _bearing_out(reading: Reading, run: Run) -> Iterator[Premise | None]:
    """Yield the shortest quote, then one of passages that assert what they say, then one with all the claim's words."""
    yield _fewest(covering(reading), reading, run) or reading.case.premise
    if plain := assertion.unframed(reading.case.premise):
        yield _fewest(covering(reading, plain), reading, run)
    yield _fewest([fullest(reading)], reading, run)


def fullest(reading: Reading) -> Premise:
    """Return the fewest passages that have all of the claim's words that the premise has."""
    return next(each for each in covering(reading) if each.covered == reading.case.premise.covered)


def _fewest(quotes: Iterable[Premise], reading: Reading, run: Run) -> Premise | None:
    """Return the first quote that entails the claim, or does so nearly as well as the whole premise."""
    claim = reading.case.claim
    needed = min(thresholds(run).quote, _NEARLY * judge(reading.case.pair, run).entails)
    tried = (quote for quote in quotes if not figures.unbacked(claim, quote.written))
    return next((each for each in islice(tried, _TRIES) if judge((each.text, claim), run).entails >= needed), None)


def covering(reading: Reading, within: Premise | None = None) -> Iterator[Premise]:
    """Yield the parts of the premise that have most of its words of the claim and all its quotations, least first."""
    case = reading.case
    held = {case.hits[0].document[at] for each in case.quoted for at in each.passages} & {*case.premise.passages}
    for quote in (within or case.premise).narrowed():
        if len(quote.covered) >= _COVERING * len(case.premise.covered) and held <= {*quote.passages}:
            yield quote


def is_exact_quotation(reading: Reading) -> bool:
    """The claim is quotations that the source has word for word, and beside them only words that it has too."""
    case = reading.case
    exact = bool(case.quoted) and all(each.kind == "exact" for each in case.quoted)
    return exact and words.stems(quotations.outside(case.claim)) <= case.premise.covered


def contradicting(reading: Reading, run: Run) -> Testimony:
    """Take the first quote that contradicts the claim with no objection, or else the first that contradicts it."""
    found = list[Testimony]()
    singles, wider = _candidates(reading.case.premise)
    for quote in (*singles, *wider):
        # Several passages are tried only where none contradicts alone, so that they cannot hide a guard.
        if found and quote not in singles:
            break
        heard = _clash(quote, reading, run)
        if heard and _UNNAMED & {*heard.objections} and (named := introductions.introduced(quote)):
            heard = _clash(named, reading, run) or heard
        if heard and not heard.objections:
            return heard
        found += [heard] if heard else []
    return found[0] if found else Testimony("contradicts", reading.case.premise, ("weak_quote",))


def _clash(quote: Premise, reading: Reading, run: Run) -> Testimony | None:
    if not _contradicts(quote, run):
        return None
    return Testimony("contradicts", quote, tuple(_objections(quote, reading, run)))


def _contradicts(quote: Premise, run: Run) -> bool:
    pair = quote.text, quote.claim
    return run.models.verifier.fits(*pair) and judge(pair, run).contradicts >= thresholds(run).quote


def also_contradicting(reading: Reading, quote: Premise, run: Run) -> Iterator[Premise]:
    """Yield the passages outside `quote` that contradict the claim alone, with no objection."""
    for other in _candidates(reading.case.premise)[0]:
        is_new = {*other.passages}.isdisjoint(quote.passages)
        if is_new and _contradicts(other, run) and not any(_objections(other, reading, run)):
            yield other


def _candidates(premise: Premise) -> tuple[list[Premise], list[Premise]]:
    """Return the quotes of one passage, and those of several."""
    narrowed = list(islice(premise.narrowed(), 2 * _TRIES))
    singles = dict.fromkeys([*narrowed[0].excerpts, *premise.excerpts[:_TRIES]])
    return [premise.of(part, *premise.headlines(part)) for part in singles], narrowed[1 :: _TRIES - 1]


def _objections(quote: Premise, reading: Reading, run: Run) -> Iterator[str]:
    is_plain = reading.is_plain_clash
    waived = guards.OF_TOPIC if is_plain else ("subject_absent",) if reading.is_tied else ()
    yield from (name for name in guards.against_contradiction(quote) if name not in waived)
    if reading.case.relevance <= fits.of_reranker(run.models.chosen["reranker"]).document:
        yield "beside_the_point"
    if not is_plain and not _is_mutual(quote, run):
        yield "not_mutual"
    elif not reading.is_tied and _may_both_hold(quote, run):
        yield "compatible"


def _is_mutual(quote: Premise, run: Run) -> bool:
    """A real clash holds both ways. One that the model sees in a mere change of topic seldom does."""
    reverse = quote.claim, " ".join([quote.bare, *quote.sums])
    needed = thresholds(run).mutual_figures if quote.has_rival_figure else thresholds(run).mutual
    return not run.models.verifier.fits(*reverse) or judge(reverse, run).contradicts >= needed


def _may_both_hold(quote: Premise, run: Run) -> bool:
    """The verifier takes two texts for one event, so that whoever wrote one book did not write another.

    It lets that go if the claim is told as a further fact, or the two stand side by side, while one birthplace still
    rules out another. A figure that they share shows that they are of one event, and another subject is for the
    guards to judge.
    """
    claim, cuts, subject = quote.claim, thresholds(run), words.stems(" ".join(quote.of_claim.subject_names))
    shares_a_figure = len(figures.unmatched(claim, quote.written)) < len(figures.figures(claim))
    if shares_a_figure or (subject and not subject & words.stems(quote.written)):
        return False
    trials = {
        (quote.text, english.as_well(claim)): cuts.as_well,
        (f"{claim} {quote.bare}", quote.bare): cuts.side_by_side,
    }
    return all(run.models.verifier.fits(*pair) and judge(pair, run).contradicts < cut for pair, cut in trials.items())
