import pytest

from domain.profiles.counts import parse_count


@pytest.mark.parametrize(
    ("given", "value", "is_rounded"),
    [
        (0, 0, False),
        (15420.0, 15420, False),
        ("847", 847, False),
        ("1,000", 1000, False),
        ("15.420", 15420, False),
        ("1\u202f234\u202f567", 1234567, False),
        ("1'234", 1234, False),
        ("12,34,567", 1234567, False),
        ("630k", 630_000, True),
        ("2.9M", 2_900_000, True),
        ("4.1m", 4_100_000, True),
        ("1,2 Mio.", 1_200_000, True),
        ("12,5\u00a0Tsd.", 12_500, True),
    ],
)
def test_counts_are_read_as_pages_show_them(given, value, is_rounded):
    assert parse_count(given) == (value, is_rounded)


@pytest.mark.parametrize(
    "given", [-1, 2**31, 1.5, True, "", "1.5", "1,000.000", "many", "3 cats", "9B", [1], "1e3"]
)
def test_what_is_no_count_is_refused(given):
    with pytest.raises(ValueError, match="is not a count"):
        parse_count(given)
