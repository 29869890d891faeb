"""What `ctss eliza` loads before its greeting."""


def test_a_greeting_needs_none_of_the_shared_systems_service(home, command, monkeypatch):
    command("eliza")  # the template is then in the cache
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = {line.rpartition("|")[2].strip() for line in command("eliza").stderr.splitlines()}
    assert "ctss._home.reader" in imported
    assert imported.isdisjoint({"ctss._home.service", "ctss._home.roster", "multiprocessing", "html"})
