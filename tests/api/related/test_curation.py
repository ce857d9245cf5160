"""What users and admins do to keywords and links."""

SET_AI_KEYWORDS = """mutation ($id: ID!, $words: [String!]!) {
  setAiKeywords(profileId: $id, keywords: $words) {
    profile { keywords { keyword source } } errors { code field }
  }
}"""
RULE = """mutation ($word: String!, $ruling: WordRuling) {
  setWordRuling(word: $word, ruling: $ruling) { stopword { word isIgnored } errors { code } }
}"""
STOPWORDS = "{ stopwords { nodes { word profileCount ruling isIgnored } } }"
TO_REVIEW = """{
  profileLinks(platform: INSTAGRAM) { nodes { id kind profile { handle } target { handle } } }
}"""
ADD = """mutation ($id: ID!, $url: String!) {
  addProfileLink(profileId: $id, url: $url) { link { platform status } errors { code field } }
}"""
APPROVE = "mutation ($id: ID!) { approveProfileLink(linkId: $id) { link { status } } }"
REJECT = "mutation ($id: ID!) { rejectProfileLink(linkId: $id) { link { status } } }"
NODE = "query ($id: ID!) { node(id: $id) { id } }"


def anna(site, selection):
    site.wait_for_workers()
    [value] = site.user(f'{{ profile(handle: "anna") {{ {selection} }} }}').values()
    return value


def test_ai_keywords_relate_profiles_and_outlast_a_scrape(site):
    id, _ = site.watch({"handle": "anna"}, {"handle": "ben", "bio": "vegan baking bread"})
    answer = site.user(SET_AI_KEYWORDS, id=id, words=["Vegan", "baking", "bread"])
    assert answer["profile"]["keywords"][:2] == [
        {"keyword": "anna", "source": "HANDLE"},
        {"keyword": "baking", "source": "AI"},
    ]
    site.scrape(id, {"handle": "anna", "bio": "Hello"})
    assert anna(site, "relatedProfiles { relevanceScore }") == [{"relevanceScore": 18}]
    assert site.user(SET_AI_KEYWORDS, id=id, words=["fine", "x"])["errors"] == [
        {"code": "INVALID_INPUT", "field": ["keywords", "1"]}
    ]
    assert (
        site.user(SET_AI_KEYWORDS, id=id, words=["word"] * 11)["errors"][0]["code"] == "TOO_LARGE"
    )


def test_an_admin_overrules_the_count(site):
    site.watch({"handle": "anna", "bio": "fitness"}, {"handle": "ben", "bio": "fitness"})
    counted = site.stack.run("update-stopwords", env={"POSTBOX_STOPWORD_MIN_PROFILES": 2})
    assert counted.stdout == "Too common: fitness\n"
    assert anna(site, "keywords { keyword }") == [{"keyword": "anna"}]

    site.admin(RULE, word="Fitness", ruling="ALLOWED")
    site.admin(RULE, word="anna", ruling="BANNED")
    assert anna(site, "keywords { keyword }") == [{"keyword": "fitness"}]
    assert site.admin(STOPWORDS)["nodes"] == [
        {"word": "anna", "profileCount": None, "ruling": "BANNED", "isIgnored": True},
        {"word": "fitness", "profileCount": 2, "ruling": "ALLOWED", "isIgnored": False},
    ]
    assert site.admin(RULE, word="anna") == {"stopword": None, "errors": []}
    assert site.user.fault(RULE, word="anna") == site.user.fault(STOPWORDS) == "FORBIDDEN"


def test_an_admin_reviews_links(site):
    id, _ = site.watch({"handle": "anna", "bio": "@bo example.com"}, {"handle": "bo"})
    [link] = site.admin(TO_REVIEW)["nodes"]
    link_id = link.pop("id")
    assert link == {"kind": "MENTION", "profile": {"handle": "anna"}, "target": {"handle": "bo"}}
    assert site.user.fault(APPROVE, id=link_id) == site.user.fault(TO_REVIEW) == "FORBIDDEN"

    assert site.admin(APPROVE, id=link_id) == {"link": {"status": "APPROVED"}}
    assert anna(site, "relatedProfiles { matchReason }") == [{"matchReason": "Approved link"}]
    assert site.admin(TO_REVIEW)["nodes"] == []

    assert site.admin(REJECT, id=link_id) == {"link": {"status": "REJECTED"}}
    assert anna(site, "relatedProfiles { matchReason }") == []
    assert anna(site, "links { url }") == [{"url": "https://example.com"}]
    assert site.user(NODE, id=link_id) is None

    added = site.admin(ADD, id=id, url="youtube.com/@anna")
    assert added["link"] == {"platform": "YOUTUBE", "status": "APPROVED"}
    refused = site.admin(ADD, id=id, url="javascript:alert(1)")
    assert refused["errors"] == [{"code": "INVALID_INPUT", "field": ["url"]}]


def test_links_do_not_show_excluded_profiles(site):
    id, bo = site.watch({"handle": "anna", "bio": "@bo"}, {"handle": "bo"})
    [link] = anna(site, "links { id }")
    site.exclude(bo)
    assert anna(site, "links { target { id } }") == [{"target": None}]
    assert site.user(NODE, id=link["id"]) == link
    site.exclude(id)
    assert site.user(NODE, id=link["id"]) is None
    assert site.collector(NODE, id=link["id"]) is None
    assert site.admin(TO_REVIEW)["nodes"] == []
