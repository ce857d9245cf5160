LOOKALIKES = """query ($filter: ProfileFilter, $first: Int! = 10) {
  profile(handle: "anna") {
    lookalikes(filter: $filter, first: $first) { profile { handle } similarity sharedTerms }
  }
}"""


def test_lookalikes_are_explained_and_filtered_before_the_limit(site):
    caption = {"shortcode": "a", "caption": "New #Rezept"}
    _, ben, *_ = site.watch(
        {"handle": "anna", "bio": "Sourdough recipes"},
        {"handle": "ben", "bio": "sourdough recipes", "followers_count": 10},
        {"handle": "cleo", "followers_count": 5000, "recent_posts": [caption]},
        {"handle": "dan", "bio": "Plumbing", "followers_count": 5000},
    )

    def found(**variables):
        entries = site.user(LOOKALIKES, **variables)["lookalikes"]
        assert all(0 < entry["similarity"] <= 1 for entry in entries)
        return [(entry["profile"]["handle"], entry["sharedTerms"]) for entry in entries]

    cleo = ("cleo", ["food"])
    assert found() == [("ben", ["recipes", "sourdough", "food"]), cleo]
    assert found(first=1, filter={"minFollowers": 1000}) == [cleo]
    assert found(first=1, filter={"search": "cle"}) == [cleo]
    site.exclude(ben)
    assert found(first=1) == [cleo]


def test_lookalikes_nest_until_they_cost_too_much(site):
    site.watch({"handle": "anna", "bio": "falconry"}, {"handle": "ben", "bio": "falconry"})
    nested = """query ($first: Int!) { profile(handle: "anna") {
      lookalikes(first: $first) { profile { lookalikes { profile { handle } } } }
    } }"""
    assert site.user(nested, first=10) == {
        "lookalikes": [{"profile": {"lookalikes": [{"profile": {"handle": "anna"}}]}}]
    }
    assert site.user.fault(nested, first=200) == "QUERY_TOO_COSTLY"
