from tests.chaos.faults import FAULTS
from tests.chaos.rig import inject, rig
from tests.chaos.soak import grown


def test_one_fault_of_each_kind_loses_nothing_and_doubles_nothing():
    with rig(processes=2) as running:
        _, resumed = inject(running, len(FAULTS), seed=1)
    assert len(resumed) == len(FAULTS)


def test_the_soak_tells_a_leak_from_a_cache_that_fills():
    samples = [{"leak": 100 + 2 * n, "cache": 100 + 20 * min(n, 4)} for n in range(20)]
    assert grown(samples) == ["leak"]
