from concurrent.futures import ThreadPoolExecutor

import pytest

from mastermind_fast.runtime import switch


@pytest.fixture(autouse=True)
def allowance(monkeypatch):
    monkeypatch.setattr(switch, "ALLOWANCE", 1000)


def test_a_long_run_of_small_calls_gets_the_kernels():
    kind = object()
    assert [switch.in_numpy(kind, 400) for _ in range(4)] == [True, True, False, False]


def test_after_a_large_call_only_its_kind_stays_with_the_kernels():
    kind = object()
    assert not switch.in_numpy(kind, 1001)
    assert not switch.in_numpy(kind, 0)
    assert switch.in_numpy(object(), 1000)


def test_threads_share_one_allowance():
    kind = object()
    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(lambda _: switch.in_numpy(kind, 1), range(3000))) == 1000
