"""Full-text search over passages, on disk for the library and in memory for everything else."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import tantivy

from askance.documents.document import Document
from askance.evidence.passages import Passage, passages_of
from askance.text.sentences import normalize
from askance.text.words import content_words, unglued

# The passages that have these numbers.
Fetch = Callable[[Sequence[int]], Mapping[int, Passage]]

_MAX_TERMS = 48
_HITS, _REVIEWS = 60, 100
# The sentence that settles a claim may share no word with it, so the best documents are read around their best match.
_DOCUMENTS, _REACH = 3, 50
# How far back a pronoun may look for its name.
_BEFORE = 3
_HEAP_BYTES = 64_000_000

_ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(tantivy.Filter.remove_long(40))
    .filter(tantivy.Filter.lowercase())
    .filter(tantivy.Filter.ascii_fold())
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)
_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_text_field("text", tokenizer_name="words", index_option="freq")
    .add_text_field("review", tokenizer_name="words", index_option="freq")
    .add_integer_field("number", fast=True)
    .add_text_field("batch", tokenizer_name="raw", index_option="basic")
    .add_bytes_field("note", stored=True)
    .build()
)
_NOTE = "note"


class Index:
    """Passages go in as named batches. A note of the owner's is committed with them."""

    def __init__(self, folder: Path | None = None) -> None:
        self._index = tantivy.Index(_SCHEMA, str(folder) if folder else None)
        self._index.register_tokenizer("words", _ANALYZER)
        self._index.config_reader("manual")

    def note(self) -> bytes | None:
        """Return it as last committed, by any process."""
        self._index.reload()
        searcher = self._index.searcher()
        hits = searcher.search(_term("batch", _NOTE, "basic"), 1, count=False).hits
        return bytes(searcher.doc(hits[0][1])[_NOTE][0]) if hits else None

    def update(self, added: Iterable[tuple[str, Iterable[Passage]]], note: bytes, *, anew: bool = False) -> None:
        """Apply all of it or none. With `anew`, nothing is left of what was there."""
        writer = self._index.writer(_HEAP_BYTES, 1)
        try:
            if anew:
                writer.delete_all_documents()
            writer.delete_documents_by_term("batch", _NOTE)
            for batch, passages in added:
                for passage in passages:
                    entry = tantivy.Document(batch=batch)
                    entry.add_integer("number", passage.number)
                    words = filter(None, (passage.origin.title, passage.section, passage.reading or passage.text))
                    entry.add_text(_field(passage.origin.is_review), normalize(" ".join(words)))
                    writer.add_document(entry)
            entry = tantivy.Document(batch=_NOTE)
            entry.add_bytes(_NOTE, note)
            writer.add_document(entry)
            writer.commit()
            # A file goes only once no searcher of this process has it open.
            self._index.reload()
            writer.garbage_collect_files()
        finally:
            writer.wait_merging_threads()
        self._index.reload()

    def search(self, claim: str, fetch: Fetch, *, reviews: bool = False) -> list[Passage]:
        """Return the passages that share most with the claim's words, best first, and then those around them."""
        terms = list(dict.fromkeys(_ANALYZER.analyze(" ".join(content_words(unglued(claim))))))[:_MAX_TERMS]
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, _term(_field(reviews), term)) for term in terms])
        searcher = self._index.searcher()
        hits = searcher.search(query, _REVIEWS if reviews else _HITS, count=False).hits
        numbers = searcher.fast_field_values("number", [address for _, address in hits])
        # Ties go by number, so that a result does not depend on how the index was built up.
        ranked = sorted((-score, int(number or 0)) for (score, _), number in zip(hits, numbers, strict=True))
        found = fetch([number for _, number in ranked])
        matches = [found[number] for _, number in ranked if number in found]
        return matches if reviews else [*matches, *_around(matches, fetch)]


class MemoryIndex:
    """Documents searched in memory."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = list(documents)
        self._passages: list[Passage] = []
        for number, document in enumerate(self.documents):
            self._passages += passages_of(document, number, len(self._passages))
        self._index = Index()
        self._index.update([("all", self._passages)], b"")
        self._kinds = {passage.origin.is_review for passage in self._passages}

    def find(self, claim: str, *, reviews: bool = False) -> list[Passage] | None:
        """Return None if there is no passage of that kind."""
        return self._index.search(claim, self._fetch, reviews=reviews) if reviews in self._kinds else None

    def _fetch(self, numbers: Sequence[int]) -> dict[int, Passage]:
        return {number: self._passages[number] for number in numbers if 0 <= number < len(self._passages)}


def _around(matches: Sequence[Passage], fetch: Fetch) -> list[Passage]:
    votes: Counter[int] = Counter()
    best: dict[int, Passage] = {}
    for rank, match in enumerate(matches):
        votes[match.document] += 1000 // (rank + 3)
        best.setdefault(match.document, match)
    wanted = {match.number + step for match in matches for step in range(-_BEFORE, 2)}
    for document, _ in votes.most_common(_DOCUMENTS):
        wanted.update(range(best[document].number - _REACH, best[document].number + _REACH + 1))
    found = fetch(sorted(wanted - {match.number for match in matches}))
    return [passage for _, passage in sorted(found.items()) if passage.document in best]


def _field(is_review: bool) -> str:
    return "review" if is_review else "text"


def _term(field: str, value: str, option: str = "freq") -> tantivy.Query:
    return tantivy.Query.term_query(_SCHEMA, field, value, option)
