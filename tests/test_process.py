import os
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from pcaviewer.base.language import Text
from pcaviewer.base.notices import Cancelled, InputError, no_progress
from pcaviewer.base.process import OtherProcess, run_in_process


class Refused(Exception):
    pass


def process_id(progress):
    print("noise " * 50_000, flush=True)
    progress(0.5)
    return os.getpid()


def fail(error, _progress):
    raise error


def crash(_progress):
    print("last words", file=sys.stderr, flush=True)
    os._exit(7)


def hang(progress):
    progress(0.25)
    time.sleep(600)


def test_one_process_serves_until_it_is_closed_and_reports_progress():
    shares = []
    with closing(OtherProcess(Refused)) as process:
        first = process.run(process_id, shares.append)
        assert process.run(process_id, no_progress) == first != os.getpid()
    assert shares[-1] == 0.5
    assert not psutil.pid_exists(first)


def test_errors_of_input_arrive_whole_and_anything_else_is_refused():
    text = Text({"en": "No.", "ja": "いいえ。"})
    with closing(OtherProcess(Refused)) as process:
        with pytest.raises(InputError, match="No") as raised:
            process.run(partial(fail, InputError(text)), no_progress)
        assert raised.value.text == text
        with pytest.raises(Refused, match="odd bytes"):
            process.run(partial(fail, RuntimeError("odd bytes")), no_progress)
        with pytest.raises(Refused, match="exit status 7: last words"):
            process.run(crash, no_progress)


def test_cancelling_ends_work_that_no_longer_reports():
    before, calls = psutil.Process().children(), []

    def cancel(share):
        calls.append(share)
        if calls.count(0.25) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        run_in_process(hang, Refused, cancel)
    assert psutil.Process().children() == before
