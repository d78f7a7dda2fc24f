"""OpenAI's chat API as servers really speak it: some refuse fields, some ignore them, and some only stream."""

import contextlib
import json
import math
import re
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx

from askance.errors import ModelError, stop_if_set
from askance.models.store.catalog import Endpoint
from askance.storage import network

Fields = dict[str, Any]

_ATTEMPTS = 3
_PAUSE_S, _LONGEST_PAUSE_S = 0.5, 10
_PASSING = (408, 409, 429, 500, 502, 503, 504)
_MAX_BYTES = 20_000_000
# What a request can do without, in the order in which they are suspected when a refusal names none.
_OPTIONAL = ("n", "min_p", "chat_template_kwargs", "reasoning_effort", "logprobs", "seed", "temperature")
# OpenAI's newer models take only the second name, and most other servers heed only the first.
_LIMIT, _NEWER_LIMIT = "max_tokens", "max_completion_tokens"


@dataclass
class Choice:
    text: str = ""
    # Each token's entry in the reply's log-probabilities, if the server gives them.
    tokens: list[Fields] = field(default_factory=list)
    cut_short: bool = False


class Unreachable(ModelError):
    """No request is likely to do better just now."""


class _Refused(ModelError):
    """The server would not take the request as it was."""


class Completions:
    """Safe for many threads."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, url = endpoint, httpx.URL(endpoint.url)
        path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._root, self._shown = url.copy_with(path=path), url.netloc.decode()
        self.refused, self._accepted = set[str](), set[str]()
        # llama.cpp refuses an `n` above its number of slots, and takes a smaller one.
        self.too_many_samples = math.inf
        # No redirect is followed, so the key goes to this address alone.
        self._client = network.client(
            headers={"User-Agent": "askance"} | ({"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}),
            timeout=endpoint.timeout_s,
        )

    def models(self) -> list[str]:
        with self._understanding():
            return [str(each["id"]) for each in json.loads(self._send("models", None, threading.Event()))["data"]]

    def complete(self, wanted: Mapping[str, Any], stop: threading.Event) -> list[Choice]:
        """A field counts as refused only once the request has failed with it, and worked without it."""
        refused, suspects, is_repeat = set(self.refused), list[str](), False
        while True:
            sent = _without(wanted, {*refused, *suspects})
            try:
                body = self._send("chat/completions", sent | {"model": self._endpoint.model}, stop)
            except _Refused as refusal:
                optional = [name for name in _OPTIONAL if name in sent]
                named = [name for name in optional if re.search(rf"(?<![a-z\\]){name}\b", str(refusal))]
                if _NEWER_LIMIT in str(refusal) and _LIMIT in sent:
                    refused.add(_LIMIT)
                elif not named and not is_repeat:
                    # A refusal that names no field may have been a passing one.
                    is_repeat = True
                elif doubted := named or [name for name in optional if name not in self._accepted]:
                    suspects.append(doubted[0])
                else:
                    raise
                continue
            # Only the last suspect is known to be at fault, so the others get another chance.
            refused.update(suspects[-1:])
            if len(suspects) <= 1:
                break
            suspects = []
        if "n" in refused:
            self.too_many_samples = min(self.too_many_samples, wanted["n"])
        self.refused |= refused - {"n"}
        self._accepted |= sent.keys() - {"n"}
        with self._understanding():
            return _choices(body)

    def _send(self, path: str, fields: Fields | None, stop: threading.Event) -> str:
        url = self._root.copy_with(path=f"{self._root.path}/{path}")
        for attempt in range(1, _ATTEMPTS + 1):
            stop_if_set(stop)
            pause = _PAUSE_S * attempt
            try:
                with self._client.stream("POST" if fields else "GET", url, json=fields) as reply:
                    body, status = self._read(reply, stop), reply.status_code
            except httpx.TimeoutException:
                raise Unreachable(self._said(f"did not answer within {self._endpoint.timeout_s:g} seconds")) from None
            except httpx.HTTPError as error:
                cause = f"could not be reached ({self._quoted(str(error)) or type(error).__name__})"
            else:
                if reply.is_success:
                    return body
                cause = f"answered HTTP {status} ({self._quoted(body) or reply.reason_phrase})"
                # OpenAI forbids log-probabilities for some models.
                if status == httpx.codes.FORBIDDEN and "logprobs" in body:
                    raise _Refused(self._said(cause))
                if status in (401, 403):
                    refused = "refused the key" if self._endpoint.key else "needs a key"
                    raise Unreachable(self._said(f"{refused} (HTTP {status}): give it with --key, or as remote_key"))
                if status not in _PASSING:
                    raise (_Refused if status in (400, 422) else Unreachable)(self._said(cause))
                if (asked := reply.headers.get("Retry-After", "")).isdecimal():
                    pause = float(asked)
            if attempt == _ATTEMPTS or pause > _LONGEST_PAUSE_S:
                break
            stop.wait(pause)
        raise Unreachable(self._said(cause))

    def _read(self, reply: httpx.Response, stop: threading.Event) -> str:
        body, deadline = bytearray(), time.monotonic() + self._endpoint.timeout_s
        for chunk in reply.iter_bytes():
            stop_if_set(stop)
            body += chunk
            if time.monotonic() > deadline or len(body) > _MAX_BYTES:
                raise httpx.ReadTimeout("")
        return body.decode(errors="replace")

    def _said(self, clause: str) -> str:
        return f"The model server at {self._shown} {clause}."

    def _quoted(self, text: str) -> str:
        """Return a server's own words, which may repeat the key."""
        with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
            text = str(json.loads(text)["error"]["message"])
        for secret in filter(None, (self._endpoint.key, json.dumps(self._endpoint.key)[1:-1], self._root.password)):
            text = text.replace(secret, "…")
        return " ".join(re.sub(r"<[^>]{0,200}>", " ", text[:2000]).split())[:200].rstrip(".")

    @contextlib.contextmanager
    def _understanding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ModelError(self._said("did not answer as OpenAI's API does: check its address and model")) from None


def _without(wanted: Mapping[str, Any], names: set[str]) -> Fields:
    renamed = {_NEWER_LIMIT: wanted[_LIMIT]} if _LIMIT in names else {}
    return {name: value for name, value in wanted.items() if name.removeprefix("top_") not in names} | renamed


def _choices(body: str) -> list[Choice]:
    events = re.findall(r"^data: ?(.*?)\r?$", body, re.MULTILINE)
    choices: dict[int, Choice] = {}
    for piece in (json.loads(event) for event in events or [body] if event != "[DONE]"):
        for place, part in enumerate(piece["choices"]):
            choice = choices.setdefault(part.get("index", place), Choice())
            choice.text += (part.get("message") or part.get("delta") or {}).get("content") or ""
            choice.tokens += map(_token, (part.get("logprobs") or {}).get("content") or ())
            choice.cut_short |= part.get("finish_reason") == "length"
    if not choices:
        raise ValueError
    for choice in choices.values():
        choice.text = choice.text.encode(errors="replace").decode()
    return list(choices.values())


def _token(entry: Fields) -> Fields:
    """Return the entry with numbers that are safe to compute on.

    OpenAI writes -9999 for a token that it did not rank.
    """

    def score(each: Fields) -> float:
        return max(-30.0, min(float(-30 if each["logprob"] is None else each["logprob"]), 0.0))

    others = [(str(each["token"]), score(each)) for each in entry.get("top_logprobs") or ()]
    return {"token": str(entry["token"]), "logprob": score(entry), "top": others}
