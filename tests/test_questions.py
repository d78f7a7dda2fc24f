import pytest


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("He was arrested twice for fraud.", "person"),
        ("In Basel, she sold three mills.", "person"),
        ("I never voted for the levy.", "person"),
        ("Crime in this county has halved.", "location"),
        ("The law bans wood fires.", "subject"),
        ("It was built in 1931.", "subject"),
        ("Video shows the Vesna tunnel under water.", "media"),
        ("Inflation in Chile is falling right now.", "date"),
        ("Lena Roth sold her mill in 1990.", None),
        ("In his youth, Karl Roth kept bees.", None),
        ("It takes eight minutes for sunlight to reach Earth.", None),
        ("I think Karl Roth was born in Bern.", None),
        ("World War I ended in 1918.", None),
        ("My Fair Lady opened in 1956.", None),
        ("USA Today is a newspaper.", None),
    ],
)
def test_only_a_real_gap_brings_a_question(check, text, category):
    [claim] = check(text)
    assert (claim.question and claim.question.category) == category
    assert claim.verdict == ("needs_context" if category else "unverified")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Marie Curie was a physicist. She was born in Warsaw.", "Marie Curie was born in Warsaw."),
        ("The Orne dam opened in 1931. It shut in 1988.", "The Orne dam shut in 1988."),
        ("Floods hit the Orne dam in 1950. This dam is 80 m high.", "The Orne dam is 80 m high."),
    ],
)
def test_earlier_sentences_settle_a_reference_and_say_so(check, text, meant):
    claim = check(text)[-1]
    assert (claim.text, claim.question) == (meant, None) and claim.notes[0].startswith("Assumed")


@pytest.mark.parametrize(
    "text",
    [
        "Karl Roth met Peter Vale. He was born in 1958.",
        "Arlo built the Orne dam. It opened in 1931.",
        "A protester threw eggs at Karl Roth. He was arrested.",
        "Karl Roth's son opened a bakery. He was born in Bern.",
        "Karl Roth hired a driver. He was born in Bern.",
    ],
)
def test_two_readings_bring_a_question_and_no_guess(check, text):
    assert check(text)[-1].verdict == "needs_context"


def test_the_page_settles_now_and_i(check):
    [claim] = check("I am the mayor of Basel now.", author="Lena Roth", date="2024-03-02")
    assert (claim.text, claim.question) == ("Lena Roth is the mayor of Basel now (as of 2024-03-02).", None)


@pytest.mark.parametrize("answer", ["Karl Roth", "He is Karl Roth.", "it's Karl Roth, I think"])
def test_an_answer_brings_a_verdict_and_the_question_is_kept(check, answer):
    [claim] = check("He was born in Basel.", "Karl Roth was born in Basel.", answer=answer)
    assert (claim.text, claim.verdict, claim.answer) == ("Karl Roth was born in Basel.", "supported", answer)
    assert claim.question.text == "Who is “he”?"


@pytest.mark.parametrize("options", [{"answer": "It's true, trust me"}, {"answer": "I don't know"}, {"ask": False}])
def test_an_answer_is_never_evidence(check, options):
    [claim] = check("He was born in Basel.", "Karl Roth was born in Basel.", **options)
    assert claim.verdict == "unverified"


@pytest.mark.parametrize(
    ("source", "date", "verdict"),
    [
        ("As of 2024, Lena Roth is the mayor of Basel.", "2 March 2024", "supported"),
        ("In 1999, Lena Roth was not the mayor of Basel.", "2024-03-02", "unverified"),
        ("Lena Roth is not the mayor of Basel.", None, "unverified"),
    ],
)
def test_now_is_judged_only_by_a_source_of_its_time(check, source, date, verdict):
    [claim] = check("Lena Roth is currently the mayor of Basel.", source, date=date, ask=False)
    assert claim.verdict == verdict
