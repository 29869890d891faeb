"""Watch it think, as the server gives it."""

import json
import math
import random

import pytest

from ctss._debugger.uses import variables_in
from ctss._disk import text
from ctss._disk.names import FileName
from ctss._eliza import source_maps
from ctss._eliza.narration.original import OriginalNarrator
from ctss._eliza.narration.published import PublishedNarrator
from ctss._eliza.selection import PROGRAMS
from ctss._home.building.build import build
from ctss._page.think import turn, watcher
from ctss._programs.folder import ProgramFolder
from ctss._programs.maps.model import SourceMap
from ctss._store import BUDGET, STORE
from emu7094 import CORE_B

STAGES = ["scan", "choose", "decompose", "reassemble", "print"]
ENDLESS = "(HI)\nSTART\n(PING ((0) (=PONG)))\n(PONG ((0) (=PING)))\n(NONE ((0) (GO ON)))\n()"


def watched_turns():
    return [kept for kept, _ in STORE._kept.values() if isinstance(kept, turn.WatchedTurn)]


class Watching:
    """Keeps the place, as the page does."""

    def __init__(self, page, number=1):
        self.page, self.number, self.view = page, number, {"place": None}
        self.outline = self()["outline"]
        self.scenes = self.outline["scenes"]

    def ask(self, **details):
        return self.page.ask("think", **{"turn": self.number, "place": self.view["place"]} | details)

    def __call__(self, **details):
        self.view = self.ask(**details)
        assert "error" not in self.view, self.view
        return self.view

    def go_to(self, words):
        return self(place=[next(n for n, scene in enumerate(self.scenes) if words in scene["text"]), 0])

    @property
    def story(self):
        return " ".join(scene["text"] for scene in self.scenes)

    @property
    def routines(self):
        return [frame["routine"] for frame in self.view["frames"]]

    @property
    def variables(self):
        return {variable["name"]: variable["text"] for variable in self.view["variables"]}

    def drawn(self, name):
        found = next(drawing["list"] for drawing in self.view["lists"] if drawing["name"] == name)
        return found and written(found)


def written(found):
    """With a star before whatever is marked."""
    words = (
        "*" * cell.get("marked", 0)
        + (f"({written(cell['list'])})" if "list" in cell else str(cell.get("text", cell.get("number", "?"))))
        + " " * (not cell.get("joined"))
        for cell in found["cells"]
    )
    return "*" * found.get("marked", 0) + "".join(words).strip() + " <damaged>" * ("damage" in found)


@pytest.fixture(autouse=True)
def _as_fast_as_a_test_asks(monkeypatch):
    monkeypatch.setattr("ctss._server.page_socket.MOST_TOKENS", 10_000)


def talk(site, *lines, version=1966, **script):
    page = site.call()
    page.start(version, **({"name": "own", **script} if "text" in script else script))
    for line in lines:
        page.say(line)
    return page


def check_the_garden(page):
    watching = Watching(page, 2)
    assert watching.outline["reply"] == "HOW MUCH SUN DO YOUR ROSES GET" and not watching.outline["note"]
    assert list(dict.fromkeys(scene["stage"] for scene in watching.scenes)) == STAGES
    assert watching.view["place"] == [0, 0] and watching.outline["fault"] is None
    assert "had no keyword, so it throws that clause away" in watching.story
    watching.go_to("looks for `WELL`")
    assert watching.drawn("sentence") == "*WELL , MY ROSES DISAPPOINT ME"
    assert watching.drawn("parts") is watching.drawn("rules") is watching.drawn("reply") is None
    assert watching.drawn("memory").count("YOUR") == 1
    watching.go_to("It fits. The pattern cuts the sentence into 4 parts")
    assert watching.drawn("parts") == "() (YOUR) (ROSES) (DISAPPOINT YOU)"
    assert "(*(0 YOUR (/ FLOWER) 0)" in watching.drawn("rules")
    assert watching.drawn("memory").count("YOUR") == 2
    watching.go_to("stands for part 3, so it copies in `ROSES`")
    assert watching.drawn("reply") == "HOW MUCH SUN DO YOUR"
    assert "(*HOW MUCH SUN DO YOUR 3 GET)" in watching.drawn("rules")
    watching.go_to("The turn is over")
    assert watching.drawn("reply") == watching.outline["reply"]
    assert "takes out" in Watching(page, 3).story
    assert page.say("my hedge")["reply"] == "IS IT REALLY YOURS"  # the conversation is as it was


GARDEN_TALK = ("my hedge", "Well, my roses disappoint me", "hmm")


def test_a_turn_with_no_ctss(site, garden):
    check_the_garden(talk(site, *GARDEN_TALK, text=garden))


@pytest.mark.parametrize("version", [1965, 1966])
def test_a_turn_under_ctss(ctss_site, garden, version):
    page = talk(ctss_site, *GARDEN_TALK, version=version, text=garden)
    check_the_garden(page)
    watching = Watching(page)
    source_map = source_maps.source_map(ctss_site.conversations.edition(), PROGRAMS[version].account)
    narrator = OriginalNarrator if version == 1965 else PublishedNarrator
    marks = [mark for method in vars(narrator).values() for mark in getattr(method, "marks", ())]
    assert marks and [mark for mark in marks if mark.address(source_map) is None] == []
    frame = watching.view["frames"][watching.view["level"]]
    assert watching.view["source"] == source_map.sources[frame["file"]]
    assert watching(files=[frame["file"]])["source"] is None


def test_steps_go_into_calls_over_them_and_back(site, garden):
    watching = Watching(talk(site, "my roses", text=garden))
    start = watching.go_to("It tries the pattern")
    assert (
        watching.routines == ["ANSWER", "DOCTOR"] and watching.variables["PATTRN"] == "(0 YOUR (/ FLOWER) 0)"
    )
    assert watching(move="step")["frames"][0]["file"] == "match.mad"
    assert watching(level=1)["variables"][1]["name"] == "PATTRN"
    assert watching(move="back") == start
    assert watching(move="over")["frames"][0]["line"] == start["frames"][0]["line"] + 1
    assert watching(move="back-over") == start
    while watching(move="step")["frames"][0]["language"] != "FAP":
        pass
    before = watching.view
    assert watching.routines == ["NEXT", "MATCH", "ANSWER", "DOCTOR"]
    assert [one["text"] for one in before["instructions"] if one["is_next"]] == ["CLA* 1,4"]
    after = watching(move="instruction")
    assert int(after["registers"]["IC"], 8) == int(before["registers"]["IC"], 8) + 1
    assert watching(move="back-instruction") == before
    watching(move="out")
    assert watching.routines == ["MATCH", "ANSWER", "DOCTOR"]
    for _ in range(4):
        watching(move="over")
    watching(changed="N")
    assert watching.view["source"][watching.view["frames"][0]["line"] - 1].strip() == "N = 1"


def test_no_move_leaves_the_turn(site):
    watching = Watching(talk(site, "hello", "again"), 2)
    last = [len(watching.scenes) - 1, 0]
    for move in turn.MOVES:
        place = [0, 0] if move.startswith("back") else last
        view = watching.ask(place=place, move=move)
        assert "outermost" in view["error"] if move == "out" else view["place"] == place
    assert watching(place=[-5, -(10**30)])["place"] == [0, 0]
    assert watching(place=[10**30, 10**30], level=10**30)["place"] == last


def test_a_crash_opens_at_the_crash_and_leads_back_to_its_cause(ctss_site, digits):
    page = talk(ctss_site, "you are 999 today", "I'm sad", version=1965, tape=200)
    watching = Watching(page)
    assert watching.view["place"] == [watching.outline["fault"], 0]
    assert "no free one" in watching.story and watching.drawn("parts").endswith("<damaged>)")
    assert watching.routines == [
        "ADAS",
        "NUCELL",
        "NEWBOT",
        "LSSCPY",
        "ASSMBL",
        "ELIZA",
    ]
    watching(place=[watching.outline["cause"], 0])
    assert watching.routines[0] == "PARTN" and watching.variables["DATUM"] == "999"
    cause = watching.view
    watching.go_to("It takes `999` for the address of a list")
    assert watching.routines[0] == "XMATCH" and watching.variables["B(BB+J)"] == "999"
    assert watching(changed="B(BB+J)")["place"] == cause["place"]
    assert "meant as an order" in Watching(page, 2).story  # a PRE, on the machine that was started again


def test_only_the_programs_own_core_can_be_seen(system):
    with system.eliza(script=100) as eliza:
        eliza.say("men are all alike")
        watched = turn.WatchedTurn(eliza, 1)
    chance, length = random.Random(1), watched.scenes[-1].time - watched.scenes[0].time
    with watched.within(math.inf):
        for offset in [*chance.sample(range(length), 20), *range(length - 6000, length, 300)]:
            watched.go_to(0, offset)
            machine = watched.engine._timeline.now.guest.machine
            assert machine.user_mode and machine.place in machine.allowed_places
        allowed = machine.allowed_places
        assert allowed.start == CORE_B and allowed.stop < 2 * CORE_B
        machine.core[allowed.stop] = machine.core[allowed.stop - 1] = 7094
        core = watched.reading().core
    assert len(core) == CORE_B and core[len(allowed) - 1] == 7094 and not any(core[len(allowed) :])


def test_an_endless_script_is_told_in_brief_and_takes_bounded_time_and_memory(site, monkeypatch):
    watching = Watching(talk(site, "ping", text=ENDLESS, name="endless"))
    assert watching.view["place"] == [watching.outline["fault"], 0]
    assert "has been there before" in watching.scenes[watching.outline["cause"]]["text"]
    assert len(watching.scenes) < 120 and "untold" in watching.outline["note"]
    (watched,) = watched_turns()
    assert len(watched.engine._timeline._checkpoints) <= 6
    monkeypatch.setattr(watcher, "WORK_TO_MOVE", -1)
    assert "too long" in watching.ask(move="back")["error"]
    monkeypatch.setattr(watcher, "WORK_TO_MOVE", 10**10)
    assert watching(move="back")["frames"][0]["routine"] == "ANSWER"


def test_a_turn_is_followed_only_so_far(site, monkeypatch):
    monkeypatch.setattr(turn, "MOST_INSTRUCTIONS", 10_000)
    assert "followed no further" in Watching(talk(site, "my mother is always worried")).scenes[-1]["text"]


def test_a_long_line_and_many_memories_make_a_small_answer(site, garden):
    watching = Watching(talk(site, *["my " + "a b " * 200] * 6, text=garden), 6)
    assert len(watching.scenes) < 130
    assert len(json.dumps(watching.go_to("It fits"))) < 120_000


def test_a_dropped_turn_is_taken_again_and_any_server_can_carry_on(open_site):
    site = open_site()
    watchers = [Watching(talk(site, f"I am {mood}")) for mood in ("sad", "glad", "tired")]
    STORE.start_afresh(BUDGET)
    for watching in watchers:
        watching.go_to("It fits")
        assert watching.outline["say"].split()[-1].upper() in watching.drawn("parts")
    seen = watching(move="step")
    site.close()
    assert not watched_turns()
    watching.page = talk(open_site(), "I am tired")
    assert watching() == seen


def test_requests_that_no_page_makes_are_refused(site):
    wrong = [
        {"turn": 0},
        {"turn": 2},
        {"turn": True},
        {"turn": None},
        {"place": "here"},
        {"place": [1]},
        {"place": [1.5, 0]},
        {"level": "top"},
        {"move": "deposit"},
        {"move": ["step"]},
        {"files": "scan.mad"},
        {"changed": "*100"},
        {"changed": {}},
    ]
    page = talk(site, "hello")
    assert [one for one in wrong if "error" not in page.ask("think", **{"turn": 1} | one)] == []


def test_a_page_without_a_conversation_has_nothing_to_watch(site):
    assert "no line" in site.call().ask("think", turn=1)["error"]


def test_what_an_edit_has_renamed_is_left_out(site, garden, monkeypatch):
    renamed = (
        source_maps.stand_alone_map().to_json().replace('"CHOOSE"', '"PICK"').replace('"QUEUE"', '"KEPT"')
    )
    monkeypatch.setattr(source_maps, "stand_alone_map", lambda: SourceMap.from_json(renamed))
    watching = Watching(talk(site, "my roses", text=garden))
    assert "It fits" not in watching.story
    watching.go_to("The turn is over")
    assert watching.drawn("memory") is None and watching.drawn("reply") == watching.outline["reply"]


ECHO = """\
           NORMAL MODE IS INTEGER
           PRINT COMMENT $HELLO$
AGAIN      READ FORMAT LINE, WORD
           WHENEVER WORD .E. $LOOP$
SPIN           TURNS = TURNS + 1
               TRANSFER TO SPIN
           END OF CONDITIONAL
           PRINT FORMAT ECHO, WORD
           TRANSFER TO AGAIN
           VECTOR VALUES LINE = $C6*$
           VECTOR VALUES ECHO = $1H ,C6*$
           END OF PROGRAM
"""


def test_a_foreign_program_is_shown_by_its_source_or_else_its_instructions(
    system, ctss_site, open_site, tmp_path, monkeypatch
):
    monkeypatch.setenv("EMU7094_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("ctss._eliza.published.Published.most_work", 3_000_000)
    (folder := tmp_path / "echo").mkdir()
    (folder / "doctor.mad").write_text(ECHO)
    build(system._service, ProgramFolder.read(folder, "DOCTOR"))
    page = talk(ctss_site, "bonjour", "loop")
    watching = Watching(page)
    assert "put in its place" in watching.outline["note"] and watching.view["lists"] == []
    assert {scene["stage"] for scene in watching.scenes} == {"run"}
    assert watching.variables == {"WORD": "$BONJOU$"} and watching.view["source"] == ECHO.splitlines()
    watching = Watching(page, 2)
    assert "still going" in watching.scenes[watching.outline["fault"]]["text"] and len(watching.scenes) > 20
    assert watching.view["frames"][0]["line"] in (5, 6)

    lost = {FileName("DOCTOR", name): text.to_cards(["LOST"]) for name in ("MAD", "BCD")}
    system._service.write("DOCTOR", lost)
    monkeypatch.setenv("EMU7094_CACHE", str(tmp_path / "other cache"))
    STORE.start_afresh(BUDGET)
    watching = Watching(talk(later := open_site(system._service), "bonjour"))
    assert "only its instructions" in watching.outline["note"] and watching.view["source"] is None
    assert watching(move="step")["instructions"] and watching.view["place"] == [0, 1]
    later.close()


@pytest.mark.parametrize(
    ("statement", "used"),
    [
        ("W'R R .E. E .AND. T.G.1, T'O A", ["R", "E", "T", "A"]),
        ("A(T + 1) = E.(A(R(2)), $A E$)", ["A(T+1)", "T", "A(R(2))", "R(2)"]),
        ("PRINT FORMAT E, A(1)...A(T)", ["E", "A(1)", "A(T)", "T"]),
    ],
)
def test_the_variables_of_a_statement(statement, used):
    assert variables_in(statement, {"A", "E", "R", "T"}) == used
