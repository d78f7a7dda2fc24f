"""Choosing what "she" or "the singer" stands for.

Each candidate takes the word's place, and the verifier says how well the passage bears that sentence out. Fitted
weights add what grammar says: how near the candidate is, and whether it is a subject.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from askance.check.analysis import Analysis
from askance.check.context import candidates, rewrite
from askance.check.context.candidates import Candidate
from askance.check.context.page import Meaning, PageSentence
from askance.check.context.pointers import Pointer, described, family
from askance.check.run import Run
from askance.claims import Gap
from askance.models.store import fits
from askance.notes import Code
from askance.text import english

MAX_READ = 4
# The chance from which a candidate is assumed, and that from which the assumption can carry a red mark.
ASSUMED, _SURE = 0.8, 0.9
# A candidate whose log-odds are this far behind the best before the verifier reads it is not read.
_HOPELESS = 3.5
# What these add to the log-odds. The fitting passages have no title, and no earlier word that was settled.
_OF_TITLE, _OF_CHAIN = 1.5, 1.5
# The passage must entail a thing in the place of "it" this well, and a name in the place of a description.
_FITS, _DESCRIBES = 0.5, 0.8
_PASSAGE = 700
_LEAST = 1e-4


@dataclass(frozen=True)
class Referent:
    """The likeliest candidate is `meant` if its margin is clear. `gap` is an earlier one that stands for the same."""

    meant: Meaning | None = None
    is_sure: bool = True
    gap: Gap | None = None
    # The names that could be meant, the likeliest first.
    offered: tuple[str, ...] = ()
    # Whether one of the likely ones is in the sentence itself.
    is_bound: bool = False


@dataclass(frozen=True)
class Setting:
    """A sentence in its place. Earlier sentences, and the headings and title, come nearest first."""

    own: Analysis
    lines: Sequence[PageSentence]
    above: Sequence[PageSentence]
    # The gaps that the sentence has so far.
    gaps: Sequence[Gap] = ()


def choose(pointer: Pointer, setting: Setting, run: Run) -> Referent:
    earlier, distance = _earlier_gap(pointer, setting)
    if pointer.family in (*english.NEAR, *english.FAR):
        # A bare "this" takes up all that was just said.
        return Referent(next((Meaning(f"“{line.text.rstrip('.')}”", line.origin) for line in setting.lines), None))
    if pointer.mention and (direct := _by_noun(pointer, setting, earlier, run)):
        return direct
    found = candidates.gather(pointer, setting.own, setting.lines, setting.above, run)
    newer = [
        each
        for each in found
        if any(
            at.is_subject and each.is_named and (at.distance or 0) <= distance and at.distance is not None
            for at in each.sightings
        )
    ]
    if earlier and not earlier.origin_code and (earlier.asks or earlier.certain) and not newer:
        return Referent(gap=earlier)
    if earlier and earlier.meant:
        chained = next((each for each in found if candidates.is_same(each.name, earlier.meant)), None)
        if chained is None:
            found.append(chained := Candidate(earlier.meant, is_named=True))
        chained.gap = earlier
    return _chosen(pointer, setting, found, run) if found else Referent()


def hypotheses(pointer: Pointer, setting: Setting, found: Sequence[Candidate]) -> list[tuple[str, str]]:
    """Pair the passage with the sentence as each candidate would make it."""
    wanted = {1, 2, *(each.sightings[0].distance for each in found if each.sightings)}
    lines = [line.text for distance, line in enumerate(setting.lines, 1) if distance in wanted or distance == 3]
    while len(lines) > 2 and sum(map(len, lines)) > _PASSAGE:
        del lines[len(lines) // 2]
    headings = [f"{line.text.rstrip('.')}." for line in setting.above[:2]]
    text = setting.own.text
    passage = " ".join([*reversed(headings), *reversed(lines)])[-_PASSAGE - 200 :]
    before, after = text[: pointer.start][-300:], text[pointer.end :][:200]
    return [
        (f"{passage} {before}{pointer.words}{after}".lstrip(), rewrite.filled(before, pointer.words, after, each.name))
        for each in found
    ]


def log_odds(chance: float) -> float:
    return math.log(max(chance, _LEAST) / max(1 - chance, _LEAST))


def _chosen(pointer: Pointer, setting: Setting, found: Sequence[Candidate], run: Run) -> Referent:
    of_verifier, *weights = fits.referents(run.models.chosen[run.models.embedder_role])

    leading = [each for each in found if any(at.is_subject and at.distance == 1 for at in each.sightings)]

    def prior(each: Candidate) -> float:
        """Being the page's topic counts for nothing against another who was the subject a sentence ago."""
        is_titled = any(at.distance is None for at in each.sightings)
        as_topic = _OF_TITLE * is_titled + _OF_CHAIN * bool(each.gap or _gap_of(each))
        is_displaced = each not in leading and any(other.is_named for other in leading)
        return float(np.dot(weights, candidates.signals(each))) + as_topic * (not is_displaced)

    ranked = sorted(((prior(each), each) for each in found), key=lambda pair: -pair[0])[:MAX_READ]
    priors, found = zip(*(pair for pair in ranked if pair[0] > ranked[0][0] - _HOPELESS), strict=True)
    is_personal = pointer.family in ("man", "woman")
    entails = [1.0]
    if len(found) > 1 or not is_personal:
        entails = [each.entails for each in run.compare(*hypotheses(pointer, setting, found))]
    said = np.array(priors) + of_verifier * np.array(list(map(log_odds, entails)))
    if is_personal and (both := _conjuncts(found)):
        # Both the weights and the verifier favour whoever is named first, so "A and B" is also read as "B and A".
        first, second = (found[at].sightings[0].mention.text for at in both)
        pairs = hypotheses(pointer, setting, [found[at] for at in both])
        turned = [(passage.replace(f"{first} and {second}", f"{second} and {first}"), told) for passage, told in pairs]
        for at, again in zip(both, run.compare(*turned), strict=True):
            said[at] = priors[both[0]] + of_verifier * (log_odds(entails[at]) + log_odds(again.entails)) / 2
    odds = np.exp(said)
    order = sorted(zip(odds / odds.sum(), entails, found, strict=True), key=lambda each: -each[0])
    chance, entailed, best = order[0]
    offered = tuple(each.name for _, _, each in order if each.is_named)
    choice = Referent(
        offered=offered,
        is_bound=any(each.is_in_sentence() for share, _, each in order if share > 1 - ASSUMED or each is best),
    )
    needed = 0 if is_personal else _DESCRIBES if pointer.mention else _FITS
    if pointer.mention and not pointer.certain and max(entails) < _FITS:
        return Referent()
    if chance < ASSUMED or entailed < needed or (not best.is_named and (is_personal or pointer.mention)):
        return choice
    if pointer.mention and not pointer.certain:
        [(passage, _)] = hypotheses(pointer, setting, [best])
        if not _is_described(pointer, best.name, passage, run):
            return Referent()
    gap = best.gap or _gap_of(best)
    if gap and not best.is_in_sentence() and not gap.meant:
        return replace(choice, gap=gap)
    name = gap.meant if gap and gap.meant else best.name
    origin = best.origin if best.sightings else (gap and gap.origin_code) or Code.FROM_EARLIER_SENTENCE()
    is_sure = bool(chance >= _SURE) and entailed == max(entails) and (not gap or gap.sure)
    return replace(choice, meant=Meaning(name, origin), is_sure=is_sure, gap=gap)


def _is_described(pointer: Pointer, name: str, passage: str, run: Run) -> bool:
    """What a town's council did can be said of the town too, and still the town is not "the council"."""
    [judged] = run.compare((passage, english.IS_THE.format(name, pointer.words.partition(" ")[2])))
    return judged.entails >= _DESCRIBES


def _may_describe(pointer: Pointer, known: str, line: PageSentence, setting: Setting, run: Run) -> bool:
    """ "The concrete dam" says more of the Orne dam, while "the upper dam" is another."""
    says_more = {*pointer.words.lower().split()[1:-1]} - {*known.lower().split()}
    return not says_more or _is_described(pointer, known, f"{line.text.rstrip('.')}. {setting.own.text}", run)


def _brings_up_another(pointer: Pointer, line: PageSentence, run: Run) -> bool:
    """After "A second dam is planned", "the dam" is no longer the one that was named."""
    sentence = run.analysis(line.text)
    # A subject such as "the upper dam" would have a gap if it stood for a known one.
    apart = described(sentence) if line.gaps is not None else None
    is_apart = bool(apart and apart.noun == pointer.noun and len(apart.words.split()) > 2)
    return is_apart or any(each.noun == pointer.noun and each.is_new for each in sentence.mentions)


def _conjuncts(found: Sequence[Candidate]) -> tuple[int, int] | None:
    """Return the places of two candidates whose latest mention is as "A and B"."""
    seen = [(at, each.sightings[0]) for at, each in enumerate(found) if each.sightings]
    for (first, one), (second, other) in permutations(seen, 2):
        if one.line is other.line and one.line.text[one.mention.end : other.mention.start] == " and ":
            return first, second
    return None


def _earlier_gap(pointer: Pointer, setting: Setting) -> tuple[Gap | None, int]:
    """Return the latest gap of the same family, and how many sentences back it is. A thing is soon forgotten."""
    reach = None if pointer.category == "person" or pointer.mention else 2
    for distance, gaps in enumerate([setting.gaps, *(line.gaps or () for line in setting.lines)][:reach]):
        for gap in reversed(gaps):
            if gap.question.category not in ("date", "other") and family(gap.words) == pointer.family:
                return gap, distance
    return None, 0


def _gap_of(candidate: Candidate) -> Gap | None:
    """A phrase such as "this dam" may itself stand for something."""
    for sighting in candidate.sightings[:1]:
        return next((gap for gap in sighting.line.gaps or () if gap.offset == sighting.mention.start), None)
    return None


def _by_noun(pointer: Pointer, setting: Setting, earlier: Gap | None, run: Run) -> Referent | None:
    """Settle "the dam" by the nearest phrase such as "the Orne dam", or say that nothing on the page could."""
    opening = pointer.words.split()[0].lower()
    if opening in english.POSSESSIVES or (pointer.noun in english.HOMELANDS and opening in english.NEAR):
        return Referent(gap=earlier)
    if opening in english.NEAR and pointer.noun in english.PAGES and run.page.title:
        return Referent(Meaning(f"the page “{run.page.title[0].text}”", run.page.title[0].origin))
    for line in (*setting.lines, *setting.above):
        if earlier and earlier in (line.gaps or ()):
            return Referent(gap=earlier) if _may_describe(pointer, earlier.words, line, setting, run) else Referent()
        if pointer.noun not in line.text.lower():
            continue
        if names := candidates.named(pointer.noun, run.analysis(line.text)):
            names = [name for name in names if _may_describe(pointer, name, line, setting, run)]
            return Referent(Meaning(names[0], line.origin)) if len(names) == 1 else Referent(offered=tuple(names))
        if line in setting.lines and not pointer.certain and _brings_up_another(pointer, line, run):
            return Referent()
    is_nameable = pointer.mention and pointer.mention.kind != "thing" and not pointer.mention.is_plural
    return None if is_nameable else Referent()
