"""A sentence's grammar, as the verifier's tagger reads it. It is analysed once, and every later step reads that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from askance.models.protocols import SentenceScores
from askance.models.tags import GROUPS
from askance.text import english

FINITE = ("past", "present", "modal")
VERBS = (*FINITE, "participle", "infinitive")
_NOUNS = ("noun", "plural")


@dataclass(frozen=True, slots=True)
class TaggedWord:
    """Its labels are those of `askance.models.tags`."""

    text: str
    start: int
    end: int
    part: str
    kind: str
    name: str
    phrase: str
    role: str
    subject: str

    @property
    def lower(self) -> str:
        return self.text.lower()


@dataclass(frozen=True)
class Mention:
    """A name or a noun phrase, without any phrase or clause that follows its noun."""

    text: str
    words: tuple[TaggedWord, ...]
    kind: str
    role: str
    is_plural: bool = False
    # The words of a description that it stands beside, and speaks for.
    described: tuple[TaggedWord, ...] = ()

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def noun(self) -> str:
        return self.words[-1].lower

    @property
    def opening(self) -> str:
        return self.words[0].lower

    @property
    def is_named(self) -> bool:
        """ "The Orne dam" is, and "Roth's dam" is not."""
        owned = any(word.lower in english.POSSESSIVE_MARKS for word in self.words) and self.words[-1].name == "none"
        return not owned and any(
            word.name != "none" and not word.text.islower() for word in self.words[self.opening == english.DEFINITE :]
        )

    @property
    def is_new(self) -> bool:
        """ "A second dam" brings one up. "This old dam" and "it is a concrete dam" say more of one that is known."""
        is_known = self.opening in (english.DEFINITE, *english.NEAR) or self.role in ("complement", "apposition")
        return self.is_named or not is_known


class Analysis:
    def __init__(self, text: str, scores: SentenceScores) -> None:
        self.text = text
        # The heads' margins, which are above 0 for "states a fact" and for "lacks context".
        self.factual, self.lacking = scores.factual, scores.lacking
        self.words = [
            TaggedWord(
                text[start:end], start, end, *(group[at] for group, at in zip(GROUPS.values(), labels, strict=True))
            )
            for start, end, *labels in scores.words
        ]

    @cached_property
    def names(self) -> list[Mention]:
        runs = (_trimmed(run) for run in self._runs("name"))
        return [self._mention(run, is_name=True) for run in runs if any(word.text != word.lower for word in run)]

    @cached_property
    def mentions(self) -> list[Mention]:
        """A person goes by their name alone, and a thing by its whole phrase."""
        found = list(self.names)
        for run in filter(None, map(_trimmed, self._runs("phrase"))):
            if run[-1].part not in _NOUNS and run[-1].name == "none":
                continue
            if not any(name.end == run[-1].end for name in self.names):
                found.append(self._mention(run))
        found = [self._with_article(each) if each in self.names and each.kind != "person" else each for each in found]
        found = [each for each in found if not self._is_title(each)]
        return list(self._apposed(sorted(found, key=lambda mention: (mention.start, -mention.end))))

    def _apposed(self, mentions: Sequence[Mention]) -> Iterator[Mention]:
        """In "Her mother, Edith Vance, was a nurse" the name takes the description's place."""
        waiting = list(mentions)
        while waiting:
            own, name = waiting.pop(0), next(iter(waiting), None)
            is_named = name and name.is_named and name.kind == own.kind == "person" and not own.is_named
            if name and is_named and own.role == "subject" and self.text[own.end : name.start] == ", ":
                own = replace(waiting.pop(0), role=own.role, described=own.words)
            yield own

    @cached_property
    def subject(self) -> Mention | None:
        """The mention at the head of the main clause's subject. A pronoun is none."""
        head = self.subject_word
        return next((each for each in self.mentions if head and head in (*each.words, *each.described)), None)

    @cached_property
    def subject_word(self) -> TaggedWord | None:
        heads = [word for word in self.words if word.role in ("subject", "empty")]
        return next((word for word in heads if word.subject == "yes"), next(iter(heads), None))

    @cached_property
    def subject_phrase(self) -> str:
        """The subject with the phrases that narrow it, as "Crime in Denver". It is empty where none is seen."""
        if not (head := self.subject_word):
            return ""
        whole = max(
            (each for each in self.mentions if head in each.words), key=lambda each: len(each.text), default=None
        )
        start, end = (whole.start, whole.end) if whole else (head.start, head.end)
        for word in self.words:
            if word.start >= end:
                if word.part in (*VERBS, "adverb", "asking") or not word.text[0].isalnum():
                    break
                end = word.end
        return self.text[start:end]

    @cached_property
    def named(self) -> list[str]:
        return [name.text for name in self.names]

    @cached_property
    def subject_names(self) -> list[str]:
        return [name for name in self.named if name in self.subject_phrase]

    @property
    def has_verb(self) -> bool:
        return any(word.part in VERBS for word in self.words)

    @property
    def is_clause(self) -> bool:
        """It has a subject, and a verb after it."""
        head = self.subject_word
        return head is not None and any(word.part in VERBS and word.start > head.start for word in self.words)

    @property
    def is_compound(self) -> bool:
        """It may join several statements. "Salt and pepper" joins only nouns, unless they say what somebody is."""
        roles = {word.role for word in self.words}
        return (
            bool(roles & {"joined verb", "relative", "apposition"})
            or {"complement", "joined"} <= roles
            or ";" in self.text
            or any(word.part == "asking" and self.text[: word.start].endswith(", ") for word in self.words)
        )

    def after(self, word: TaggedWord) -> TaggedWord | None:
        return next((each for each in self.words if each.start >= word.end), None)

    def _with_article(self, name: Mention) -> Mention:
        before = self.words[: self.words.index(name.words[0])][-1:]
        return (
            self._mention([*before, *name.words], is_name=True)
            if before and before[0].lower == english.DEFINITE
            else name
        )

    def _is_title(self, mention: Mention) -> bool:
        """Such as "Prime minister" before "Teo Marsh"."""
        name = next((each for each in self.names if each.kind == "person" and each.start > mention.end), None)
        if not name or mention.kind != "person" or mention.role != "other":
            return False
        return all(word.part == "noun" for word in self.words if mention.end <= word.start < name.start)

    def _runs(self, group: str) -> Iterator[list[TaggedWord]]:
        run: list[TaggedWord] = []
        for word, following in zip_longest(self.words, self.words[1:]):
            edge = getattr(word, group)
            if (
                group == "phrase"
                and run
                and word.lower in english.POSSESSIVE_MARKS
                and following
                and following.phrase == "inside"
            ):
                edge = "inside"
            # Inside a sentence, a capital just before a name belongs to it.
            if (
                group == "name"
                and edge == "none"
                and word.start
                and word.text.istitle()
                and word.part in ("noun", "adjective")
            ):
                edge = "begins" if following and following.name != "none" and following.kind != "person" else edge
            # A tagger that reads one word at a time can open a name twice.
            is_same = (
                group == "name"
                and run
                and word.text[0].isupper()
                and (run[-1].kind == "person") == (word.kind == "person")
            )
            if run and edge != "inside" and not (is_same and edge != "none" and run[-1].text.isalpha()):
                yield run
                run = []
            run += [word] * (edge != "none")
        if run:
            yield run

    def _mention(self, run: Sequence[TaggedWord], *, is_name: bool = False) -> Mention:
        head = run[-1]
        kinds = Counter(word.kind for word in reversed(run) if word.kind != "none" and word.name != "none")
        kind = kinds.most_common(1)[0][0] if is_name and kinds else head.kind
        role = next((word.role for word in reversed(run) if word.role not in ("other", "article")), "other")
        role = role if is_name else head.role
        return Mention(self.text[run[0].start : head.end], tuple(run), kind, role, head.part == "plural")


def _trimmed(run: Sequence[TaggedWord]) -> list[TaggedWord]:
    """Drop the marks at its ends, and the "'s" of an owner."""
    kept = [at for at, word in enumerate(run) if word.text[0].isalnum()]
    return list(run[kept[0] : kept[-1] + 1]) if kept else []
