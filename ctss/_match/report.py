"""A ranking as something to cite: a table for the terminal, and one page of HTML with its figure."""

from html import escape
from urllib.parse import quote

from .ranking import Data, title

#: Each kind of turn: its name, its colour, and a letter for those who print in grey.
KINDS = {
    "same": ("the same", "#dfe8df", ""),
    "other-reply": ("another reply of the rule", "#56b4e9", "R"),
    "near-miss": ("a near miss", "#f0e442", "N"),
    "other-rule": ("another rule", "#e69f00", "O"),
    "impossible": ("not in the script", "#cc79a7", "X"),
}
_COLUMNS = (
    "",
    "program, script",
    "same",
    "as typed",
    "first difference",
    "other reply",
    "near miss",
    "other rule",
    "not in script",
)
_CELL, _LABELS, _TURNS_A_BAND = 14, 230, 40  # the first two in pixels
_MOST_SHOWN = 12  # differences, at the terminal
_STYLE = """
body { font: 11pt/1.4 Georgia, serif; max-width: 62em; margin: 2em auto; padding: 0 1em; color: #111 }
table { border-collapse: collapse; width: 100%; font-size: 9.5pt }
th, td { border-top: 1px solid #bbb; padding: .3em .5em; text-align: left; vertical-align: top }
td { overflow-wrap: break-word } tr, figure { break-inside: avoid } h2 { break-after: avoid }
figure { margin: 1em 0 } svg { max-width: 100%; height: auto }
samp { font: 9pt monospace; white-space: pre-wrap } small { display: block; color: #444 }
* { print-color-adjust: exact } @media print { a[download] { display: none } body { margin: 0 } }
"""


def table(ranking: Data) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [_COLUMNS]
    for one in ranking["candidates"]:
        counts = one["matched_as_typed"], one["first_difference"] or "none", *one["differences"].values()
        rows.append((str(one["rank"]), title(one), f"{one['matched']} of {one['turns']}", *map(str, counts)))
    return rows


def _left_out(one: Data) -> str:
    return f"Left out: {title(one)}. {one['reason']}"


def _provenance(ranking: Data) -> str:
    kit = f"the kit {ranking['kit']}" if ranking["kit"] else "no kit"
    name, digest = ranking["transcript"].values()
    return f"Matched by emu7094 {ranking['release']}, with {kit}. The digest of {name} is {digest}."


def as_text(ranking: Data) -> str:
    rows, best = table(ranking), ranking["candidates"][0]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += [*map(_left_out, ranking["left_out"]), "", ranking["verdict"], *filter(None, [best["warning"]])]
    lines += [f"Assumed: {assumption['text']}" for assumption in best["assumptions"]]
    lines += [
        f"Turn {r['turn']}, inferred: {r['inferred']}"
        for r in best["replies"]
        if r["kind"] == "same" and r["inferred"]
    ]
    different = [reply for reply in best["replies"] if reply["kind"] != "same"]
    for reply in different[:_MOST_SHOWN]:
        lines += ["", f"Turn {reply['turn']}, {KINDS[reply['kind']][0]}:"]
        for label, key in (
            ("typed", "say"),
            ("transcript", "transcript"),
            ("the 7094", "reply"),
            ("inferred", "inferred"),
        ):
            lines.append(f"  {label:11}{' '.join(reply[key].split())}")
    if len(different) > _MOST_SHOWN:
        lines += ["", f"--html and --json have the other {len(different) - _MOST_SHOWN} differences."]
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def as_svg(ranking: Data) -> str:
    """Turns against candidates, in bands that fit a printed page."""
    candidates, shapes, top = ranking["candidates"], [], 0

    def cell(x: int, y: int, kind: str, tip: str) -> str:
        _, colour, letter = KINDS[kind]
        square = f'<rect x="{x}" y="{y}" width="{_CELL - 1}" height="{_CELL - 1}" fill="{colour}"/>'
        return f"<g><title>{escape(tip)}</title>{square}{label(x + 3, y, letter)}</g>"

    def label(x: int, y: int, text: str) -> str:
        shown = escape("".join(filter(str.isprintable, text)))
        return f'<text x="{x}" y="{y + _CELL - 4}">{shown}</text>' if text else ""

    for first in range(0, turns := candidates[0]["turns"], _TURNS_A_BAND):
        numbers = range(first, min(first + _TURNS_A_BAND, turns))
        shapes += [label(_LABELS + (n - first) * _CELL, top, str(n + 1)) for n in numbers[::5]]
        for one in candidates:
            shapes.append(label(0, top := top + _CELL, title(one)[-40:]))
            for n in numbers:
                kind = one["replies"][n]["kind"]
                shapes.append(
                    cell(_LABELS + (n - first) * _CELL, top, kind, f"Turn {n + 1}: {KINDS[kind][0]}")
                )
        top += 2 * _CELL
    for n, (kind, (name, _, _)) in enumerate(KINDS.items()):
        shapes += [cell(n * 160, top, kind, name), label(n * 160 + _CELL + 3, top, name)]
    size = _LABELS + _TURNS_A_BAND * _CELL, top + _CELL
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {size[0]} {size[1]}" font-family="sans-serif" font-size="10" role="img">'
        f"<title>Turns against candidates</title>{''.join(shapes)}</svg>"
    )


def as_html(ranking: Data) -> str:
    """It loads nothing, and runs nothing."""
    heading, figure = escape(f"Which ELIZA wrote {ranking['transcript']['name']}?"), as_svg(ranking)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}' for cell in row)}" for row in table(ranking)[1:])
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{heading}</title><style>{_STYLE}</style>
<h1>{heading}</h1>
<p>{escape(ranking["verdict"])}
<table><thead><tr>{"".join(f"<th>{column}" for column in _COLUMNS)}<tbody>{body}</table>
{"".join(f"<p>{escape(_left_out(one))}" for one in ranking["left_out"])}
<figure>{figure}<figcaption>Each square is one turn.
<a download="match.svg" href="data:image/svg+xml,{quote(figure)}">Save the figure as SVG</a>
</figcaption></figure>
<p>Every reply of the 7094 was made on an emulated IBM 7094. What is marked as inferred or assumed was not.
“Same” counts replies under the assumptions that are listed, and “as typed” under none.
{escape(_provenance(ranking))}
{"".join(map(_section, ranking["candidates"]))}
</html>
"""


def _section(candidate: Data) -> str:
    """Only the best are open, and so printed."""
    digests = "The program's digest is {program_digest}, and the script's is {script_digest}.".format(
        **candidate
    )
    return (
        f"<details{' open' * (candidate['rank'] == 1)}><summary><b>{escape(title(candidate))}</b></summary>"
        f"<p>{escape(candidate['warning'] or '')} {digests}"
        + "".join(f"<p><em>Assumed:</em> {escape(one['text'])}" for one in candidate["assumptions"])
        + "<table><thead><tr><th>Turn<th>Transcript<th>The 7094<th>Why<tbody>"
        + "".join(map(_turn, candidate["replies"]))
        + "</table></details>\n"
    )


def _turn(reply: Data) -> str:
    name, colour, letter = KINDS[reply["kind"]]
    made = f"<samp>{escape(reply['reply'])}</samp>"
    made += "<small>Under an earlier assumption</small>" * reply["assumed"]
    if reply["mended"]:
        made += f"<small>Under one more:</small><samp>{escape(reply['mended'])}</samp>"
    inferred = (
        f"<small><em>Inferred:</em> {name}. {escape(reply['inferred'])}</small>" if reply["inferred"] else ""
    )
    return (
        f'<tr><td style="background:{colour}">{reply["turn"]}&nbsp;{letter}'
        f"<td>{escape(reply['say'])}<br><samp>{escape(reply['transcript'])}</samp>"
        f"<td>{made}<td>{escape(_reason(reply['why']))}{inferred}\n"
    )


def _reason(why: Data | None) -> str:
    if not why or why["source"] == "ERROR":
        return "The program gave no reply that can be explained."
    if why["source"] == "BUILT-IN":
        return f"No pattern of {' or '.join(why['keys'])} fitted."
    if why["source"] == "MEMORY":
        return f"A memory, by the template “{why['template']}”."
    keys = f"Keyword {', then '.join(why['keys'])}" if why["source"] == "KEYWORD" else "No keyword"
    return f"{keys}; pattern ({' '.join(why['pattern'])}); template “{why['template']}”."
