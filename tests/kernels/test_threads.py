import threading
import time

import pytest

from dragoman.kernels.threads import Crew


class Gauge:
    """Work that notes how many threads do it at once."""

    def __init__(self):
        self.lock, self.now, self.most = threading.Lock(), 0, 0

    def __call__(self, number):
        with self.lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(0.001 * (number % 3))
        with self.lock:
            self.now -= 1
        return number * number


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_nested_tasks_keep_their_order_and_the_number_of_threads(jobs):
    gauge = Gauge()
    with Crew(jobs) as crew:
        rows = list(crew.map(lambda n: list(crew.map(gauge, range(n))), range(12)))
    assert rows == [[k * k for k in range(n)] for n in range(12)]
    assert gauge.most <= jobs


def test_the_caller_works_while_it_waits():
    meeting = threading.Barrier(3, timeout=60)
    with Crew(3) as crew:
        assert sorted(crew.map(lambda _: meeting.wait(), range(3))) == [0, 1, 2]


def test_no_more_items_are_in_hand_than_asked():
    gauge = Gauge()
    with Crew(6) as crew:
        assert sum(crew.map(gauge, range(30), at_once=2)) == 8555
    assert gauge.most <= 2


@pytest.mark.parametrize("jobs", [1, 3])
def test_an_error_comes_in_its_turn(jobs):
    results = []
    with pytest.raises(ZeroDivisionError), Crew(jobs) as crew:
        results.extend(crew.map(lambda n: 6 // n, [3, 2, 0, 1]))
    assert results == [2, 3]


def test_leaving_stops_a_long_task_at_its_next_step():
    begun, steps = threading.Event(), []

    def endless():
        for number in crew.map(abs, iter(int, 1)):
            steps.append(number)
            begun.set()

    with Crew(2) as crew:
        crew.start(endless)
        assert begun.wait(60)
    assert steps
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("crew")]
