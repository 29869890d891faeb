"""How things are shown in a notebook. Whatever they hold stays text."""

from collections.abc import Iterable
from html import escape

_PAPER = "background:#f8f4e6;color:#222;padding:1em;white-space:pre-wrap;line-height:1.4"
_STYLES = {
    "plain": "",
    "typed": "color:#a22",
    "note": "color:#666;font-style:italic",
    "current": "background:#fe9",
}


def paper(lines: Iterable[tuple[str, str]]) -> str:
    """Each line has a style, which is "plain", "typed", "note" or "current", and its text."""
    spans = (f'<span style="{_STYLES[style]}">{escape(text)}</span>' for style, text in lines if text)
    return f'<pre class="tex2jax_ignore mathjax_ignore" style="{_PAPER}">' + "\n".join(spans) + "</pre>"


def card(rows: Iterable[tuple[str, str]]) -> str:
    cell = 'style="text-align:left"'
    body = "".join(
        f"<tr><th {cell}>{name}</th><td {cell}>{escape(text)}</td></tr>" for name, text in rows if text
    )
    return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'
