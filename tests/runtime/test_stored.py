"""What a checkpoint holds is checked, and other programs may have it open."""

import os
import sqlite3
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from support import same_tree

import mastermind_fast as mm
from mastermind_fast.errors import UnsoundError
from mastermind_fast.runtime import checkpoint
from mastermind_fast.search.exact import branching, nodes
from mastermind_fast.strategy import tree_of

GAME = mm.Game(4, 5)
BEST = 2463


def rewrite(path, kind, change):
    """Change every record of a kind, and give it a sound checksum."""
    with closing(sqlite3.connect(path)) as database, database:
        rows = database.execute("SELECT key, value FROM results WHERE key LIKE ?", (f"{kind} %",)).fetchall()
        assert rows
        for key, blob in rows:
            blob = zlib.compress(change(np.frombuffer(zlib.decompress(blob), "<i4").copy()).tobytes())
            checksum = zlib.crc32(blob, zlib.crc32(key.encode()))
            database.execute("REPLACE INTO results VALUES (?, ?, ?)", (key, blob, checksum))


@pytest.fixture
def searched(tmp_path):
    mm.optimal(GAME, checkpoint=tmp_path / "saved", workers=1)
    return tmp_path / "saved"


def shift(column, row=-1):
    def change(values):
        values.reshape(-1, 5)[row, column] += 1
        return values

    return change


@pytest.mark.parametrize("change", [*map(shift, range(5)), shift(0, 0), lambda v: v[:-5], lambda v: v[:3]])
@pytest.mark.parametrize("job", [mm.solve, mm.optimal])
def test_stored_trees_are_replayed(job, change, tmp_path):
    job(GAME, checkpoint=tmp_path / "saved")
    rewrite(tmp_path / "saved", "tree", change)
    with pytest.raises(mm.MastermindError, match="fails on replay"):
        job(GAME, checkpoint=tmp_path / "saved")


@pytest.mark.parametrize("rules", [{"consistent": True}, {"opening": ["1111"]}])
def test_a_stored_tree_must_keep_the_jobs_rules(rules, tmp_path):
    mm.solve(GAME, checkpoint=tmp_path / "saved", **rules)
    rewrite(tmp_path / "saved", "tree", lambda _: tree_of(mm.solve(GAME)).tree)
    with pytest.raises(mm.MastermindError, match="fails on replay"):
        mm.solve(GAME, checkpoint=tmp_path / "saved", **rules)


def test_a_bound_above_a_real_tree_raises(searched):
    rewrite(searched, "floor", lambda values: values + 50)
    with pytest.raises(UnsoundError, match="nothing is proven"):
        mm.optimal(GAME, checkpoint=searched)


def test_a_new_stamp_drops_the_bounds_and_keeps_the_trees(searched, monkeypatch):
    rewrite(searched, "floor", lambda values: values + 50)
    monkeypatch.setattr(nodes, "STAMP", nodes.STAMP + 1)
    reports = []
    assert mm.optimal(GAME, checkpoint=searched, progress=reports.append).lower_bound == BEST
    assert reports[0].best == BEST > reports[0].lower_bound


@pytest.mark.parametrize("size", [3, 500])
def test_records_are_never_taken_for_another_kind(searched, size, monkeypatch):
    monkeypatch.setattr(branching, "SMALL_UP_TO", size)
    strategy = mm.optimal(GAME, checkpoint=searched)
    assert (strategy.total, strategy.proven) == (BEST, True)


def test_a_reader_holds_up_no_job(tmp_path):
    path, game, readers = tmp_path / "saved", mm.Game(5, 8), []

    def read(progress):
        if progress.done and not readers:
            readers.append(sqlite3.connect(path))
            readers[0].execute("BEGIN")
            readers[0].execute("SELECT * FROM results").fetchone()

    strategy = mm.solve(game, checkpoint=path, progress=read)
    readers[0].close()
    reports = []
    assert same_tree(mm.solve(game, checkpoint=path, progress=reports.append), strategy)
    assert reports == [mm.Progress(32768, 32768)]


def test_a_lock_that_is_never_lifted_costs_no_result(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(checkpoint, "PATIENCE", 0.01)
    monkeypatch.setattr("logging.Logger.warning", lambda _, *words: warnings.append(words))
    warnings = []
    with closing(sqlite3.connect(tmp_path / "saved", isolation_level=None)) as rival:

        def lock(_):
            if not rival.in_transaction:
                rival.execute("BEGIN EXCLUSIVE")

        assert mm.solve(mm.Game(), checkpoint=tmp_path / "saved", progress=lock).total == 5801
    assert "has locked" in warnings[0][0]


def test_rivals_create_one_checkpoint(tmp_path):
    barrier = threading.Barrier(4)

    def job(path):
        barrier.wait()
        return mm.solve(mm.Game(3, 4), checkpoint=path).total

    with ThreadPoolExecutor(4) as threads:
        for attempt in range(15):
            assert list(threads.map(job, [tmp_path / str(attempt)] * 4)) == [216] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are any bytes")
def test_a_folder_whose_name_is_not_utf_8(tmp_path):
    (folder := tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    assert [mm.solve(mm.Game(3, 4), checkpoint=folder / "saved").total for _ in range(2)] == [216, 216]
    assert [path.name for path in folder.iterdir()] == ["saved"]
