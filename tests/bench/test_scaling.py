from bench import scaling


def test_every_root_field_route_and_command_is_timed():
    assert scaling.untimed() == []


def test_what_the_table_lacks_is_named(monkeypatch):
    for kind in scaling.TABLE:
        monkeypatch.setitem(scaling.TABLE, kind, scaling.TABLE[kind][1:])
    missing = scaling.untimed()
    assert {"query viewer", "mutation createWorkspace", "user add"} < set(missing)
    assert any("path='/'" in name for name in missing)
