"""Everything that is said to the generator. Each prefix is short, because a CPU reads it once in every process."""

from askance.models.chat import Prompt


def split(sentence: str) -> Prompt:
    examples = (
        (
            "Lena Roth, a Swiss chemist, founded Arlo in 1990 and sold it in 2004.",
            "Lena Roth is a Swiss chemist.\nLena Roth founded Arlo in 1990.\nLena Roth sold Arlo in 2004.",
        ),
        (
            "The Vesna tower, which opened in 1962, is 90 m tall but has no lift.",
            "The Vesna tower opened in 1962.\nThe Vesna tower is 90 m tall.\nThe Vesna tower has no lift.",
        ),
    )
    return Prompt("Split the sentence into short facts, one a line. Keep its words.", examples, sentence)


def probe(claim: str, lead: str = "") -> Prompt:
    examples = (
        ("Lena Roth founded Arlo in 1990.", "When did Lena Roth found Arlo?"),
        ("Tin is used to make solder.", "What is tin used to make?"),
        ("Bern is a city in Peru.", "In which country is Bern?"),
    )
    return Prompt("Turn the statement into a quiz question.", examples, claim, lead)


def answer(probe_text: str, topic: str | None) -> Prompt:
    """The model sees the probe, and what the text's writer was asked if that is known, but never the claim."""
    examples = (("Who wrote Emma?", "Jane Austen wrote Emma."),)
    return Prompt("Answer in one short sentence.", examples, f"Topic: {topic}\n{probe_text}" if topic else probe_text)


def belief(claim: str) -> Prompt:
    examples = (("Cats are reptiles.", "False"), ("Rome is in Italy.", "True"))
    return Prompt("Is the statement true or false?", examples, claim)
