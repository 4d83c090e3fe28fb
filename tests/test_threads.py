import threading

import pytest

from pcaviewer.base.threads import map_ahead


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
