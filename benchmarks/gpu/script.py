"""The model calls of a highlight and of a page, as fixed sequences.

Their counts and token lengths were recorded from real checks of `benchmarks/inputs` with the default models: the first
three claims at `standard` depth, and all twelve as a whole page at `quick` depth. Calls that only count tokens are left
out, and each reply has the mean length of the real replies in its call.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice

from askance.models.protocols import Sampling
from askance.models.store.catalog import Role
from benchmarks.gpu.vocabulary import RandomText


@dataclass(frozen=True)
class ScriptedCall:
    """A method of the role's protocol, and its arguments."""

    role: Role
    method: str
    arguments: tuple[object, ...]


Scripts = dict[str, list[ScriptedCall]]


@dataclass(frozen=True)
class RecordedSentence:
    tokens: int
    # The passages that were found. The best 20 are reranked.
    passages: int
    # The tokens of each pair that was judged, one to a call.
    judged: tuple[int, ...]


_SENTENCES = (
    RecordedSentence(13, 30, (186, 33, 50, 66)),
    RecordedSentence(17, 50, (174, 50, 123)),
    RecordedSentence(15, 30, (175, 38, 35, 161)),
    RecordedSentence(15, 20, (149, 51)),
    RecordedSentence(11, 10, (128, 28, 26, 30)),
    RecordedSentence(11, 10, ()),
    RecordedSentence(17, 30, (162, 68)),
    RecordedSentence(11, 40, (130, 31)),
    RecordedSentence(14, 20, (155, 47)),
    RecordedSentence(13, 30, (160, 32)),
    RecordedSentence(14, 30, (144, 34, 31, 36, 29, 26)),
    RecordedSentence(11, 0, ()),
)
_RERANKED = 20
# The shortest and longest usual passage. With its query it makes a pair of about 34 tokens.
_PASSAGE_TOKENS = range(14, 27)


def scripts(*, tiny: bool) -> Scripts:
    if tiny:
        # Each of the generator's calls takes another path.
        kinds = {at if call.method == "generate" else call.method: call for at, call in enumerate(_highlight())}
        return {"the last call of each kind": list(kinds.values())}
    return {"a highlight": _highlight(), "a page": _page(100)}


def _page(sentences: int) -> list[ScriptedCall]:
    """The recorded sentences, repeated to make up the number."""
    text = RandomText()
    return [call for sentence in islice(cycle(_SENTENCES), sentences) for call in _verify(sentence, text)]


def _highlight() -> list[ScriptedCall]:
    """Three sentences are verified, one is split, and the generator is questioned about three claims."""
    text = RandomText()
    split, probes, answers = (
        (text.prompts(225, [31], vocabulary=30), Sampling(28)),
        (text.prompts(242, [21, 31, 23], vocabulary=400), Sampling(11, single_line=True)),
        (text.prompts(95, [16, 18, 14]), Sampling(9, samples=3, temperature=1, single_line=True)),
    )
    return [
        *_page(3),
        ScriptedCall("generator", "generate", split),
        ScriptedCall("generator", "generate", probes),
        _judge(text, 24, 29, 24),
        ScriptedCall("generator", "generate", answers),
        *(_judge(text, *lengths) for lengths in ((25, 25, 25), (36, 41, 41), (28, 27, 28))),
        *(ScriptedCall("generator", "probabilities", (each, ("w0", "w1"))) for each in text.prompts(164, [21, 31, 23])),
    ]


def _verify(sentence: RecordedSentence, text: RandomText) -> Iterator[ScriptedCall]:
    query = text.sentence(sentence.tokens)
    yield ScriptedCall("entailment", "sentence_states", (query,))
    if passages := [text.words(count) for count in islice(cycle(_PASSAGE_TOKENS), sentence.passages)]:
        yield ScriptedCall("reranker", "similarity", (query, passages))
        yield ScriptedCall("reranker", "relevance", (query, passages[:_RERANKED]))
    yield from (_judge(text, tokens) for tokens in sentence.judged)


def _judge(text: RandomText, *lengths: int) -> ScriptedCall:
    return ScriptedCall("entailment", "judge", ([text.pair(tokens) for tokens in lengths],))
