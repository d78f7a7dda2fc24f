"""The server's queue in this process: what it does under its lock, what it survives, and what a finding costs."""

import queue
import secrets
import sqlite3
import sys
from dataclasses import replace

import pytest

from askance import events
from askance.claims import Earlier, Request
from askance.history.store import History
from askance.open_check import OpenCheck, Recalled
from askance.service import Service
from askance.settings import load_settings
from askance.web import jobs as jobs_module
from askance.web import protocol
from askance.web.downloads import Downloads
from askance.web.job import Job
from askance.web.jobs import Jobs
from tests.support import PATIENCE_S, WRONG, case_file, until


@pytest.fixture
def jobs(home, recorded):
    jobs = Jobs(Service(load_settings(), live=lambda: recorded), Downloads(recorded), unload_s=lambda: 0.01)
    jobs.start()
    yield jobs
    jobs.stop()


def replies(order):
    """The messages that an order brings, to the last."""
    heard, messages = queue.SimpleQueue(), []
    order(heard.put)
    while not (messages and messages[-1]["type"] in ("done", "error")):
        messages.append(heard.get(timeout=PATIENCE_S))
    return messages


def checked(jobs, text=WRONG):
    return replies(lambda listener: jobs.check(secrets.token_hex(6), Request(text, depth="quick"), listener))


def test_sqlite_is_never_opened_under_the_queues_lock(jobs, monkeypatch):
    real, held = sqlite3.connect, []
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: held.append(jobs._lock._is_owned()) or real(*a, **k))
    check_id = checked(jobs, "He was born in Basel.")[-1]["id"]
    for order in (
        lambda listener: jobs.answer(check_id, "1", "Karl Roth", listener),
        lambda listener: jobs.rule(check_id, "1", "true", "", listener),
        lambda listener: jobs.resume(check_id, listener),
        lambda listener: jobs.recheck("f" * 12, check_id, None, "", listener, private=False),
    ):
        *_, claims, done = replies(order)
        assert done["type"] == "done" and claims["claims"][0]["text"] == "Karl Roth was born in Basel."
    assert claims["claims"][0]["card"]["earlier"]["ruling"]["headline"] == "You ruled this true"
    assert len(held) > 10 and not any(held)


def test_a_cancel_and_a_new_check_do_not_wait_for_a_slow_save(jobs, monkeypatch):
    real, saving, free, heard = History.save, queue.SimpleQueue(), queue.SimpleQueue(), queue.SimpleQueue()

    def slow(history, check):
        monkeypatch.setattr(History, "save", real)
        saving.put(check.id)
        free.get(timeout=PATIENCE_S)
        real(history, check)

    monkeypatch.setattr(History, "save", slow)
    jobs.check("a" * 12, Request(WRONG, depth="quick"), lambda _: None)
    jobs.cancel(saving.get(timeout=PATIENCE_S))
    jobs.check("b" * 12, Request(WRONG, depth="quick"), heard.put)
    assert heard.get_nowait()["claims"][0]["mark"] == "pending"
    free.put(None)
    assert replies(lambda listener: jobs.resume("a" * 12, listener))[0]["claims"][0]["verdict"] == "unverified"


@pytest.mark.parametrize(
    ("owner", "name"), [(protocol, "finding"), (OpenCheck, "apply"), (OpenCheck, "end"), (History, "save")]
)
def test_a_fault_ends_one_check_and_never_the_worker(jobs, monkeypatch, owner, name):
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, lambda *_: 1 / 0)
        assert "a fault in Askance" in checked(jobs)[-1]["text"]
    assert checked(jobs)[-1]["type"] == "done" and not jobs.busy


def test_the_worker_outlives_a_listener_and_a_rest_that_fail(jobs, monkeypatch):
    rests = []
    monkeypatch.setattr(jobs_module.memory, "give_back", lambda: rests.append(1) or 1 / 0)
    jobs.check("a" * 12, Request(WRONG, depth="quick"), lambda _: 1 / 0)
    assert replies(lambda listener: jobs.resume("a" * 12, listener))[-1]["type"] == "done"
    until(lambda: rests, "a rest")
    assert checked(jobs)[-1]["type"] == "done"


def test_a_finding_costs_the_same_among_ten_claims_and_among_five_thousand(home, recorded):
    def steps(count):
        """The lines of Python that the last claim's finding, and its reminder, take."""
        check = Service(load_settings(), live=lambda: recorded).begin(Request("Tin is soft. " * count))
        job, claim, lines = Job(check, {lambda _: None}), replace(check.claims[-1], verdict="unverified"), []
        earlier = Earlier("a" * 12, check.record.checked_at, claim, None)
        check.earlier = dict.fromkeys((each.key for each in check.claims), earlier)
        claims = check.claims
        job.publish(events.Finding(claim))

        def trace(*_):
            lines.append(1)
            return trace

        sys.settrace(trace)
        try:
            job.publish(events.Finding(claim))
            job.publish(Recalled(claim, earlier))
        finally:
            sys.settrace(None)
        assert check.claims is claims and claims[-1] is claim
        return len(lines)

    assert steps(5000) < 1.2 * steps(10)


def test_recalling_reads_an_earlier_check_once(jobs, home, monkeypatch):
    earlier = case_file(WRONG)
    History(home / "history.db").save(earlier)
    real, read = History.get, []
    monkeypatch.setattr(History, "get", lambda history, check_id: read.append(check_id) or real(history, check_id))
    claims = checked(jobs, f"{WRONG} " * 5)[-2]["claims"]
    assert [claim["earlier"]["id"] for claim in claims] == [earlier.id] * 5 and read.count(earlier.id) == 1
