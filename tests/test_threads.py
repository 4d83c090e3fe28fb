import _thread
import threading

import pytest

from pcaviewer.base.threads import map_ahead
from pcaviewer.cli import commands


def test_results_keep_their_order():
    assert list(map_ahead(lambda number: number * number, range(50))) == [number * number for number in range(50)]


def test_cancelling_drops_the_work_that_has_not_begun():
    begun, release = [], threading.Event()

    def work(number):
        begun.append(number)
        release.wait()

    def items():
        yield from range(4)
        threading.Timer(0.2, release.set).start()
        raise InterruptedError

    with pytest.raises(InterruptedError):
        list(map_ahead(work, items()))
    assert set(begun) <= {0, 1}


def refuse_to_start(*_):
    raise RuntimeError("can't start new thread")


@pytest.mark.parametrize("start", [refuse_to_start, lambda *_: 0], ids=["refused", "dies at once"])
def test_work_is_done_though_no_thread_comes_to_life(monkeypatch, start):
    monkeypatch.setattr(_thread, "start_new_thread", start)
    assert list(map_ahead(lambda number: (number, threading.get_ident()), range(9))) == [
        (number, threading.get_ident()) for number in range(9)
    ]


def test_two_items_are_worked_on_at_once():
    both = threading.Barrier(2, timeout=30)
    assert sorted(map_ahead(lambda _: both.wait(), range(2))) == [0, 1]


def test_an_error_reaches_the_caller_in_its_turn():
    results = map_ahead(lambda number: bytearray(number), [1, 2**62, 3])
    assert len(next(results)) == 1
    with pytest.raises(MemoryError):
        next(results)


def test_a_library_whose_thread_finds_no_room_gives_the_message_about_memory(monkeypatch, capsys):
    monkeypatch.setattr(commands, "analyse_file", refuse_to_start)
    assert commands.run(["fit", "--sample", "wine"]) == 1
    assert "not enough memory" in capsys.readouterr().err
