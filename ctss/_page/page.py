"""One open page: answers what `messages` declares. It has no transport, and its host does all waiting."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from typing import Any, Protocol, TypeVar

from .._eliza import selection
from .._eliza.dialogue import Dialogue
from .._eliza.dialogues import Dialogues
from .._eliza.edition import Edition
from .._errors import HOW_TO_INSTALL, Error, HungUpError, NotInstalledError, ReplayError
from .._store import STORE
from . import messages
from .eliza_session import ElizaSession, Transcript, begin, label, opening
from .line_session import LineSession
from .messages import LONGEST_INPUT, MISUNDERSTOOD, Event, Message
from .panel import Panel

_Session = TypeVar("_Session", ElizaSession, LineSession)


class OwnFiles(Protocol):
    """Those of a CTSS that is the visitor's alone."""

    def directory(self, user: str | None) -> messages.Directory: ...

    def get(self, user: str | None, name: str) -> bytes: ...

    def put(self, user: str | None, name: str, data: bytes, replace: bool) -> messages.Placed: ...

    def backup(self) -> bytes: ...


_MOST_TO_MATCH = 8  # scripts


class Room(Protocol):
    """What a host does for one page."""

    @property
    def dialogues(self) -> Dialogues[Any]: ...

    @property
    def panel(self) -> Panel: ...

    def facilities(self) -> messages.Facilities: ...

    def tell(self, event: Event) -> None: ...

    def show_panel(self, on: bool) -> None: ...

    def seat(self) -> AbstractContextManager[object]:
        """It is held while the page has a conversation. Raises FullError if there is none to be had."""

    def transcript(self, name: str | None) -> Transcript | None: ...

    def dial(self) -> LineSession: ...

    def line(self, token: str) -> LineSession | None:
        """One that was dialled before, perhaps by another tab."""

    def own_files(self) -> OwnFiles: ...


class Page:
    """For one request at a time."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._session: ElizaSession | LineSession | None = None

    def answer(self, request: Message) -> Mapping[str, object]:
        try:
            if not messages.is_understood(request):
                raise Error(MISUNDERSTOOD)
            action: Callable[[Message], Message | None] = getattr(self, f"_do_{request['do']}")
            return action(request) or {}
        except ReplayError as error:
            return {"error": str(error), "turn": error.turn}
        except Error as error:
            return {"error": str(error)}

    def free_conversation(self) -> None:
        """Nothing has been asked for a long time. The page can start it again from its record."""
        if isinstance(self._own_session, ElizaSession):
            self._do_end()
            self._room.tell({"event": "freed"})

    def close(self) -> None:
        """The page has gone. A plain line is left for its host to hang up, since the page may come back."""
        STORE.take(self)  # its run in the workshop
        if isinstance(session := self._own_session, LineSession):
            session.detach()
        else:
            self._do_end()

    @property
    def _own_session(self) -> ElizaSession | LineSession | None:
        session = self._session
        return None if isinstance(session, LineSession) and session.listener != self._room.tell else session

    def _open(self, kind: type[_Session]) -> _Session:
        if not isinstance(session := self._own_session, kind):
            raise HungUpError("This page has no line. Start a conversation.")
        return session

    def _do_hello(self, request: messages.Nothing) -> messages.Offer:
        catalog = edition.catalog if (edition := self._room.dialogues.edition()) else None
        versions, tapes = selection.versions(catalog), selection.tapes(catalog)
        return {**self._room.facilities(), "ctss": bool(catalog), "versions": versions, "tapes": tapes}

    # A conversation

    def _begin(self, request: messages.Start) -> Callable[[], Dialogue]:
        if request.get("change"):
            self._for_workshop()
        return begin(self._room.dialogues, request)

    def _do_start(self, request: messages.Start) -> messages.Started:
        room, start = self._room, self._begin(request)
        self._do_end()
        with ExitStack() as held:
            held.enter_context(room.seat())
            dialogue = held.enter_context(start())
            session = ElizaSession(
                dialogue, room.panel, room.transcript(request.get("transcript")), held.pop_all()
            )
        self._session = session
        return session.started()

    def _do_type(self, request: messages.Typed) -> messages.Answered:
        text, session = _line(request), self._open(ElizaSession)
        answer = session.type(text, request.get("digits", False), request.get("line"))
        if session.dialogue.ended:
            self._do_end()
        return answer

    def _do_taught(self, request: messages.Nothing) -> messages.Text:
        return {"text": self._open(ElizaSession).dialogue.script_text()}

    def _do_think(self, request: messages.Think) -> Message:
        return self._open(ElizaSession).think(request)

    # A plain line

    def _do_dial(self, request: messages.Nothing) -> messages.Connected:
        session = self._room.dial()
        self._do_end()
        self._session = session
        return session.attach(self._room.tell)

    def _do_resume(self, request: messages.Token) -> messages.Resumed:
        if self._own_session is None and (session := self._room.line(request["token"])):
            self._session = session
            return {"line": session.attach(self._room.tell)}
        return {"line": None}

    def _do_send(self, request: messages.Text) -> None:
        text = _line(request)
        self._open(LineSession).send(text)

    def _do_interrupt(self, request: messages.Nothing) -> None:
        self._open(LineSession).press("interrupt")

    def _do_quit(self, request: messages.Nothing) -> None:
        self._open(LineSession).press("quit")

    # A CTSS of the visitor's own

    def _do_files(self, request: messages.Account) -> messages.Directory:
        return self._room.own_files().directory(request.get("user"))

    def _do_get(self, request: messages.Named) -> messages.File:
        return _file(self._room.own_files().get(request.get("user"), request["name"]))

    def _do_put(self, request: messages.Put) -> messages.Placed:
        user, replace = request.get("user"), request.get("replace", False)
        return self._room.own_files().put(user, request["name"], _bytes_of(request), replace)

    def _do_disks(self, request: messages.Nothing) -> messages.File:
        return _file(self._room.own_files().backup())

    # The workshop, which most visitors never need

    def _for_workshop(self) -> Edition:
        if not self._room.facilities()["workshop"]:
            raise Error("This site's workshop is turned off, so it runs only the installed programs.")
        if (edition := self._room.dialogues.edition()) is None:
            raise NotInstalledError(f"The compilers come with CTSS. {HOW_TO_INSTALL}")
        return edition

    def _do_sources(self, request: messages.Eliza) -> messages.Sources:
        from . import workshop

        return workshop.sources(self._for_workshop(), request)

    def _do_build(self, request: messages.Work) -> messages.Outcome:
        from . import workshop

        return workshop.build(self._for_workshop(), request)

    def _do_run(self, request: messages.Run) -> Message:
        from . import workshop

        return workshop.run(self._for_workshop(), request, self)

    # Either, or neither

    def _do_end(self, request: messages.Nothing | None = None) -> None:
        session, self._session = self._own_session, None
        if session:
            session.close()

    def _do_replay(self, request: messages.Start) -> messages.Replayed:
        dialogue: Dialogue
        with self._begin(request)() as dialogue:
            return {"record": dialogue.record.to_json(), "opening": opening(dialogue)}

    def _do_decode(self, request: messages.File) -> messages.Text:
        from . import library  # the readers of scripts are slow to import, and the greeting needs none

        return {"text": library.decode(_bytes_of(request))}

    def _do_script(self, request: messages.ScriptChoice) -> Message:
        from . import library

        if "tape" not in request:
            return library.lay_open(request.get("text", ""), label(request))
        source = self._room.dialogues.select(request["tape"]).script_text
        return library.lay_open(source, "tape") | {"text": source}

    def _do_match(self, request: messages.ToMatch) -> messages.Matched:
        from .._match import report  # most visitors never need it
        from .._match.match import match
        from .._scripts.script import parse_script

        if len(own := request.get("scripts", [])) > _MOST_TO_MATCH:
            raise Error(f"At most {_MOST_TO_MATCH} scripts of your own can be tried at once. Choose fewer.")
        scripts = [parse_script(script.get("text", ""), label(script)) for script in own]
        found = match(self._room.dialogues, _bytes_of(request), label({"name": request["name"]}), scripts)
        return {
            "ranking": found.to_json(),
            "html": found.to_html(),
            "svg": found.to_svg(),
            "table": list(map(list, report.table(found.to_json()))),
            "kinds": {kind: name for kind, (name, _, _) in report.KINDS.items()},
        }

    def _do_watch(self, request: messages.Watch) -> None:
        self._room.show_panel(request["on"])


def _file(data: bytes) -> messages.File:
    return {"base64": b64encode(data).decode()}


def _bytes_of(file: messages.File) -> bytes:
    try:
        return b64decode(file["base64"])
    except ValueError:
        raise Error(MISUNDERSTOOD) from None


def _line(request: messages.Text) -> str:
    if len(request["text"]) > LONGEST_INPUT:
        raise Error(f"That line was not sent: it is over {LONGEST_INPUT} characters long. Split it.")
    return request["text"]
