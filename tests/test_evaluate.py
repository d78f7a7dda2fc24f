"""`askance evaluate`, and the fit that shares its cache."""

import json
import re
import shutil

import pytest
from click.testing import CliRunner

from askance.evaluation import fit
from askance.models.generation.batched import BatchedGenerator
from askance.models.registry import ModelRegistry
from askance.models.store import fits
from tests.support import DATA, RIGHT, WRONG

FACTS = [
    {"text": "Paris is the capital of France.", "label": True},
    {"text": "Paris is the capital of Peru.", "label": False},
    {"text": "Cows eat grass.", "label": True},
]


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """A copy of the models' records, for a fit to write into."""
    monkeypatch.setattr(fits, "SHIPPED", shutil.copytree(fits.SHIPPED, tmp_path / "fitted"))
    return fits.SHIPPED


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def values(result):
    return {name: figure and figure["value"] for name, figure in json.loads(result.stdout)["metrics"].items()}


def test_verdicts_are_counted_and_the_worst_mistake_comes_first(askance, models, write, tmp_path):
    source = write("notes.txt", "The Orne dam opened in 1931.\n\nThe Vesna tower is 90 m tall.")
    rows = [
        {"text": "The Vesna tower is 90 m tall.", "label": "FALSE"},
        {"id": "<script>x</script>", "text": "The Orne dam opened in 1987.", "label": True},
        {"Text": "The Orne dam opened in 1931.", "Label": 1},
        {"text": "Copper conducts heat.", "label": True},
        {"text": "Tin is soft.", "label": None},
    ]
    batch, page = write("set.jsonl", lines(rows).encode("utf-16")), tmp_path / "report.html"
    result = askance("evaluate", batch, "--depth", "quick", "--source", source, "--json", "--html", page)
    found = values(result)
    shares = [found[name] for name in ("coverage", "precision", "true_marked_red", "false_marked_green")]
    assert shares == pytest.approx([3 / 4, 1 / 3, 1 / 3, 1], abs=1e-3) and found["uncertainty_auroc"] is None
    assert [mistake["label"] for mistake in json.loads(result.stdout)["mistakes"]] == [True, False]
    html = page.read_text(encoding="utf-8")
    assert "<script>" not in html and "&lt;script&gt;" in html and html.count("data:image/svg") == 3
    assert "5 of 5" in result.stderr and askance("history", "list").stdout == ""
    assert "75.0%" in askance("evaluate", batch, "--depth", "quick", "--source", source).stdout


def test_a_stopped_run_resumes_and_a_refit_runs_no_model(askance, models, write, monkeypatch, shipped):
    batch, real, asked = write("facts.jsonl", lines(FACTS)), BatchedGenerator.prompt_states, []

    def spy(generator, prompt, words, cancel):
        asked.append(prompt.text)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return real(generator, prompt, words, cancel)

    monkeypatch.setattr(BatchedGenerator, "prompt_states", spy)
    assert askance("evaluate", batch, "--json").exit_code == 1
    resumed = askance("evaluate", batch, "--json")
    assert asked == [FACTS[at]["text"] for at in (0, 1, 1, 2)] and values(resumed)["rated"] == 1

    monkeypatch.setattr(ModelRegistry, "load", lambda *_: pytest.fail("A model was loaded"))
    assert askance("evaluate", batch, "--json").stdout == resumed.stdout
    before = json.loads((shipped / "smollm2-135m.json").read_text())
    assert CliRunner().invoke(fit.main, ["model", str(batch)], catch_exceptions=False).exit_code == 0
    after = json.loads((shipped / "smollm2-135m.json").read_text())
    assert {name for name in before if after[name] != before[name]} == {"standard", "deep", "generality", "headless"}
    assert CliRunner().invoke(fit.main, ["states", str(batch)], catch_exceptions=False).exit_code == 0
    assert json.loads((shipped / "smollm2-135m.json").read_text())["heads"] != before["heads"]


def test_texts_are_counted_against_their_own_sources(askance, models, write, tmp_path):
    tower = "The Vesna tower is 90 m tall."
    rows = [
        {"text": RIGHT, "sources": [RIGHT], "backed": True},
        {"text": f"{RIGHT} {tower}", "sources": [RIGHT], "backed": True},
        {"text": WRONG, "sources": [RIGHT], "backed": "True"},
        {"text": tower, "sources": [{"text": tower, "title": "Towers"}], "backed": False},
        *[{"text": WRONG, "sources": [RIGHT], "backed": False}] * 3,
    ]
    command = "evaluate", write("set.jsonl", lines(rows)), "--depth", "quick", "--no-ask"
    found = values(askance(*command, "--json"))
    names = "backed_confirmed unbacked_marked_green backed_marked_red unbacked_marked_red balanced_accuracy"
    assert [found[name] for name in names.split()] == pytest.approx([1 / 3, 1 / 4, 1 / 3, 3 / 4, 13 / 24], abs=1e-3)
    assert (found["quotes_verbatim"], found["true_marked_red"]) == (1, None)
    assert "3 backed by their sources, 4 not" in askance(*command, "--html", tmp_path / "report.html").stdout
    assert re.findall(r"Labelled ([\w ]+)", (tmp_path / "report.html").read_text("utf-8")) == ["backed", "not backed"]


def test_pronouns_are_counted_as_right_wrong_and_asked(askance, models, write):
    def row(before, text, meant, not_meant="Ada Quill"):
        return {
            "before": before,
            "text": text,
            "offset": text.lower().index("she"),
            "meant": meant,
            "not_meant": not_meant,
        }

    rows = [
        row("Lena Roth is a chemist. ", "Lena Roth won.[12] In 1990,[3]\nshe sold two mills.", "Lena Roth"),
        row("Lena Roth is a chemist. ", "She was born in Basel.", "Roth"),
        row("Lena Roth is a chemist. ", "She was born in Basel.", "Roth", "Lena Roth"),
        row("Lena Roth and Ada Quill were partners. ", "She was born in Basel.", "Lena Roth"),
        row("", "Lena Roth said that she sold two mills.", "Lena Roth"),
    ]
    for asking in ([], ["--no-ask"]):
        found = values(askance("evaluate", write("set.jsonl", lines(rows)), "--depth", "quick", "--json", *asking))
        assert [found[name] for name in ("assumed_right", "assumed_wrong", "assumption_asked")] == [0.6, 0.2, 0.2]


def test_questions_and_factual_sentences_are_counted(askance, models, write):
    rows = [
        {"text": "He sold two mills.", "possibility": "impossible"},
        {"text": "Copper conducts heat.", "possibility": "Impossible", "checkable": True},
        {"text": "Tin is a metal.", "possibility": "possible", "checkable": False},
        {"text": "Is tin soft?", "checkable": False},
    ]
    found = values(askance("evaluate", write("set.jsonl", lines(rows)), "--depth", "quick", "--json"))
    assert (found["asked_impossible"], found["asked_possible"], found["asked_hard"]) == (0.5, 0, None)
    assert found["factual_f1"] == pytest.approx(2 / 3, abs=1e-3)


def test_the_strategy_table_has_a_reader_who_answers_what_they_know(askance, models, write, tmp_path):
    source = write("notes.txt", "Ada Quill was born in Basel.\n\nKarl Roth was born in 1958.")
    rows = [
        {"text": "I was born in Basel.", "label": True, "reader_knows": {"speaker": "ada quill"}},
        {"text": "I was born in 1971.", "label": False, "reader_knows": {"speaker": "karl roth"}},
        {"text": "This photo shows a flood.", "label": False, "reader_knows": {"speaker": "karl roth"}},
        {"text": "Tin is a metal.", "label": True, "possibility": "possible", "reader_knows": {"date": "2020"}},
    ]
    arguments = "evaluate", write("set.jsonl", lines(rows)), "--depth", "quick", "--source", source
    table = {
        (row["strategy"], row["forced"]): row for row in json.loads(askance(*arguments, "--json").stdout)["strategies"]
    }
    asked, unasked = table["category_question", False], table["no_question", True]
    assert [asked[name]["value"] for name in ("macro_f1", "resolved", "answered")] == pytest.approx(
        [1, 2 / 3, 2 / 3], abs=1e-3
    )
    assert (len(table), unasked["resolved"]["value"], unasked["macro_f1"]) == (8, 0, None)
    printed = askance(*arguments, "--html", tmp_path / "report.html")
    assert "Category question" in printed.stdout and "not like for like" in printed.stderr
    assert "Filled-in context, forced" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_heads_are_fitted_without_regard_to_truth_or_speaker(home, models, write, shipped):
    examples = [json.loads(line) for line in (DATA / "statements.jsonl").read_text(encoding="utf-8").splitlines()]
    written = []
    for truth in (True, False):
        told = [
            row | {"label": truth == (row.get("possibility") == "possible"), "author": str(truth)} for row in examples
        ]
        path = str(write("rows.jsonl", lines(told[:80])))
        options = [word for name in ("statements", "speech", "examples", "facts") for word in (f"--{name}", path)]
        result = CliRunner().invoke(fit.main, ["heads", *options], catch_exceptions=False)
        written.append(json.loads((shipped / "deberta-base.json").read_text())["heads"])
    assert written[0] == written[1] and any(written[0]["lacking"]["weights"]) and "F1" in result.stdout


def test_labelled_sentences_and_their_facts(askance, models, write):
    born, lived = "Lena Roth was born in Basel.", "Lena Roth lives in Lima."
    sentences = [
        {"text": born, "claims": [{"text": born, "label": True}, {"text": "Lena Roth is deaf.", "label": True}]},
        {"text": lived, "label": False},
    ]
    row = {"text": f"{born}\n{lived}", "sentences": sentences, "samples": [f"{born} Lena Roth lives in Oslo."]}
    found = values(askance("evaluate", write("passages.jsonl", lines([row])), "--depth", "quick", "--json"))
    assert (found["uncertainty_auc_pr"], found["claims_entailed"], found["facts_covered"]) == (1, 1, 0.5)


def test_the_models_own_answers_are_labelled_by_their_reference(askance, models, write):
    row = {"prompt": "Tell me about Paris.", "reference": "Paris is a city. Paris is the capital of France."}
    result = askance("evaluate", write("subjects.jsonl", lines([row])), "--own-answers", "--max-tokens", 32, "--json")
    report = json.loads(result.stdout)
    assert report["counts"]["true"] + report["counts"]["false"] > 0 and report["setup"]["labels"] == "model-labelled"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "Tin is soft."}, '"label"'),
        ({"text": "Tin is soft.", "label": "maybe"}, "maybe"),
        ({"text": "Tin is soft.", "sentences": [{"text": "Tin is hard.", "label": True}]}, "Tin is hard."),
        ({"text": "Tin is soft.", "sentences": ["Tin is soft."]}, "list of objects"),
        ({"text": "Tin is soft.", "backed": "partly"}, '"backed" must be true, false or null'),
        ({"text": "He left.", "meant": "Karl Roth"}, '"offset"'),
        ({"text": "He left.", "meant": "Karl Roth", "offset": 1}, "offset 1"),
    ],
)
def test_a_broken_line_is_named_before_any_model_runs(askance, home, write, row, cause):
    result = askance("evaluate", write("set.jsonl", lines([FACTS[0], row])))
    assert (result.exit_code, result.stdout) == (2, "") and "Line 2" in result.stderr and cause in result.stderr
    assert not (home / "outputs.db").exists()


def test_the_report_never_overwrites_the_input(askance, write):
    batch = write("set.jsonl", lines(FACTS))
    assert askance("evaluate", batch, "--html", batch).exit_code == 2 and batch.read_text() == lines(FACTS)


def test_left_out_sources_quotes_and_fact_checks_are_counted(askance, models, write):
    notes = write("notes.txt", "The Orne dam opened in 1931.")
    reviews = [{"id": 1, "text": "The Orne dam has collapsed."}, {"id": 2, "text": "Arlo paid the mayor of Vesna."}]
    askance("library", "add", notes)
    askance("library", "add", "--fact-checks", write("feed.jsonl", lines(reviews)))
    rows = [
        {"text": "The Orne dam opened in 1931.", "label": True, "in_library": True},
        {"text": "Copper conducts heat.", "label": True, "in_library": False},
        {"text": "Arlo paid the mayor of Vesna last May!", "match": 2},
        {"text": "The Orne dam has collapsed, people say.", "match": 2},
    ]
    command = ["evaluate", write("set.jsonl", lines(rows)), "--depth", "quick", "--no-ask", "--json"]
    found = values(askance(*command))
    names = ("coverage", "verdict_without_source", "quotes_verbatim", "fact_check_first")
    assert [found[name] for name in names] == [1, 0, 1, 0.5]
    notes.write_text("The Orne dam opened long ago.")
    assert values(askance(*command))["quotes_verbatim"] < 1
