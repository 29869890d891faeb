"""From the bytes of a host file to text."""

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "latin-1"]
_UNMARKED = ["utf-16-le", "utf-16-be"]


def decode_text(data: bytes, *, never_binary: bool = False) -> str:
    """Text in UTF-8, UTF-16, UTF-32, Windows-1252 or Latin-1, without its byte-order mark.

    Zero bytes come through as NULs, which show a binary file. With `never_binary` they are taken
    for UTF-16 that lacks its mark.
    """
    import chardet  # running a machine does not need it

    encodings = _ENCODINGS + _UNMARKED * never_binary
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=encodings, prefer_superset=True)
    return data.decode(found["encoding"] or "cp1252", "replace")  # control codes get no verdict
