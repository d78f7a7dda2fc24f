"""Running the real command and the real server."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
import simple_websocket

from askance.claims import Claim, Request, now
from askance.history.check import Check
from askance.models.protocols import Models, PromptScores, Reply
from askance.settings import bare_settings
from askance.web.server import Server

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
STORE = bare_settings().store
ASKANCE = [sys.executable, "-c", "from askance.cli import main; main(prog_name='askance')"]
SMALL_MODELS = 'entailment = "deberta-base"\ngenerator = "smollm2-135m"\n'
# What the notes in the data folder contradict, and what they say.
WRONG, RIGHT = "The Orne dam opened in 1987.", "The Orne dam opened in 1931."
# Generous, because it only bounds a hang.
PATIENCE_S = int(os.environ.get("ASKANCE_TEST_PATIENCE_S", 180))


def program(name, *others):
    """The path of a system program. Without it the test skips and names the Debian package."""
    found = next(filter(None, map(shutil.which, (name, *others))), None)
    if not found:
        pytest.skip(f"{name} is missing: install the package {'nodejs' if name == 'node' else name.lower()}")
    return found


def isolated(*kinds):
    """The opening of a command that runs in new namespaces, such as "--net". Where there are none the test skips."""
    command = [program("unshare"), "--map-root-user", *kinds]
    if subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("This system does not let a user make namespaces")
    return command


def until(probe, what="a condition"):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := probe()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return value


def refusal(result, status=2):
    """The one sentence of a command that gave no result."""
    assert (result.exit_code, result.stdout) == (status, "")
    [sentence] = result.stderr.splitlines()
    return sentence


def outcome(claim):
    """The verdict of a claim or of its JSON or, for an unverified one, the reasons why it has none."""
    fields = claim if isinstance(claim, dict) else vars(claim)
    return " ".join(fields["reasons"]) if fields["verdict"] == "unverified" else fields["verdict"]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


class Served:
    def __init__(self, link, process=None):
        self.link, self.process = link, process
        self.port = urlsplit(link).port
        self.key = link.rpartition("=")[2]
        self.origin = f"http://127.0.0.1:{self.port}"

    def request(self, method, path, **options):
        """Plain HTTP needs no certificates, and loading them takes longer than a request."""
        return httpx.request(method, self.origin + path, trust_env=False, verify=False, timeout=PATIENCE_S, **options)

    def as_page(self, method, path, **options):
        return self.request(method, path, headers={"Authorization": f"Bearer {self.key}"}, **options)


class Client:
    def __init__(self, server):
        self._socket = simple_websocket.Client.connect(
            f"ws://127.0.0.1:{server.port}/socket",
            subprotocols=["askance"],
            headers={"Authorization": f"Bearer {server.key}"},
        )
        self.id = secrets.token_hex(6)

    def send(self, kind, **fields):
        self.send_raw(json.dumps({"v": 1, "type": kind, "id": self.id} | fields))

    def send_raw(self, data):
        self._socket.send(data)

    def until(self, *kinds):
        messages = []
        while not messages or messages[-1]["type"] not in kinds:
            messages.append(json.loads(self._socket.receive(PATIENCE_S)))
        return messages

    def check(self, text, **fields):
        """The messages of a new check at `quick` depth, to its last."""
        self.id = secrets.token_hex(6)
        self.send("check", **{"text": text, "depth": "quick"} | fields)
        return self.until("done", "error")

    def close(self):
        with contextlib.suppress(simple_websocket.ConnectionClosed):
            self._socket.close()


@contextlib.contextmanager
def serving(port=0, prelude="", stderr=None, **environment):
    """`askance serve` in a process of its own, on the ASKANCE_HOME of the moment. `prelude` is Python to run first."""
    command = [*ASKANCE[:-1], f"{prelude}\n{ASKANCE[-1]}", "serve", "--port", str(port), "--no-open"]
    with running(command, stdout=subprocess.PIPE, stderr=stderr, env=os.environ | environment) as process:
        line = process.stdout.readline()
        assert "http://127.0.0.1:" in line, "The server did not start"
        yield Served(line.split()[-1], process)


def url_rules():
    """The server's routes, from one with a data folder of its own."""
    with tempfile.TemporaryDirectory() as folder:
        return list(Server(replace(bare_settings(), home=Path(folder)), 0, print).app.url_map.iter_rules())


def pulled(registry):
    for model in registry.missing():
        registry.pull(model, lambda _: None)
    return registry


class Scripted(Models):
    """These encoders, with a generator that says `say`, or else what `say(prompt)` lists, in turn."""

    def __init__(self, encoders, say, complete=True, chances=(0.5, 0.5), heads=(0.0, 0.0)):
        super().__init__(encoders.chosen)
        self._encoders, self._say, self._complete, self._chances = encoders, say, complete, chances
        self._heads = heads

    reranker = property(lambda self: self._encoders.reranker)
    generator = property(lambda self: self)

    def verifier_in(self, role):
        return self._encoders.verifier_in(role)

    def is_loaded(self, role):
        return True

    def load(self, role):
        raise AssertionError("It is loaded already")

    def generate(self, prompts, sampling, cancel):
        said = [[self._say] if isinstance(self._say, str) else self._say(prompt) for prompt in prompts]
        return [
            [Reply(text, (-0.5,), self._complete) for text in islice(cycle(texts), sampling.samples)] for texts in said
        ]

    def probabilities(self, prompt, words, cancel):
        return list(islice(cycle(self._chances), len(words)))

    def prompt_scores(self, prompt, words, name, cancel):
        heads = self._heads[prompt.text] if isinstance(self._heads, dict) else self._heads
        return PromptScores(tuple(self.probabilities(prompt, words, cancel)), heads)


def case_file(text, verdict="unverified", evidence=(), at=None, **page):
    """A check of one claim, made without any model. `at` is on this machine's clock unless it names a zone."""
    claim = Claim("1", text, 0, len(text), verdict, evidence=tuple(evidence), sentence=1)
    moment = datetime.fromisoformat(at or now()).astimezone(UTC).isoformat(timespec="seconds")
    return Check(Request(text, **page), (claim,), {"entailment": "none@0"}, checked_at=moment)


def package(name):
    """The folder of one of the npm packages that the tests use. Without it the test skips."""
    folder = ROOT / "tests" / "js" / "node_modules" / name
    if not folder.is_dir():
        pytest.skip(f"{name} is missing: run `npm ci --prefix tests/js`")
    return folder


def followed(check, steps, findings=None):
    """Run it to its end, or else until so many claims have a result, and save it."""
    for step in steps:
        check.apply(step)
        if sum(bool(claim.verdict) for claim in check.claims) == findings:
            break
    check.end()
    check.save()
    return check.snapshot()
