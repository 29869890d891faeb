"""What a page may ask, what it is answered, and what it is told unasked. All of it is JSON.

A request has "do", which is its name in `REQUESTS`, and a number as "id". Requests are answered one at a
time and in order, each with its "id", and with a `Refusal` if it failed. All else has an "event".
A page has one session at most: a conversation with ELIZA, or a plain line to CTSS.
"""

from functools import cache
from types import UnionType
from typing import Any, Literal, NotRequired, TypedDict, get_args, get_origin, get_type_hints, is_typeddict

#: A JSON object. Records and turns are as `ctss/_eliza/record.py` saves them.
Message = dict[str, Any]

LONGEST_INPUT = 2000  # characters
MISUNDERSTOOD = "The page's request was not understood. Reload the page."
IDLE = 15 * 60  # seconds without typing, after which a session is freed


class Nothing(TypedDict):
    pass


class Refusal(TypedDict):
    error: str
    #: Where a replay first differed. Turn 0 is the greeting.
    turn: NotRequired[int]


class Mark(TypedDict):
    """A piece of text on the paper."""

    #: "system", "command" or "greeting" in an opening, "printed", "typed" or "fault" on a line, or "notice".
    kind: str
    text: str


class Text(TypedDict):
    text: str


class Typed(Text):
    #: Leave its numbers as digits.
    digits: NotRequired[bool]
    #: A name for it, which is the same only if it is sent again because its answer was lost.
    line: NotRequired[str]


class Facilities(TypedDict):
    """What a host has for its visitors."""

    lines: bool
    kiosk: bool
    workshop: bool
    #: What visitors are to be told, if transcripts are kept.
    transcripts: str | None
    #: Whether the page is to wait for as many seconds as a real 7094 would have taken.
    authentic: bool


class Offer(Facilities):
    ctss: bool
    versions: list[int]
    tapes: list[int]


class ScriptChoice(TypedDict, total=False):
    """A tape, or else the name and text of a script of one's own."""

    tape: int
    name: str
    text: str


class Start(ScriptChoice):
    version: int
    #: To that program's source, as `ctss/_eliza/change.py` has it.
    change: NotRequired[Message]
    #: The conversation so far, which is typed again. So any server can carry on for any other.
    record: NotRequired[Message]
    #: Go on even if the replies are no longer those of the record.
    accept_changes: NotRequired[bool]
    #: The name that an earlier answer gave to this conversation's transcript.
    transcript: NotRequired[str | None]


class Loading(TypedDict):
    """What logging in and loading the script cost."""

    instructions: int
    seconds: float


class Started(TypedDict):
    #: The record, without its turns or its script's text, both of which the page has.
    heading: Message
    opening: list[Mark]
    loading: Loading
    transcript: str | None


class Replayed(TypedDict):
    record: Message
    opening: list[Mark]


class Answered(TypedDict):
    #: None for a blank line, which is no turn. A turn that has "ended" ends the session.
    turn: Message | None
    #: How many turns there now are.
    number: int
    transcript: str | None


class Think(TypedDict):
    #: Counted from 1.
    turn: int
    #: [scene, instructions since]. Without it the turn is opened, at its start or at its fault.
    place: NotRequired[list[int] | None]
    #: True to be sent the turn's scenes again, as they are when it is opened.
    outline: NotRequired[bool]
    #: The frame that is looked at, from 0 for the innermost.
    level: NotRequired[int | None]
    #: One of `think.turn.MOVES`, from that place and frame.
    move: NotRequired[str]
    #: Instead of a move: a variable of that frame's line, to go back to its last change.
    changed: NotRequired[str]
    #: The source files that the page has already.
    files: NotRequired[list[str]]


class Token(TypedDict):
    token: str


class Connected(Token):
    """A plain line. With its token, a page that has been reloaded gets it back."""

    paper: list[Mark]
    #: "command", "input", "password", "busy" or "closed"
    state: str


class Resumed(TypedDict):
    #: None if it has been hung up meanwhile.
    line: Connected | None


class File(TypedDict):
    base64: str


class LaidOpen(TypedDict):
    problems: list[Message]
    #: None if the script cannot be played.
    dictionary: Message | None
    #: The program that it needs, if only one plays it.
    version: NotRequired[int | None]
    working: NotRequired[Message]
    #: A tape's.
    text: NotRequired[str]
    #: True if it is in no form that a script may have.
    is_other: NotRequired[bool]


class ToMatch(File):
    """A transcript, and any scripts of one's own to try beside the installed ones."""

    name: str
    scripts: NotRequired[list[ScriptChoice]]


class Matched(TypedDict):
    #: As `ctss match --json` prints it, and the page that `--html` writes, and its figure.
    ranking: Message
    html: str
    svg: str
    #: The ranking's rows, after one of headings.
    table: list[list[str]]
    #: What each kind of difference is called.
    kinds: dict[str, str]


class Eliza(TypedDict):
    version: int


class Sources(TypedDict):
    #: The lines of each.
    files: dict[str, list[str]]
    #: Those of them that are a library's.
    library: list[str]


class Work(TypedDict):
    """A program in the workshop: a change to one of the ELIZAs, or to nothing."""

    version: int | None
    change: Message


class Finding(TypedDict):
    file: str
    line: int
    column: int
    severity: str
    message: str


class Outcome(TypedDict):
    is_built: bool
    findings: list[Finding]
    #: What CTSS printed, unless the findings say it.
    printed: str


class Run(Work):
    #: All that is typed to it, and the instructions since its first statement.
    lines: list[str]
    at: int
    #: Each is FILE:LINE.
    breakpoints: list[str]
    #: As for `Think`. A move may also be "continue" or "back-continue".
    level: NotRequired[int | None]
    move: NotRequired[str]
    changed: NotRequired[str]
    files: NotRequired[list[str]]


class Watch(TypedDict):
    on: bool


class Account(TypedDict, total=False):
    """In a CTSS of the visitor's own. By default it is the one that is logged in, or else the visitor's."""

    user: str


class Directory(TypedDict):
    user: str
    users: list[str]
    #: As they are named on a computer: HELLO MAD is hello.mad.
    names: list[str]


class Named(Account):
    name: str


class Put(Named, File):
    #: Write over a different file of that name.
    replace: NotRequired[bool]


class Placed(TypedDict):
    #: Its two names under CTSS.
    name: str
    #: False if there is a different file of that name, and nothing was done.
    done: bool


#: Each request's name, its fields and those of its answer.
REQUESTS: dict[str, tuple[type, type]] = {
    "hello": (Nothing, Offer),
    # A conversation
    "start": (Start, Started),
    "type": (Typed, Answered),
    "taught": (Nothing, Text),  # the script as ELIZA now has it
    "think": (Think, Message),  # as `think.view` describes the machine
    # A plain line
    "dial": (Nothing, Connected),
    "resume": (Token, Resumed),
    "send": (Text, Nothing),
    "interrupt": (Nothing, Nothing),
    "quit": (Nothing, Nothing),
    # A CTSS of the visitor's own
    "files": (Account, Directory),
    "get": (Named, File),
    "put": (Put, Placed),
    "disks": (Nothing, File),  # as `ctss disk restore` takes them
    # Either
    "end": (Nothing, Nothing),
    # These leave the session as it is.
    "replay": (Start, Replayed),
    "decode": (File, Text),
    "script": (ScriptChoice, LaidOpen),
    "match": (ToMatch, Matched),
    "sources": (Eliza, Sources),
    "build": (Work, Outcome),
    "run": (Run, Message),  # as `think.run` describes it
    "watch": (Watch, Nothing),  # whether to be sent the panel
}


class MarkEvent(Mark):
    """A plain line has printed."""

    event: Literal["mark"]


class StateEvent(TypedDict):
    """A plain line is waiting for something else."""

    event: Literal["state"]
    state: str


class FreedEvent(TypedDict):
    """The page has no session now: its conversation was idle, or another tab has taken its plain line."""

    event: Literal["freed"]


class PanelEvent(TypedDict):
    event: Literal["panel"]
    #: For each register, a digit for each lamp's brightness.
    lamps: dict[str, str]
    instructions: int
    seconds: float
    #: How many sessions there are, and how many people are logged in to the shared CTSS.
    visits: int
    users: int


Event = MarkEvent | StateEvent | FreedEvent | PanelEvent

_fields = cache(get_type_hints)


def is_understood(request: Message) -> bool:
    """Whether it is one of `REQUESTS`, with fields of the declared types. Any others are ignored."""
    if not isinstance(name := request.get("do"), str) or name not in REQUESTS:
        return False
    return _fits(request, REQUESTS[name][0])


def _fits(value: Any, kind: Any) -> bool:
    outer = get_origin(kind) or kind
    if outer is UnionType:
        return any(_fits(value, choice) for choice in get_args(kind))
    if is_typeddict(kind):
        fields = _fields(kind)
        is_whole = type(value) is dict and kind.__required_keys__ <= value.keys()
        return is_whole and all(_fits(value[name], fields[name]) for name in fields.keys() & value.keys())
    return type(value) is outer and (outer is not list or all(_fits(item, *get_args(kind)) for item in value))
