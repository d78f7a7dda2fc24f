"""The strategy table of the uncertainty resolution paper, with a reader who knows only a line's `reader_knows`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from askance.claims import Claim, Gap, Request
from askance.evaluation import metrics
from askance.evaluation.labelled import LabelledLine
from askance.evaluation.metrics import Figure
from askance.presentation.marks import LEAN
from askance.service import Service
from askance.text.words import PRONOUNS

TITLES = {
    "no_question": "No question",
    "filled_in": "Filled-in context",
    "generic_question": "Generic question",
    "category_question": "Category question",
}
DIFFERENCES = (
    "The paper rated with GPT-4, and its reader had the fact-check article. Here a small model rates, and the reader "
    "knows at most a date, a speaker, a place and a venue, so the figures are not like for like."
)
# What the reader can tell for each category of question.
_TELLS = {"location": ("location",), "date": ("date",), "media": ("venue", "date"), "other": ("location", "date")}


@dataclass(frozen=True)
class Trial:
    """One statement under one strategy."""

    label: bool
    # That of its weakest claim.
    p_true: float | None
    # Whether any context is still missing.
    lacking: bool
    # Whether the reader could answer; None if nothing was asked.
    answered: bool | None


@dataclass(frozen=True)
class Result:
    strategy: str
    forced: bool
    # Both of these are of the resolved statements.
    macro_f1: Figure | None
    accuracy: Figure | None
    resolved: Figure | None
    # The share of the statements that brought a question in which the reader could answer one.
    answered: Figure | None


def suitable(lines: Iterable[LabelledLine]) -> list[LabelledLine]:
    """As in the paper, statements that can be judged as they stand are left out."""
    return [line for line in lines if line.reader_knows and line.possibility != "possible" and line.label is not None]


def trials(line: LabelledLine, service: Service) -> dict[str, Trial]:
    knows, request = line.reader_knows, replace(line.request, ask=False, answer=None)
    filled = replace(
        _followed_by(request, knows, "speaker", "location", "date"),
        date=knows.get("date"),
        speaker=knows.get("speaker"),
        means={"location": knows["location"]} if "location" in knows else {},
    )
    sourced = _followed_by(request, knows, "speaker", "venue")
    questioned = _questioned(replace(request, ask=True), knows, service)
    answers = [gap.answer for claim in questioned for gap in claim.gaps if gap.answer is not None]

    def trial(claims: Sequence[Claim], answered: bool | None = None) -> Trial:
        p_true = min((claim.p_true for claim in claims if claim.p_true is not None), default=None)
        return Trial(bool(line.label), p_true, any(not gap.meant for claim in claims for gap in claim.gaps), answered)

    return {
        "no_question": trial(service.check(request)),
        "filled_in": trial(service.check(filled)),
        "generic_question": trial(service.check(sourced), sourced != request),
        "category_question": trial(questioned, any(answers) if answers else None),
    }


def table(found: Sequence[Mapping[str, Trial]]) -> list[Result]:
    return [
        _result(strategy, [each[strategy] for each in found], forced=forced)
        for strategy in (TITLES if found else ())
        for forced in (True, False)
    ]


def rows(results: Iterable[Result]) -> Iterator[tuple[str, ...]]:
    for result in results:
        f1 = result.macro_f1
        shares = (f"{figure.value:.0%}" if figure else "–" for figure in (result.resolved, result.answered))
        title = f"{TITLES[result.strategy]}, {'forced' if result.forced else 'may abstain'}"
        yield title, *((f"{f1.value:.1%}", f"{f1.low:.0%} to {f1.high:.0%}") if f1 else ("–", "–")), *shares


def _followed_by(request: Request, knows: Mapping[str, str], *keys: str) -> Request:
    context = ", ".join(knows[key] for key in keys if key in knows)
    return replace(request, text=f"{request.text.rstrip('. ')} ({context})") if context else request


def _questioned(request: Request, knows: Mapping[str, str], service: Service) -> Sequence[Claim]:
    check = service.begin(request)
    steps = check.start()
    while True:
        for step in steps:
            check.apply(step)
        if not (waiting := next((claim for claim in check.claims if claim.verdict == "needs_context"), None)):
            return check.claims
        steps = check.answer(waiting.key, _reply(next(gap for gap in waiting.gaps if gap.is_open), knows))


def _reply(gap: Gap, knows: Mapping[str, str]) -> str:
    """The speaker is whom a bare pronoun most likely stands for, and is nobody else."""
    spoken = gap.question.category == "person" and gap.words.lower() in PRONOUNS
    return ", ".join(
        knows[key] for key in (("speaker",) if spoken else _TELLS.get(gap.question.category, ())) if key in knows
    )


def _result(strategy: str, found: Sequence[Trial], *, forced: bool) -> Result:
    def is_resolved(trial: Trial) -> bool:
        if trial.p_true is None:
            return False
        return forced or (not trial.lacking and max(trial.p_true, 1 - trial.p_true) >= LEAN)

    resolved = list(filter(is_resolved, found))
    calls, labels = [(trial.p_true or 0) >= 0.5 for trial in resolved], [trial.label for trial in resolved]
    return Result(
        strategy,
        forced,
        metrics.bootstrap(metrics.macro_f1, range(len(resolved)), calls, labels),
        _share([call == label for call, label in zip(calls, labels, strict=True)]),
        _share(list(map(is_resolved, found))),
        _share([trial.answered for trial in found if trial.answered is not None]),
    )


def _share(hits: Sequence[bool]) -> Figure | None:
    return metrics.share(hits, range(len(hits)))
