import pytest

from bench.quality import Quality, chance, measure, quality


def test_an_empty_slot_is_a_miss_and_equal_length_cuts_to_the_rival():
    hits = [[True, False, False, False], []]
    assert quality(hits, rival=[[False, False], [True]]) == Quality(1 / 20, 1 / 4, 1 / 2, 1 / 2)


def test_chance_leaves_the_profile_itself_out():
    assert chance({"a": "food", "b": "food", "c": "cars"}) == pytest.approx(1 / 3)


def test_both_methods_are_measured_through_the_api(site):
    bios = {"anna": "chef", "ben": "Rezepte", "cleo": "plumbing"}
    results = {handle: {"handle": handle, "bio": bio} for handle, bio in bios.items()}
    related, alike = measure(site, results, {"anna": "food", "ben": "food", "cleo": "trades"})
    assert (related.slots, related.empty_lists) == (0, 1)
    assert (alike.slots, alike.precision, alike.empty_lists) == (2 / 30, 1, 1 / 3)
