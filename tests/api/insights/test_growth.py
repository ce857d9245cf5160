import pytest

from tests.support.insights import day, result, track

GROWTH = """query ($id: ID, $days: Int! = 7, $to: Date) {
  profile(id: $id) {
    growth(days: $days, to: $to) {
      fromDate toDate fromFollowers toFollowers daysCompared gain percent perDay
      scaledGain scaledPercent
    }
  }
}"""


def growth(site, profile_id, **window):
    return site.user(GROWTH, id=profile_id, **window)["growth"]


def test_growth_gives_the_dates_really_compared(site):
    ids = track(site, anna={12: 700, 9: 800, 6: 900, 1: 1000})

    assert growth(site, ids["anna"]) == {
        "fromDate": day(9),
        "toDate": day(1),
        "fromFollowers": 800,
        "toFollowers": 1000,
        "daysCompared": 8,
        "gain": 200,
        "percent": 25,
        "perDay": 25,
        "scaledGain": 175,
        "scaledPercent": 21.875,
    }
    past = growth(site, ids["anna"], days=3, to=day(7))
    assert (past["fromDate"], past["toDate"], past["gain"]) == (day(12), day(9), 100)
    assert growth(site, ids["anna"], days=30) is None


def test_rounded_counts_and_glitches_are_no_part_of_growth(site):
    ids = track(
        site,
        rounded={7: "2.9M", 0: "3M"},
        mixed={9: 1000, 7: "1.1k", 2: 1140, 0: "1.2k"},
        glitched={8: 500, 1: 570, 0: 0},
    )

    assert growth(site, ids["rounded"]) is None
    assert growth(site, ids["mixed"])["gain"] == 140
    assert growth(site, ids["glitched"])["gain"] == 70


def test_growth_from_nothing_has_no_percent_and_none_is_zero(site):
    ids = track(site, new={7: 0, 0: 21}, flat={7: 5, 0: 5})

    new = growth(site, ids["new"])
    assert (new["gain"], new["perDay"], new["percent"], new["scaledPercent"]) == (21, 3, None, None)
    assert growth(site, ids["flat"])["percent"] == 0


def test_a_late_result_fills_in_growth_and_rankings(site):
    ids = track(site, anna={0: 170})
    assert growth(site, ids["anna"]) is None

    site.scrape(ids["anna"], result("anna", 7, followers_count=100))

    assert growth(site, ids["anna"])["gain"] == 70
    assert site.user("{ leaderboard { value } }") == [{"value": 70}]


@pytest.mark.parametrize("days", [0, -7, 2**31 - 1])
def test_an_impossible_window_is_refused(site, days):
    assert site.user.fault(GROWTH, id="any", days=days) == "BAD_INPUT"
