from datetime import timedelta
from types import SimpleNamespace

from newsbeat.errors import StoreError
from newsbeat.runtime.shared_clock import SharedClock

from support.clock import FakeClock


class Wayward(FakeClock):
    error = 600

    def now(self):
        return super().now() + timedelta(seconds=self.error)


def test_it_keeps_the_store_s_time_when_this_machine_s_clock_is_wrong_or_is_set(clock):
    shared = SharedClock(SimpleNamespace(time=clock.now), own := Wayward())
    for own.error in (600, -86400, 0):
        own.seconds = clock.seconds = clock.seconds + 1
        assert abs(shared.now() - clock.now()) <= timedelta(milliseconds=1)


def test_a_slight_correction_never_turns_it_back(clock):
    shared = SharedClock(SimpleNamespace(time=clock.now), own := Wayward())
    before = shared.now()
    own.error += 0.1
    clock.seconds -= 0.2
    assert shared.now() == before


def test_it_goes_on_while_the_store_is_away(clock):
    def away():
        raise StoreError("away")

    shared = SharedClock(workers := SimpleNamespace(time=clock.now), own := Wayward())
    before, workers.time = shared.now(), away
    own.seconds += 100
    assert shared.now() - before == timedelta(seconds=100)
