"""As much of telnet (RFC 854) as a typewriter needs: we offer to echo, and refuse every other option.

telnetlib3 was passed over because it hangs up on a half-closed socket, which loses piped commands.
"""

import re

INTERRUPT, QUIT, ERASE, KILL = b"\x03", b"\x1c", b"\x08", b"\x15"

_IAC, _DONT, _DO, _WONT, _WILL, _SB, _SE = 255, 254, 253, 252, 251, 250, 240
_ECHO, _SUPPRESS_GO_AHEAD, _TIMING_MARK = 1, 3, 6
_AYT, _HERE = 246, b"\r\n[Yes, the 7094 is here.]\r\n"  # Are You There
_KEYS = {244: INTERRUPT, 243: QUIT, 238: QUIT, 247: ERASE, 248: KILL}  # IP, BRK, ABORT, EC, EL
_COMMAND = re.compile(rb"\xff(?:[\xfb-\xfe].|[^\xfb-\xfe])", re.DOTALL)
_LINE_END = re.compile(rb"\r[\n\0]?")

OFFER = bytes([_IAC, _WILL, _SUPPRESS_GO_AHEAD, _IAC, _WILL, _ECHO])
NO_OPERATION = bytes([_IAC, 241])


class Telnet:
    """Separates a client's keys from its commands. It keeps at most two bytes between reads."""

    def __init__(self) -> None:
        #: Whether the client has answered our offer at all.
        self.negotiates = False
        self._enabled = {_ECHO: False, _SUPPRESS_GO_AHEAD: False}
        #: For each option, the state that we have asked for, and any that we shall ask for next.
        self._unanswered = {option: [True] for option in self._enabled}
        self._unfinished = b""
        self._in_subnegotiation = self._after_return = self._hiding = False

    @property
    def echoing(self) -> bool:
        """Whether the client has asked us to echo. nc never does."""
        return self._enabled[_ECHO] and not self._hiding and self._unanswered[_ECHO][:1] != [False]

    def receive(self, data: bytes) -> tuple[bytes, bytes]:
        """The keys, with every kind of line end as a line feed; and what to answer."""
        data, keys, answer, done = self._unfinished + data, bytearray(), bytearray(), 0
        for command in _COMMAND.finditer(data):
            if not self._in_subnegotiation:
                keys += data[done : command.start()]
            done, verb = command.end(), command[0][1]
            if verb in (_SB, _SE):
                self._in_subnegotiation = verb == _SB
            elif verb in (_DO, _DONT, _WILL, _WONT):
                answer += self._negotiate(verb, command[0][2])
            elif verb == _AYT:
                answer += _HERE
            else:
                keys += _KEYS.get(verb, b"")
        text, mark, rest = data[done:].partition(b"\xff")
        self._unfinished = mark + rest
        return self._end_lines(bytes(keys if self._in_subnegotiation else keys + text)), bytes(answer)

    def _end_lines(self, keys: bytes) -> bytes:
        if not keys:
            return keys
        rest = keys[1:] if self._after_return and keys[:1] in (b"\n", b"\0") else keys
        self._after_return = keys.endswith(b"\r")
        return _LINE_END.sub(b"\n", rest)

    def _negotiate(self, verb: int, option: int) -> bytes:
        """By RFC 1143: a change is acknowledged, but an answer never is, so the two ends cannot loop."""
        self.negotiates = True
        if verb in (_WILL, _WONT):
            return bytes([_IAC, _DONT, option]) if verb == _WILL else b""
        on = verb == _DO
        if option == _TIMING_MARK:  # a client discards output from Ctrl-C until this
            return _state(option, True) if on else b""
        if option not in self._enabled:
            return _state(option, False) if on else b""
        if asked := self._unanswered[option]:
            self._enabled[option] = asked.pop(0) and on
            return _state(option, asked[0]) if asked else b""
        changed, self._enabled[option] = on != self._enabled[option], on
        return _state(option, on) if changed else b""

    def hide(self, hiding: bool) -> bytes:
        """What to send so that a client that echoes for itself stops for a password, or starts again."""
        if hiding == self._hiding or self.echoing or not self.negotiates:
            return b""
        self._hiding, asked = hiding, self._unanswered[_ECHO]
        if asked[1:]:  # the opposite is still waiting its turn
            asked.pop()
        elif hiding != (asked[0] if asked else self._enabled[_ECHO]):
            asked.append(hiding)
            return b"" if asked[1:] else _state(_ECHO, hiding)
        return b""


def _state(option: int, on: bool) -> bytes:
    return bytes([_IAC, _WILL if on else _WONT, option])
