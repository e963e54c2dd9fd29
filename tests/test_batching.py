from threading import Event

import pytest

from namerec_core.batching import one_ahead


def test_the_next_item_is_worked_on_while_the_caller_has_this_result():
    started = [Event() for _ in range(3)]
    results = one_ahead(lambda number: started[number].set() or number * 10, range(3))
    assert next(results) == 0
    assert started[1].wait(60)
    assert not started[2].is_set()
    assert list(results) == [10, 20]


def test_an_error_in_the_other_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(one_ahead(lambda number: 1 / number, [1, 0]))
