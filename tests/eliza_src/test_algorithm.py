"""The published algorithm, a rule at a time, on small scripts."""

import pytest

NONE = "(NONE ((0) (NOTHING IN 1)))"
MEMORY = f"""{NONE} (MY = YOUR ((0) (NOTED)))
    (MEMORY MY (0 YOUR 0 = FIRST 3) (0 YOUR 0 = SECOND 3) (0 YOUR 0 = THIRD 3) (0 YOUR 1 = FOURTH 3))"""


@pytest.mark.parametrize(
    ("pattern", "typed", "parts"),
    [
        ("K", "k", ["K"]),
        ("K", "k x", None),
        ("0 K 0", "k", ["", "K", ""]),
        ("0 K 0", "a k b k c", ["A", "K", "B K C"]),
        ("0 K", "a k b k", ["A K B", "K"]),
        ("0 0 K 0 0", "a k b", ["", "A", "K", "", "B"]),
        ("2 K 0 1", "a b k c d e", ["A B", "K", "C D", "E"]),
        ("2 K", "a k", None),
        ("K 0 A B 0", "k a a a b c", ["K", "A A", "A", "B", "C"]),
        ("K 0 (*SAD DEPRESSED)", "k so depressed", ["K", "SO", "DEPRESSED"]),
        ("K (* SAD DEPRESSED)", "k depres", None),
        ("K (* 1 2)", "k 2", ["K", "2"]),
        ("K (/PET KIN) 0", "k grandmother x", ["K", "GRANDMOTHER", "X"]),
        ("K (/PET)", "k grandmother", None),
        ("K (/KIN)", "k gran", ["K", "GRANDMOTHER"]),
        ("K (/KIN)", "k k", None),
        ("K ABCDEF", "k abcdefg", None),
        ("K ABCDEFGHIJKL", "k abcdefghijklm", None),
        ("K ABCDEFGHIJKLM", "k abcdefghijklm", ["K", "ABCDEFGHIJKLM"]),
        ("K 1 1 1", "k well-fed 007 12345678901234", ["K", "WELL-FED", "007", "12345678901234"]),
        ("K AND/OR", "k and/or", ["K", "AND/OR"]),
    ],
)
def test_matching(play, pattern, typed, parts):
    eliza = play(f"(K (({pattern}) (YES)) ((0) (NO))) (GRANDMOTHER DLIST(/NOUN KIN)) (GRAN = GRANDMOTHER)")
    assert eliza.say(typed) == ("NO" if parts is None else "YES")
    if parts:
        assert [value for name, value in eliza.why().items() if name.startswith("PART")] == parts


def test_answers_take_turns_in_each_rule(play):
    eliza = play("(K ((K) (ONE) (TWO) (THREE)) ((0) (FOUR) (FIVE))) (L (=K))")
    replies = [eliza.say(line) for line in ["k", "k x", "k", "l", "k", "k", "l"]]
    assert replies == ["ONE", "FOUR", "TWO", "FIVE", "THREE", "ONE", "FOUR"]


def test_template_numeral_that_names_no_part_is_printed(play):
    eliza = play("(K ((K 0) (2, IN 1966 OR 0.)))", greeting="(ROOM 1, 007)")
    assert eliza.greeting == "ROOM 1, 007"
    assert eliza.say("k 1") == "1, IN 1966 OR 0."


def test_substitution_happens_once(play):
    assert play(f"(A = B) (B = A) {NONE}").say("a b c") == "NOTHING IN B A C"


@pytest.mark.parametrize(
    ("typed", "text"),
    [("a, b k c. d k", "B K C"), ("a but k butter but d", "K BUTTER"), ("a. b: c", "C"), ("a.", "")],
)
def test_delimiters_leave_the_first_clause_with_a_keyword(play, typed, text):
    assert play("(K ((0) (1))) (NONE ((0) (1)))").say(typed) == text


def test_keystack_has_each_new_best_on_top_and_the_rest_below(play):
    ranks = {"A": 0, "B": 5, "C": 2, "D": 9, "E": 9}
    eliza = play(NONE + "".join(f"({word} {rank} ((0) (NEWKEY)))" for word, rank in ranks.items()))
    assert eliza.say("a b c d e a") == "NOTHING IN A B C D E A"
    assert eliza.why()["KEYS"] == "D B A C E A NONE"


def test_long_keywords_are_told_apart(play):
    eliza = play(f"(COMPUTER ((0) (ONE))) (COMPUTERS ((0) (MANY))) {NONE}")
    assert [eliza.say(w) for w in ["computers", "computer", "comput"]] == ["MANY", "ONE", "NOTHING IN COMPUT"]


def test_pre_rewrites_without_substituting(play):
    eliza = play("(K ((K 0) (PRE (I SAID 2) (=L)))) (L ((0) (1))) (I = YOU)")
    assert eliza.say("k i") == "I SAID YOU"


def test_link_that_ends_an_entry_is_taken_when_no_rule_matches(play):
    eliza = play("(K ((K) (ALONE)) (=L)) (L (=M)) (M ((0) (LINKED)))")
    assert [eliza.say("k"), eliza.say("k x")] == ["ALONE", "LINKED"]


@pytest.mark.parametrize("entries", ["(K ((X) (NEVER)))", "(K (=NOWHERE))", ""])
def test_built_in_replies_follow_the_counter(play, entries):
    eliza = play(entries)
    assert [eliza.say("k") for _ in range(5)] == ["HMMM", "GO ON, PLEASE", "I SEE", "PLEASE CONTINUE", "HMMM"]


def test_none_may_have_any_rules(play):
    eliza = play("(NONE ((1) (JUST 1)) ((2) (PRE (1 TOO) (=K))) (=K)) (K ((0) (K GOT 1)))")
    assert [eliza.say(x) for x in ["none", "a b", "a b c"]] == ["JUST NONE", "K GOT A B TOO", "K GOT A B C"]


@pytest.mark.parametrize(
    ("last", "memo"),
    [("time", "FIRST"), ("kids", "SECOND"), ("dog", "THIRD"), ("here", "FOURTH"), ("boyfriend", "FOURTH")],
)
def test_last_chunk_picks_the_memory(play, last, memo):
    eliza = play(MEMORY)
    replies = [eliza.say(line) for line in [f"my {last}", "x", "x"]]
    assert replies == ["NOTED", "NOTHING IN X", f"{memo} {last.upper()}"]


def test_memories_return_oldest_first_on_every_fourth_turn(play):
    eliza = play(MEMORY)
    replies = [eliza.say(line) for line in ["my time", "my dog", *"x" * 9]]
    assert replies[2::4] == ["FIRST TIME", "THIRD DOG", "NOTHING IN X"]


def test_memory_whose_pattern_fails_is_not_kept(play):
    eliza = play(MEMORY)
    eliza.say("my dog is here")
    assert eliza.free()[1] == 0


def test_stray_list_and_second_entry_are_passed_over(play):
    eliza = play("START (K YOU KNOW) (K ((0) (FIRST))) (K ((0) (SECOND))) () (L ((0) (AFTER THE END)))")
    assert [eliza.say("k"), eliza.say("l")] == ["FIRST", "GO ON, PLEASE"]
