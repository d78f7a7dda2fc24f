"""What a reader waits for, measured on the socket of a real server, and the memory that it takes."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil
import simple_websocket

from askance.settings import Settings
from benchmarks.figures import Inputs, lines, row, spread, versus

ASKANCE = [sys.executable, "-m", "askance.cli"]
_CANCEL_AFTER_S = (0.3, 1.0, 1.7, 2.4, 3.1)


class TimedServer:
    def __init__(self, pid: int, link: str) -> None:
        address, key = f"ws://127.0.0.1:{urlsplit(link).port}/socket", link.rpartition("=")[2]
        self.socket = simple_websocket.Client.connect(address, ["askance"], headers={"Authorization": f"Bearer {key}"})
        self._process, self._peak = psutil.Process(pid), 0.0
        threading.Thread(target=self._watch, daemon=True).start()

    def check(self, text: str, cancel_s: float | None = None, **fields: object) -> dict[str, float]:
        """The seconds until the pending marks, the first sourced verdict, the last claim's first rating and the end."""
        order, start, seen = {"v": 1, "id": secrets.token_hex(6)}, time.perf_counter(), dict[str, float]()
        self.socket.send(json.dumps(order | {"type": "check", "text": text} | fields))
        if cancel_s:
            threading.Timer(cancel_s, self.socket.send, [json.dumps(order | {"type": "cancel"})]).start()
        rated = set[str]()
        while "done" not in seen:
            message: Any = json.loads(self.socket.receive())
            if message["type"] == "error":
                sys.exit(message["text"])
            is_sourced = message.get("claim", {}).get("basis") == "sources"
            seen.setdefault("verdict" if is_sourced else message["type"], time.perf_counter() - start)
            if message.get("claim", {}).get("p_true") is not None and message["claim"]["key"] not in rated:
                rated.add(message["claim"]["key"])
                seen["rated"] = time.perf_counter() - start
        return seen

    def gigabytes(self) -> float:
        """The most that the server and its models' process have held together since this was last asked."""
        peak, self._peak = self._peak, 0
        return peak / 1e9

    def _watch(self) -> None:
        while self._process.is_running():
            with suppress(psutil.Error):
                family = (self._process, *self._process.children())
                self._peak = max(self._peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.25)


@contextmanager
def serving(**environment: str) -> Iterator[TimedServer]:
    with subprocess.Popen(
        [*ASKANCE, "serve", "--port", "0", "--no-open"], stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            assert process.stdout
            server = TimedServer(process.pid, process.stdout.readline().split()[-1])
            yield server
            server.socket.close()
        finally:
            process.terminate()


def server(inputs: Inputs) -> None:
    warm, *texts = inputs.highlights()
    with serving() as served:
        served.check(warm, depth="quick")
        quick = served.gigabytes()
        served.check(f"{warm} Tin is a soft metal, and it melts easily.")
        runs = [(served.check(text), served.check(text)) for text in texts]
        # A private check is not remembered, so each has all its work to do.
        ends = [(served.check(texts[0], wait, private=True), wait) for wait in _CANCEL_AFTER_S]
        standard = served.gigabytes()
    row("a highlight through the server", spread([first["done"] for first, _ in runs], " s"), "")
    if sourced := [first for first, _ in runs if "verdict" in first]:
        shares = spread([first["verdict"] / first["done"] for first in sourced], " of the whole")
        row("its first sourced verdict", shares, spread([first["verdict"] for first in sourced], " s"))
    row("its pending marks", spread([1000 * first["claims"] for first, _ in runs], " ms"), "")
    if delays := [1000 * (seen["done"] - wait) for seen, wait in ends if seen["done"] > wait]:
        row("a cancel taking effect", spread(delays, " ms"), "")
    versus("the same text again, against the first time", [(again["done"], first["done"]) for first, again in runs])
    row("peak memory, `quick` and `standard`", f"{quick:.2f} GB and {standard:.2f} GB", "server and models together")


def rating(inputs: Inputs) -> None:
    """With an empty library, so that every claim waits for the model."""
    warm, *texts = inputs.highlights()
    with tempfile.TemporaryDirectory() as home, serving(ASKANCE_HOME=home) as served:
        served.check(f"{warm} Tin is a soft metal, and it melts easily.", private=True)
        runs = [served.check(text, private=True) for text in texts]
    shares = spread([each["rated"] / each["done"] for each in runs], " of the whole")
    row("every claim of a highlight has a rating", shares, spread([each["rated"] for each in runs], " s"))


def page(inputs: Inputs) -> None:
    """A page of 100 sentences, with the reader's screen in its middle. Every fifth is about the library."""
    texts = [line["text"] for line in lines(inputs.claims)]
    sentences = [
        texts[at // 5 % len(texts)] if at % 5 == 0 else f"Gate {at} of the Orne dam was built in {1700 + at}."
        for at in range(100)
    ]
    text, screen = " ".join(sentences), len(" ".join(sentences[:51])) + 1
    with serving() as served:
        served.check(texts[0], depth="quick", private=True)
        runs = [served.check(text, whole_page=True, on_screen=screen, private=True) for _ in range(inputs.rounds)]
    seconds = f"{spread([each['verdict'] for each in runs], ' s')} of {spread([each['done'] for each in runs], ' s')}"
    row(
        "a page's first sourced verdict",
        spread([each["verdict"] / each["done"] for each in runs], " of the whole"),
        seconds,
    )


def scale(inputs: Inputs) -> None:
    """Ten claims are timed before the hundred and after them."""
    with serving() as served:

        def check(first: int, count: int) -> tuple[float, float]:
            claims = (f"Gate {n} of the Orne dam was built in {1700 + n}." for n in range(first, first + count))
            return served.check(" ".join(claims), private=True)["done"], served.gigabytes()

        check(100, 3)
        (before, few), (long, many), (after, _) = check(110, 10), check(120, 100), check(220, 10)
    remark = f"{long:.0f} s and {many:.2f} GB, against {(before + after) / 2:.1f} s and {few:.2f} GB"
    row("100 claims against 10", spread([long / before, long / after], " times"), remark)


def batch(inputs: Inputs) -> None:
    """The same command with one request at a time, and with the default number. Loading the models is in both times."""
    name = "a batch on a model server, against one request at a time"
    if not inputs.server:
        row(name, "not run", "give --server")
        return
    with tempfile.TemporaryDirectory() as home:

        def seconds(requests: int) -> float:
            Path(home, "settings.toml").write_text(f"remote_requests = {requests}", encoding="utf-8")
            run("models", "remote", inputs.server or "")
            start = time.perf_counter()
            run("check", "--batch", str(inputs.claims), "--json", "--no-ask")
            return time.perf_counter() - start

        def run(*arguments: str) -> None:
            environment = os.environ | {"ASKANCE_HOME": home}
            subprocess.run([*ASKANCE, *arguments], check=True, capture_output=True, env=environment)

        times = [(seconds(Settings.remote_requests), seconds(1)) for _ in range(inputs.rounds)]
    versus(name, times, f"{len(lines(inputs.claims))} lines")
