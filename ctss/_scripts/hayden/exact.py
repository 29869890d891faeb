"""Translates a key:/decomp:/reasmb: file for the 1966 program.

Hayden's method is not Weizenbaum's: it tries every key in order of rank and then the next clause, and it
changes pronouns only in the parts that a reply takes. PRE can do any rewriting, so the method is itself
written here as a script. Its own words begin with +, which no typed word does. The text it works on is

    key key ... +REST later clauses +NOW this clause

and each of its entries is a step:

    +START  finishes the `pre` substitutions      +RULES  holds every decomposition, headed by its key
    +QUIT   looks for a farewell                  +POST   does the `post` substitutions, and prints
    +NEXT   takes the next clause                 +MEM    puts a reply by, or asks for one back
    +STACK  lists that clause's keys by rank

In some dialects * takes all that it can, while ELIZA's 0 takes the least. So for them the clause and the
patterns are turned back to front, and +POST turns each part round again.
"""

from collections.abc import Iterator
from itertools import count, groupby

from ..model import (
    Answer,
    Dictionary,
    Entry,
    Link,
    Memo,
    Memory,
    OneOf,
    Pre,
    Rule,
    Template,
    Term,
    Word,
    spaced,
    words_in,
)
from ..translation import ALIASES, ASK_FOR_MEMORY, rewriting
from .reader import FALLBACK_KEY, Decomposition, File, Key

_HEADING = 3  # terms before a decomposition's own: the key, 0, +NOW


def exact(file: File) -> Dictionary:
    gotos = _gotos(file)
    remembers = any(each.is_memory for key in file.keys.values() for each in key.decompositions)
    steps = {
        "+START": _start(file),
        "+QUIT": _quit(file),
        **({"+BEST": _best_clause_first(file)} if file.dialect.best_clause_first else {}),
        "+NEXT": [
            rewriting("+REST 0 +STOP 0 +NOW 0", "+REST 4 +NOW +TURN 2 +LEFT 2", "+STACK"),
            rewriting("+REST +NOW 0", f"{ASK_FOR_MEMORY if remembers else '+NONE'} 3", "+MEM"),
        ],
        "+STACK": _stack(file),
        "+RULES": _rules(file, gotos),
        "+POST": _post(file),
        "+SWAP": [_leaving(word, spaced(other), file) for word, other in file.post.items()],
        "+MEM": [
            rewriting("+KEEP 0 +THEN 0", "4", "+RULES"),
            rewriting("1 0", f"{FALLBACK_KEY} +REST +NOW 2", "+RULES"),
        ],
    }
    steps |= {goto: [rewriting("1 0", f"{word} 2", "+RULES")] for word, goto in gotos.items()}
    entries = [Entry(word, rules=tuple(rules)) for word, rules in steps.items() if rules]
    memo = Memo(words_in("+KEEP 0 +THEN 0"), (Template((2,)),))
    none = Rule((0,), (Link("+START"),))
    return Dictionary(file.initial, (*_typed_words(file), *entries), none, Memory("+MEM", (memo,) * 4))


def _phrases(file: File) -> dict[str, str]:
    """A substitution gives one word, so a word of ours stands for a longer one until +START."""
    return {word: f"+P{n}" for n, word in enumerate(file.pre) if len(file.pre[word]) > 1}


def _gotos(file: File) -> dict[str, str]:
    decompositions = (each for key in file.keys.values() for each in key.decompositions)
    links = (answer for each in decompositions for answer in each.answers if isinstance(answer, Link))
    return {word: f"+G{n}" for n, word in enumerate(dict.fromkeys(link.word for link in links))}


def _typed_words(file: File) -> Iterator[Entry]:
    """A word that may bring a reply is a keyword, or the program would bring up a memory in its place."""
    phrases, keys = _phrases(file), {key.phrase[0]: key.line for key in file.keys.values()}
    telling = {*keys, *(word for phrase in file.quits for word in phrase)}
    for word in dict.fromkeys([*keys, *sorted(telling), *file.pre, "BUT", "NONE", "MEMORY"]):
        meaning = file.after_pre((word,))
        spelled, other = ALIASES.get(word, word), phrases.get(word, meaning[0])
        if word == "BUT" and file.dialect.but_ends_a_clause:
            other = "+STOP"
        link = None if telling.isdisjoint(meaning) else Link("+START")
        yield Entry(spelled, None if other == spelled else other, link=link, line=keys.get(word, 0))


def _start(file: File) -> list[Rule]:
    phrases = _phrases(file).items()
    expansions = [
        rewriting(f"0 {ours} 0", f"1 {spaced(file.pre[word])} 3", "+START") for word, ours in phrases
    ]
    return [*expansions, rewriting("0", "+STOP 1 +STOP", "+QUIT")]


def _quit(file: File) -> list[Rule]:
    form = "0 {} 0" if file.dialect.quits_anywhere else "0 +STOP {} +STOP 0"
    return [
        *(
            Rule(words_in(form.format(spaced(phrase))), (file.final,), file.final.line)
            for phrase in file.quits
        ),
        rewriting("0 +STOP +STOP 0", "1 2 4", "+QUIT"),
        rewriting("1 0", "2", "+BEST")
        if file.dialect.best_clause_first
        else rewriting("1 0", "+REST 2 +NOW", "+NEXT"),
    ]


def _ranks(file: File) -> list[OneOf]:
    """The keys of each rank, from the highest."""
    keys = sorted(file.keys.values(), key=lambda key: -key.rank)
    return [OneOf(tuple(key.word for key in peers)) for _, peers in groupby(keys, lambda key: key.rank)]


def _best_clause_first(file: File) -> list[Rule]:
    """Chatbot::Eliza goes by rank across all the clauses."""
    return [
        rewriting("0 +STOP 0 +HERE 0", "3 4 5 1 2", "+BEST"),
        rewriting("0 +HERE 0", "+REST 1 3 +NOW", "+NEXT"),
        *(rewriting((0, rank, 0), "1 +HERE 2 3", "+BEST") for rank in _ranks(file)),
        rewriting("0", "+HERE 1", "+BEST"),
    ]


def _stack(file: File) -> list[Rule]:
    """One copy of the clause follows +TURN. The other, after +LEFT, gives up its keys one by one."""
    turning = rewriting("0 +NOW 0 +TURN 1 0 +LEFT 0", "1 2 5 3 4 6 7 8", "+STACK")
    if file.dialect.keys_in_file_order:
        finding = list(_keys_in_file_order(file))
    else:
        finding = [
            rewriting((0, "+REST", 0, "+LEFT", 0, rank, 0), "1 6 2 3 4 5 7", "+STACK")
            for rank in _ranks(file)
        ]
    return [*[turning] * file.dialect.is_greedy, *finding, rewriting("0 +TURN 0 +LEFT 0", "1 3", "+RULES")]


def _keys_in_file_order(file: File) -> Iterator[Rule]:
    """The lowest is found first, and each goes before the last. +CUT keeps a phrase from being seen twice."""
    keys = [key for key in sorted(file.keys.values(), key=lambda key: -key.rank) if key.word != FALLBACK_KEY]
    for key in keys:
        if rest := key.phrase[1:]:
            named = f"1 2 3 {key.word} 4 +CUT {spaced(rest)} {len(rest) + 5}"
            yield rewriting((0, "+LEFT", 0, *key.phrase, 0), named, "+STACK")
    for key in reversed(keys):
        yield rewriting((0, "+LEFT", 0, key.word, 0), "4 1 2 3 +CUT 5", "+STACK")


def _rules(file: File, gotos: dict[str, str]) -> list[Rule]:
    spare = (f"+K{n}" for n in count())
    return [
        *(rule for key in file.keys.values() for rule in _rules_of(key, file, gotos, spare)),
        rewriting("1 0 +REST 0", "2 3 4", "+RULES"),
        Rule((0,), (Link("+NEXT"),)),
    ]


def _rules_of(key: Key, file: File, gotos: dict[str, str], spare: Iterator[str]) -> Iterator[Rule]:
    heads = [key.word]  # after a reply is put by, the key goes on under a name that only later rules know
    for decomposition in key.decompositions:
        head = OneOf(tuple(heads)) if heads[1:] else key.word
        if decomposition.is_memory:
            heads.append(next(spare))
        answers = tuple(
            Link(gotos[answer.word], answer.line)
            if isinstance(answer, Link)
            else _reply(answer, decomposition, heads[-1], file)
            for answer in decomposition.answers
        )
        pattern = decomposition.pattern[:: -1 if file.dialect.is_greedy else 1]
        yield Rule((head, 0, "+NOW", *pattern), answers, decomposition.line)


def _reply(answer: Template, owner: Decomposition, resume_as: str, file: File) -> Answer:
    terms, words = len(owner.pattern), list[Word]()
    for word in answer.words:
        if isinstance(word, int):
            words += ["+FROM", _HEADING + (terms + 1 - word if file.dialect.is_greedy else word), "+UPTO"]
        else:
            words.append(word)
    if owner.is_memory:
        words = ["+KEEP", *words, "+THEN", resume_as, *range(2, _HEADING + terms + 1)]
    elif "+FROM" not in words:
        return answer
    return Pre(Template(tuple(words), answer.line), Link("+POST"), answer.line)


def _post(file: File) -> list[Rule]:
    """The words of a part leave it one at a time. Those that change go by way of +SWAP."""
    changing = [Rule((0, "+FROM", OneOf(tuple(file.post)), 0), (Link("+SWAP"),))] if file.post else []
    return [
        rewriting("0 +FROM +UPTO 0", "1 4", "+POST"),
        *changing,
        _leaving(1, "3", file),
        Rule(("+KEEP", 0), (Link("+MEM"),)),
        Rule((0,), (Template((1,)),)),
    ]


def _leaving(word: Term, as_words: str, file: File) -> Rule:
    if file.dialect.is_greedy:
        return rewriting((0, "+FROM", word, 0, "+UPTO", 0), f"1 2 4 5 {as_words} 6", "+POST")
    return rewriting((0, "+FROM", word, 0), f"1 {as_words} 2 4", "+POST")
