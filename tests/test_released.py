"""What has been released keeps working: the files that each version wrote, and every name that programs rely on."""

import inspect
import json
import pkgutil
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from hashlib import sha256
from typing import get_args

import pytest
import tomlkit

from askance import claims, errors, wiring
from askance.cli import main
from askance.history import importing
from askance.notes import Code
from askance.presentation import marks
from askance.settings import load_settings
from askance.web.pairing import Pairing
from tests.support import DATA, RIGHT, ROOT, WRONG, json_lines, url_rules

VERSIONS = sorted(path.name for path in (DATA / "released").iterdir() if path.is_dir())
EXPORT = DATA / "released" / "0.1.0-export.json"
PINNED = DATA / "interface.txt"
# Objects whose keys are data.
MAPPINGS = ("passed_over", "tally", "rulings", "earlier", "means")
# The manual does not show what is inside these.
UNPINNED = ("card", "note_codes", "note_code", "origin_code")
COMMANDS = ("history list", "library list", "sources list", "models list", "doctor")


@pytest.fixture(params=VERSIONS)
def released(request, home):
    shutil.copytree(DATA / "released" / request.param, home, dirs_exist_ok=True)
    return json.loads((home / "expected.json").read_text(encoding="utf-8"))


def holds(now, then):
    """Whether all that was there still is. An object may have gained keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_a_released_history_opens_whole_and_can_be_searched(released, askance):
    assert holds(json.loads(askance("history", "export").stdout), released["history"])
    found = json_lines(askance("history", "search", "ledgers", "--site", "news.example", "--json").stdout)
    assert [check["note"] for check in found] == ["Ask for the ledger."]
    assert wiring.open_history(load_settings()).verify() == len(released["history"])


def test_a_released_history_its_file_and_its_export_give_the_same_claims(released, home, write):
    export = write("old.json", json.dumps(released["history"]))
    imported = [list(importing.read(path, "It")) for path in (export, home / "history.db")]
    assert imported == [wiring.open_history(load_settings()).recent()] * 2


def test_a_released_export_gains_the_typed_fields_and_loses_nothing(askance):
    askance("history", "import", EXPORT)
    assert holds(json.loads(askance("history", "export").stdout), json.loads(EXPORT.read_bytes()))
    found = [claim for check in wiring.open_history(load_settings()).recent() for claim in check.claims]
    assert [(claim.sentence, claim.part, claim.probed, claim.sampled) for claim in found] == [
        (1, None, "deep", True),
        (1, None, None, False),
        (2, None, None, False),
        (1, 1, "standard", False),
        (1, 2, "standard", False),
        (2, None, "standard", False),
    ]
    origins = [gap.origin_code for claim in found for gap in claim.gaps]
    assert origins == [Code.FROM_SOURCE("bills.txt"), None, Code.FROM_SENTENCE_BEFORE()]


def test_a_released_checks_question_can_still_be_answered(server, connect, askance):
    askance("history", "import", EXPORT)
    client, old = connect(server), json.loads(EXPORT.read_bytes())[1]
    client.send("answer", id=old["id"], key="2", answer="Karl Roth")
    kept, answered = client.until("done")[-2]["claims"]
    assert holds(kept, old["claims"][0]) and answered["text"] == "Karl Roth was arrested twice for fraud."


def test_a_released_library_opens_whole_and_can_be_searched(released, askance):
    assert holds(json_lines(askance("library", "list", "--json").stdout), released["library"])
    library = wiring.open_library(load_settings())
    found = [*library.find("Orne dam Vesna pier"), *library.find("Orne dam", reviews=True)]
    assert holds(sorted(map(asdict, found), key=lambda passage: passage["number"]), released["passages"])


def test_a_released_librarys_unchanged_files_are_read_again_and_the_rest_are_kept(released, home, askance, write):
    table = "Dam,Opened\nVire dam,1992\n"
    same, changed = write("same.csv", table), write("changed.csv", table + "Selune dam,1932\n")
    with closing(sqlite3.connect(home / "library.db")) as db, db:
        for number, file in ((1, same), (2, changed)):
            db.execute(
                "update files set path = ?, digest = ? where id = ?",
                [str(file), sha256(table.encode()).hexdigest(), number],
            )
    now, kept, *gone = json_lines(askance("library", "list", "--json").stdout)
    assert [each["earlier_reader"] for each in (now, kept, *gone)] == [False] + [True] * (1 + len(gone))
    assert kept["passages"] == released["library"][1]["passages"]
    assert askance("library", "list").stdout.count("read by an earlier version") == 1 + len(gone)
    assert wiring.open_library(load_settings()).find("Vire dam")[0].reading == "Dam: Vire dam; Opened: 1992."


def test_released_settings_and_pairings_open_whole(released, home):
    written = tomlkit.parse((home / "settings.toml").read_text(encoding="utf-8")).unwrap()
    assert len(written) >= 22 and holds(asdict(load_settings()), written)
    pairing = Pairing(home / "pairing.json", print)
    assert pairing.is_key("0" * 64) and pairing.is_paired("chrome-extension://" + "a" * 32, "1" * 64)


def fields(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from fields(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from () if key in (*MAPPINGS, *UNPINNED) else fields(item, f"{path}.{key}")


def commands(group, name):
    for option in group.params:
        yield f"{name} {' '.join(option.opts)}"
        yield from (f"{name} {option.opts[0]} {choice}" for choice in getattr(option.type, "choices", ()))
    for inner, command in getattr(group, "commands", {}).items():
        yield f"{name} {inner}"
        yield from commands(command, f"{name} {inner}")


def python_names():
    """Those in the manual's table, with the parameters that it shows, each in its place."""
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name, shown in re.findall(r"^\| `([\w.]+)(?:\(([^)]*)\))?", manual, re.M):
        yield name
        parameters = inspect.signature(pkgutil.resolve_name(f"askance.{name}")).parameters
        for place, parameter in enumerate(each for each in parameters.values() if each.name != "self"):
            if parameter.name in shown.split(", "):
                yield f"{name} {place} {parameter.name}{'' if parameter.default is parameter.empty else '?'}"


def subclasses(kind):
    return [kind, *(each for child in kind.__subclasses__() for each in subclasses(child))]


def messages(client):
    """Every kind of order, and the replies, for claims that have quotes, probes, a question and a past."""
    heard = client.check(WRONG, url="https://news.example/")
    heard += client.check(f"{WRONG} She left Arlo.", depth="standard", url="https://news.example/")
    for kind, given in (
        ("answer", {"key": "2", "answer": "Lena Roth"}),
        ("rule", {"key": "1", "finding": "false"}),
        ("resume", {}),
        ("restore", {"url": "https://news.example/"}),
        ("deepen", {"key": "9"}),
        ("recheck", {"id": "f" * 12, "of": client.id, "key": "1", "text": RIGHT, "private": True}),
    ):
        client.send(kind, **given)
        heard += client.until("done", "error", "saved")
    for message in heard:
        # A claim has the same fields in every message.
        yield from (re.sub(r".*\.claims?\.", "claim.", path) for path in fields(message, message["type"]))


def test_the_public_interface_is_as_pinned(server, connect, askance, write):
    askance("library", "add", write("a.jsonl", json.dumps({"text": RIGHT, "url": "https://dam.example/"})))
    client, rules = connect(server), url_rules()
    examples = json.loads((DATA / "messages.json").read_text(encoding="utf-8"))
    found = {
        "command": commands(main, "askance"),
        "route": [f"{method} {rule.rule}" for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}],
        "order": [path for kind, example in examples["in"].items() for path in fields(example, kind)],
        "message": list(messages(client)),
        "error": [kind.code for kind in subclasses(errors.AskanceError) if kind.__module__.startswith("askance")],
        "value": [*marks.HEADLINES, *map(str, get_args(claims.Stance) + get_args(claims.Category))],
        "python": python_names(),
    }
    for command in COMMANDS:
        found[f"json {command}"] = fields(json_lines(askance(*command.split(), "--json").stdout))
    for path in ("state", "history", "library", "models", "settings", "history/ID"):
        reply = server.as_page("GET", f"/api/{path}".replace("ID", client.id)).json()
        found[f"json /api/{path}"] = [each for each in fields(reply) if ".claims." not in each]
    # A field or a code is pinned only if the manual or its example messages show it.
    manual = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    shown = {*re.findall(r"\w+", " ".join([*re.findall(r"`([^`\n]+)`", manual), json.dumps(examples)]))}
    now = {
        f"{kind} {name}"
        for kind, names in found.items()
        for name in names
        if kind in ("command", "route", "python") or name.rpartition(".")[2] in shown
    }
    pinned = {*PINNED.read_text(encoding="utf-8").splitlines()}
    write("interface.txt", "".join(f"{line}\n" for line in sorted(now)))
    assert sorted(pinned - now) == [], "These are released, and must keep working"
    assert sorted(now - pinned) == [], f"Add these to {PINNED.name}"
