def test_the_graphql_over_http_audit_passes_every_must_and_should(stack, node):
    [verdicts] = node("audit.js", f"{stack.url}/graphql")
    required = [verdict for verdict in verdicts if verdict["name"].startswith(("MUST", "SHOULD"))]
    assert len(required) > 30
    assert [verdict for verdict in required if verdict["status"] != "ok"] == []
