WATCHERS = """query ($search: String, $order: WatcherOrder! = NAME_ASC) {
  workspace {
    watchers(search: $search, orderBy: $order) {
      nodes { id name sources { id handle isAvailable profile { title } } }
    }
  }
}"""
RENAME = """mutation ($id: ID!, $name: String!) {
  renameWatcher(watcherId: $id, name: $name) { watcher { name } errors { code field } }
}"""
FAVORITE = """mutation ($id: ID!, $favorite: Boolean!) {
  setFavorite(profileId: $id, favorite: $favorite) { profile { isFavorite } }
}"""
FAVORITES = "{ profiles(filter: {isFavorite: true}) { nodes { handle } } }"


def watchers(site, **variables):
    return site.user(WATCHERS, **variables)["watchers"]["nodes"]


def names(site, **variables):
    return [watcher["name"] for watcher in watchers(site, **variables)]


def test_watchers_are_ordered_and_found_whatever_the_case_and_accents(site):
    site.watch({"handle": "zoe"}, {"handle": "ben", "title": "Café Ben"}, {"handle": "finn"})
    site.user(RENAME, id=watchers(site)[-1]["id"], name="  Émile 100% ")

    assert names(site) == ["ben", "Émile 100%", "finn"]
    assert names(site, order="NEWEST_FIRST") == ["finn", "ben", "Émile 100%"]
    assert names(site, search="EMI") == names(site, search="zoe") == ["Émile 100%"]
    assert names(site, search="%") == ["Émile 100%"]
    assert names(site, search="cafe") == ["ben"]
    assert names(site, search="https://www.instagram.com/Finn/?igsh=1") == ["finn"]


def test_a_name_cannot_be_blank(site):
    site.watch({"handle": "anna"})
    assert site.user(RENAME, id=watchers(site)[0]["id"], name=" ")["errors"] == [
        {"code": "INVALID_INPUT", "field": ["name"]}
    ]


def test_a_source_moves_to_another_watcher_and_can_be_removed(site):
    _, shop = site.watch({"handle": "anna"}, {"handle": "shop"})
    anna = watchers(site)[0]["id"]

    sources = site.user(
        """mutation ($watcher: ID!, $profile: ID!) {
          addWatcherSource(watcherId: $watcher, profileId: $profile) {
            watcher { sources { id handle } }
          }
        }""",
        watcher=anna,
        profile=shop,
    )["watcher"]["sources"]
    assert [source["handle"] for source in sources] == ["anna", "shop"]
    site.user(
        """mutation ($watcher: ID!, $source: ID!) {
          removeWatcherSource(watcherId: $watcher, sourceId: $source) { errors { code } }
        }""",
        watcher=anna,
        source=sources[0]["id"],
    )

    assert [[s["handle"] for s in watcher["sources"]] for watcher in watchers(site)] == [
        ["shop"],
        [],
    ]


def test_deleting_a_watcher_keeps_the_history(site):
    site.watch({"handle": "anna", "followers_count": 5})
    id = watchers(site)[0]["id"]

    deleted = site.user(
        "mutation ($id: ID!) { deleteWatcher(watcherId: $id) { deletedId } }", id=id
    )

    assert (deleted, names(site)) == ({"deletedId": id}, [])
    history = site.user('{ profile(handle: "anna") { dailyMetrics { followersCount } } }')
    assert history == {"dailyMetrics": [{"followersCount": 5}]}


def test_of_an_excluded_profile_a_watcher_shows_and_finds_only_the_handle(site):
    [anna] = site.watch({"handle": "anna", "title": "Secret"})
    site.exclude(anna)

    [source] = watchers(site, search="anna")[0]["sources"]
    assert (source["handle"], source["isAvailable"], source["profile"]) == ("anna", False, None)
    assert names(site, search="secret") == []


def test_favourites_belong_to_one_user(site):
    anna, _ = site.watch({"handle": "anna"}, {"handle": "ben"})
    for _ in range(2):
        assert site.user(FAVORITE, id=anna, favorite=True) == {"profile": {"isFavorite": True}}

    assert site.user(FAVORITES)["nodes"] == [{"handle": "anna"}]
    assert site.outsider(FAVORITES)["nodes"] == []
    assert site.user(FAVORITE, id=anna, favorite=False) == {"profile": {"isFavorite": False}}
