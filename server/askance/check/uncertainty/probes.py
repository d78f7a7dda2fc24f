"""Writing probes: questions that have one answer, which is in the claim, and which do not give it away."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from askance.check import prompts
from askance.check.analysis import Analysis, Mention, TaggedWord
from askance.check.run import Run
from askance.models.protocols import Sampling
from askance.models.store import fits
from askance.text import words
from askance.text.english import DEFINITE
from askance.text.quantities import has_year, quantities

_OPEN_QUESTION = re.compile(
    r"(?:\w+ )?(?P<asks>(?:what|which) year|how (?:many|old)|who|whom|whose|what|which|when|where|why|how)\b[^?]*\?",
    re.I,
)
_TIME = re.compile(
    rf"\d|\b(?:{'|'.join(sorted(words.CALENDAR))}|after|before|during|when|while|until|since|ago|century|ages?|era"
    r"|(?:day|night|morning|evening|spring|summer|autumn|fall|winter|year|time)s?)\b",
    re.I,
)
_LIKELIEST = Sampling(max_tokens=32, single_line=True)
_VARIED = Sampling(max_tokens=32, samples=3, temperature=1, single_line=True)
_BLANK = "___"
_ASKS_FOR = {"person": "Who", "place": "Where", "time": "When"}


@dataclass(frozen=True)
class ProbeQuestion:
    text: str
    # Where the words that it asks for start and end in the claim.
    tested: tuple[int, int]
    # For a cloze question, the claim with its blank.
    blanked: str | None = None

    def with_answer(self, answer: str) -> str:
        """Join the question and an answer into one text for the judge."""
        return self.blanked.replace(_BLANK, answer, 1) if self.blanked else f"{self.text} {answer}"


def write(claims: Sequence[str], count: int, topic: str | None, run: Run) -> list[list[ProbeQuestion]]:
    """Write up to `count` different probes for each claim. Where the generator gives none, a cloze may serve."""
    models, found = run.models, {claim: list[str]() for claim in claims}
    entailed = fits.thresholds(models.chosen[models.nli_role]).entailed

    def draw(leads: dict[str, str], sampling: Sampling) -> None:
        asked = [prompts.probe(claim, lead) for claim, lead in leads.items()]
        drawn = models.generator.generate(asked, sampling, run.cancel) if asked else []
        pairs = [
            (text, claim)
            for claim, replies in zip(leads, drawn, strict=True)
            for text in dict.fromkeys(reply.text for reply in replies if reply.complete)
            if text not in found[claim] and is_usable(text, run.analysis(claim), topic)
        ]
        for (text, claim), alone in zip(pairs, run.compare(*pairs), strict=True):
            # "Who ordered the cake?" already says that someone ordered it.
            found[claim] += [text] if alone.entails < entailed else []

    draw(dict.fromkeys(found, ""), _LIKELIEST)
    if count > 1:
        draw(dict.fromkeys(found, ""), _VARIED)
    draw({claim: lead for claim in found if not found[claim] and (lead := _lead(run.analysis(claim)))}, _LIKELIEST)
    draw({claim: "What" for claim in found if not found[claim]}, _LIKELIEST)
    return [
        [ProbeQuestion(text, _tested(text, run.analysis(claim))) for text in found[claim][:count]]
        or _cloze(run.analysis(claim), insists=count > 1)
        for claim in claims
    ]


def is_usable(probe: str, analysis: Analysis, topic: str | None = None) -> bool:
    """It must be an open question in the claim's own terms, which leaves unsaid the kind of thing that it asks for."""
    question, claim = _OPEN_QUESTION.fullmatch(probe), analysis.text
    asked, claimed = words.stems(probe), words.stems(claim)
    # The model reads the topic beside the probe, so that can give the answer away too.
    shown = asked | words.stems(topic or "")
    unsaid = [word for word in words.content_words(claim) if words.stem(word) not in shown]
    if not (question and unsaid and asked & claimed) or probe.endswith("'s?"):
        return False
    # The allowed words' tokens can spell other words, such as the names in the worked examples.
    if asked - words.stems(" ".join(prompts.probe(claim).vocabulary)):
        return False
    if _asks_for_subject(probe, analysis) and not _singles_out(probe, analysis):
        return False
    asks = question["asks"].lower()
    if asks == "when" or asks.endswith("year"):
        return len(_TIME.findall(claim)) > len(_TIME.findall(probe[question.end("asks") :]))
    if asks in ("how many", "how old"):
        return len(quantities(claim)) > len(quantities(probe))
    return not asks.startswith("who") or any(word[0].isupper() for word in unsaid)


def _asks_for_subject(probe: str, analysis: Analysis) -> bool:
    subject = words.stems(analysis.subject.text if analysis.subject else analysis.subject_phrase)
    return bool(subject) and not subject & words.stems(probe)


def _singles_out(probe: str, analysis: Analysis) -> bool:
    """One person wrote Hamlet and one city is the capital of France, but many have pushed for a law."""
    return any(
        words.stems(each.text) <= words.stems(probe)
        and each.role in ("object", "complement")
        and (each.opening == DEFINITE or (each.is_named and each.role == "object"))
        for each in analysis.mentions
    )


def _details(analysis: Analysis) -> list[Mention]:
    """Return the names that the claim gives beside its subject."""
    return [name for name in analysis.names if name.text not in analysis.subject_phrase]


def _lead(analysis: Analysis) -> str | None:
    """Return the word that asks for the detail at stake: a year, else a figure, else the last name."""
    if quantities(analysis.text):
        return "When" if has_year(analysis.text) else "How"
    return next((_ASKS_FOR.get(name.kind) for name in reversed(_details(analysis))), None)


def _tested(probe: str, analysis: Analysis) -> tuple[int, int]:
    """Return what the probe leaves unsaid: of the kind that it asks for, else with a name, else the longest."""
    asked, opening = words.stems(probe), probe.split()[0]
    wanted = next((kind for kind, word in _ASKS_FOR.items() if word == opening), None)
    telling = [word for word in analysis.words if words.stems(word.text)]
    runs = [
        list(run)
        for is_unsaid, run in groupby(
            telling, lambda word: bool(words.stems(word.text) - asked) and word.role != "verb"
        )
        if is_unsaid
    ]

    def likelihood(run: Sequence[TaggedWord]) -> tuple[bool, bool, int]:
        return run[-1].kind == wanted, not all(word.text.islower() for word in run), len(run)

    if not (best := max(reversed(runs), key=likelihood, default=None)):
        return 0, len(analysis.text)
    return best[0].start, best[-1].end + analysis.text.startswith("%", best[-1].end)


def _cloze(analysis: Analysis, *, insists: bool) -> list[ProbeQuestion]:
    """Leave the claim's last number or name for the model to supply. Any other word could be one of many."""
    claim = analysis.text
    hidden = [quantity.words for quantity in quantities(claim)] or [name.text for name in _details(analysis)]
    hidden = hidden or (words.content_words(claim) if insists else [])
    sought = re.compile(rf"(?<!\w){re.escape(hidden[-1])}\w*") if hidden else None
    if not (sought and (place := sought.search(claim))):
        return []
    blanked = sought.sub(_BLANK, claim)
    return [ProbeQuestion(f"What belongs in the blank? {blanked}", place.span(), blanked)]
