"""Askance beside each peer. The two take turns on each input, and neither runs while the other does."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from askance import wiring
from askance.claims import SOURCED
from askance.evaluation.metrics import average_precision
from askance.models.generation.chat import Chat
from askance.settings import load_settings
from benchmarks.figures import Inputs, lines, row, versus
from benchmarks.peers import environment
from benchmarks.side import Side, Timed, started

_SUBJECTS = ("Marie Curie", "the Suez Canal", "Johannes Vermeer", "Mount Fuji", "the Hanseatic League")
_RESPONSE_TOKENS = 64
_PREFILL, _STEPS = 128, 24
# Of each passage, for the peer. It takes half a minute over each on two cores.
_SENTENCES = 4
_RELEASE = "eead291"


@contextmanager
def _sides(peer: str) -> Iterator[tuple[Side, Side]]:
    with started("benchmarks.ours") as ours, started(f"benchmarks.peers.{peer}", environment.python()) as theirs:
        yield ours, theirs


def _memory(ours: Timed, theirs: Timed) -> str:
    return f"{ours.gigabytes:.1f} GB against {theirs.gigabytes:.1f} GB"


def release(inputs: Inputs) -> None:
    """The first line warms up, and each round takes its share of the others. Both sides read one model store."""
    (warm, *claims), module = lines(inputs.claims), "benchmarks.peers.release"
    with (
        tempfile.TemporaryDirectory() as home,
        started(module) as ours,
        started(module, environment.release(_RELEASE), ASKANCE_HOME=home) as theirs,
    ):
        theirs("add", str(inputs.library))
        for depth in ("quick", "standard"):
            for side in (ours, theirs):
                side("check", [warm, {"text": "Tin is a soft metal, and it melts easily."}], depth)
            shares = (claims[at :: inputs.rounds] for at in range(inputs.rounds))
            runs = [[side("check", share, depth) for side in (ours, theirs)] for share in shares]
            verdicts = ([verdict for each in column for verdict in each.result] for column in zip(*runs, strict=True))
            settled = " against ".join(f"{sum(x in SOURCED for x in each)} of {len(each)}" for each in verdicts)
            times = [[each.seconds for each in run] for run in runs]
            versus(f"sentences at `{depth}` depth, against {_RELEASE}", times, f"a verdict on {settled} claims")


def verifier(inputs: Inputs) -> None:
    """The pairs are those of real checks. Askance reads them as it does in a check, and the peer all at once."""
    claims = lines(inputs.claims)
    with _sides("pytorch") as (ours, theirs):
        calls = [ours("verifier_calls", claims[at :: inputs.rounds]).result for at in range(inputs.rounds)]
        theirs("judge", calls[0][:2])
        runs = [[side("judge", each) for side in (ours, theirs)] for each in calls]
    labels = [pair for ours, theirs in runs for pair in zip(ours.result, theirs.result, strict=True)]
    alike = f"{sum(one == other for one, other in labels)} of {len(labels)} labels alike"
    versus("the verifier, against batched PyTorch", [[each.seconds for each in run] for run in runs], alike)


def highlight(inputs: Inputs) -> None:
    warm, *texts = inputs.highlights()
    with _sides("pytorch") as sides:
        for side in sides:
            side("highlight", f"{warm} Tin is a soft metal, and it melts easily.")
        runs = [[side("highlight", text) for side in sides] for text in texts]
    same = sum(claim in theirs.result for ours, theirs in runs for claim in ours.result)
    alike = f"{same} of {sum(len(ours.result) for ours, _ in runs)} claims and verdicts alike"
    times = [[each.seconds for each in run] for run in runs]
    versus("a highlight, against PyTorch", times, f"{_memory(*runs[-1])}; {alike}")


def interrogate(inputs: Inputs) -> None:
    """The peer scores the middle claim alone, and pays that claim's share of sampling and splitting."""
    times, tokens = [], []
    with _sides("iuq") as (ours, theirs):
        ours("interrogate", "Tell me about tin.", _RESPONSE_TOKENS // 2)
        theirs("warm")
        for number in range(inputs.rounds):
            prompt = f"Tell me about {_SUBJECTS[number % len(_SUBJECTS)]}."
            whole = ours("interrogate", prompt, _RESPONSE_TOKENS)
            responses, claims = whole.result["responses"], whole.result["claims"]
            shared = theirs("prepare", prompt, responses[0], _RESPONSE_TOKENS)
            one = theirs("score", prompt, responses, claims[: (len(claims) + 1) // 2])
            times.append((whole.seconds / len(claims), shared.seconds / len(claims) + one.seconds))
            tokens.append(one.result[1])
    remark = f"{_memory(whole, one)}; the peer used {sum(tokens) // len(tokens):,} tokens a claim"
    versus("`interrogate`, a claim, against the published method", times, remark)


def samples(inputs: Inputs) -> None:
    name = "a sentence with samples, against SelfCheckGPT's NLI score"
    if not inputs.wikibio:
        row(name, "not run", "give --wikibio")
        return
    passages, times, scored = lines(inputs.wikibio)[: inputs.rounds + 1], [], list[tuple[float, float, bool]]()
    with _sides("selfcheck") as (ours, theirs):
        ours("score_samples", str(inputs.wikibio), len(passages) - 1)
        theirs("score", ["Tin is soft."], ["Tin is a metal."])
        for number, passage in enumerate(passages[:-1]):
            sentences = passage["sentences"][:_SENTENCES]
            whole = ours("score_samples", str(inputs.wikibio), number)
            some = theirs("score", [sentence["text"] for sentence in sentences], passage["samples"])
            times.append((whole.seconds / len(whole.result), some.seconds / len(sentences)))
            scored += zip(whole.result, some.result, [not each["label"] for each in sentences], strict=False)
    *scores, false = zip(*scored, strict=True)
    areas = " against ".join(f"{100 * average_precision(each, false):.1f}" for each in scores)
    versus(name, times, f"{_memory(whole, some)}; AUC-PR {areas}, with {sum(false)} of {len(false)} sentences false")


def llamacpp(inputs: Inputs) -> None:
    """Always on the CPU."""
    models = wiring.open_models(load_settings())
    text = Chat(models.store.folder(models.chosen["generator"])).encode(" ".join(inputs.highlights()))
    prompt = (text * _PREFILL)[:_PREFILL]
    rows = [[1000 + number, *text[: _STEPS - 1]] for number in range(9)]
    with started("benchmarks.peers.llamacpp", environment.python()) as converter:
        converter("convert")
    with _sides("llamacpp") as sides:
        for side in sides:
            side("tokens", prompt[:8], [each[:2] for each in rows])
        runs = {
            size: [[side("tokens", prompt, rows[:size]) for side in sides] for _ in range(inputs.rounds)]
            for size in (1, 9)
        }
    ours, theirs = runs[9][-1]
    alike = f"{len({*ours.result[2]} & {*theirs.result[2]})} of the 10 likeliest next tokens alike"
    times = [[each.result[0] for each in run] for run in (*runs[1], *runs[9])]
    versus(f"reading {_PREFILL} tokens, against llama.cpp", times, f"{_memory(ours, theirs)}; {alike}")
    for size, timed in runs.items():
        times = [[each.result[1] / _STEPS for each in run] for run in timed]
        versus(f"a decoding step at batch {size}, against llama.cpp", times)
