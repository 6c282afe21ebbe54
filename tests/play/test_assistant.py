"""`Assistant` and `Host`, against the reference and against each other."""

import pickle
import pickletools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import RULES, codes_of, family, python, secrets_of, text_of, weighted, weights_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.play import assistant

GAMES = st.one_of(family(60), weighted(family(60)))
RANDOM = st.randoms(use_true_random=True)
WORDS = mm.Game.from_words(["bat", "cat", "hat", "tan"], guesses=["pat", "rat", "chm"], scoring="wordle")


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


def chances(game, left):
    weights = weights_of(game) or dict.fromkeys(left, 1)
    ordered = sorted(left, key=lambda code: (-weights[code], code))
    return [
        (text_of(game, code), pytest.approx(weights[code] / sum(map(weights.get, left)))) for code in ordered
    ]


@given(GAMES, st.sampled_from(RULES), RANDOM, st.booleans(), st.booleans())
def test_the_assistant_plays_the_tree_of_the_reference(game, rule, rng, consistent, hard):
    codes, secrets = codes_of(game), secrets_of(game)
    hard = hard and game.scoring == "by-place"
    secret, opening = rng.choice(secrets), rng.choices(codes, k=rng.randint(0, 1))
    options = {"consistent": consistent, "hard": hard, "seed": 5}
    tree = reference.solve(
        codes,
        rule,
        secrets=secrets,
        opening=opening,
        scoring=game.scoring,
        weights=weights_of(game),
        **options,
    )
    helper = mm.Assistant(game, rule, opening=[text_of(game, code) for code in opening], **options)
    host = mm.Host(game, text_of(game, secret), hard=hard)
    for guess in reference.play(tree, secret, scoring=game.scoring):
        assert not (helper.solved or host.won)
        assert helper.suggest() == text_of(game, guess)
        helper.tell(helper.suggest(), host.answer(helper.suggest()))
        helper, host = copied(helper), copied(host)
    assert (helper.solved, host.won, helper.left, helper.history) == (True, True, 1, host.history)


@given(GAMES, RANDOM, st.integers(2, 4))
def test_several_boards_keep_the_candidates_of_the_reference(game, rng, boards):
    codes, secrets = codes_of(game), secrets_of(game)
    hidden, played = rng.choices(secrets, k=boards), []
    helper, host = (
        mm.Assistant(game, boards=boards),
        mm.Host(game, [text_of(game, c) for c in hidden], boards=boards),
    )
    left = [secrets] * boards
    while not host.won:
        assert helper.suggest() == mm.suggest_across(game, host.history)
        text = rng.choice([helper.suggest(), text_of(game, rng.choice(codes))])
        guess, before = codes[game.encode(text)], (helper.history, helper.left)
        told = [
            None if one in played else reference.score(guess, one, scoring=game.scoring) for one in hidden
        ]
        assert host.answer(text) == told
        helper.tell(text, told)
        helper.undo()
        assert (helper.history, helper.left) == before
        helper.tell(text, told)
        left = [
            some
            if feedback is None
            else reference.candidates(some, [(guess, feedback)], scoring=game.scoring)
            for some, feedback in zip(left, told, strict=True)
        ]
        helper, host, played = copied(helper), copied(host), [*played, guess]
        assert helper.candidates() == [chances(game, some) for some in left]
        assert helper.candidates(2) == [chances(game, some)[:2] for some in left]
        assert (helper.left, helper.history, helper.solved) == (list(map(len, left)), host.history, host.won)


@given(GAMES, RANDOM)
def test_the_evil_host_leaves_the_most_and_never_contradicts_itself(game, rng):
    host, codes, left = mm.Host(game, evil=True), codes_of(game), secrets_of(game)
    weights = weights_of(game) or dict.fromkeys(left, 1)
    while not host.won:
        assert host.hint() == host.secret == chances(game, left)[0][0]
        guess = rng.choice(rng.choice([codes, left]))
        parts = reference.partition(guess, left, scoring=game.scoring)
        feedback, host = host.answer(text_of(game, guess)), copied(host)
        assert host.won == (left == [guess])
        left = parts[feedback]
        masses = [sum(map(weights.get, part)) for part in parts.values() if part != [guess]]
        assert host.won or sum(map(weights.get, left)) == max(masses)


def test_a_refused_turn_changes_nothing():
    helper = mm.Assistant(mm.Game(), "first", opening=["1122"])
    helper.tell("1122", "0b0w")
    with pytest.raises(mm.ContradictionError) as caught:
        helper.tell("1111", (1, 0))
    assert (caught.value.suspects, copied(caught.value).fixes[1]) == ((0, 1), [(0, 0)])
    for guess, feedback in ("112", (0, 0)), ("3344", (3, 1)), ("3344", None):
        with pytest.raises(mm.MastermindError):
            helper.tell(guess, feedback)
    helper.history.clear()
    assert (helper.history, helper.left, helper.suggest()) == ([("1122", (0, 0))], 256, "3333")


def test_a_contradiction_names_its_board():
    helper = mm.Assistant(mm.Game(), boards=2)
    helper.tell("1122", [(1, 0), (0, 0)])
    with pytest.raises(mm.ContradictionError, match=r"^board 2: no code fits") as caught:
        helper.tell("1111", [(1, 0), (1, 0)])
    assert (caught.value.board, helper.left) == (1, [256, 256])


def test_an_interrupt_on_the_second_board_changes_nothing(monkeypatch):
    helper, host = mm.Assistant(mm.Game(), boards=2), mm.Host(mm.Game(), ["1234", "5566"], boards=2)
    calls, score = [], assistant.GameSpec.score_guess

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) % 2 == 0:
            raise KeyboardInterrupt
        return score(*arguments)

    monkeypatch.setattr(assistant.GameSpec, "score_guess", interrupted)
    for call in lambda: helper.tell("1122", [(1, 1), (0, 0)]), lambda: host.answer("1122"):
        with pytest.raises(KeyboardInterrupt):
            call()
    assert (helper.history, host.history, helper.left) == ([[], []], [[], []], [1296, 1296])


def test_a_history_can_be_corrected():
    helper = mm.Assistant(mm.Game(), boards=2)
    helper.history = [[("1122", "1b0w")], []]
    assert helper.left == [256, 1296]
    with pytest.raises(mm.MastermindError, match="board 2 lacks a turn"):
        helper.tell("3344", [(0, 0), (0, 0)])
    with pytest.raises(mm.MastermindError, match="the same guesses"):
        helper.history = [[("1122", "1b0w")], [("1123", "1b0w")]]


def test_a_strategy_is_followed_until_the_game_leaves_it():
    game = mm.Game(3, 4)
    tree = mm.solve(game, "first", opening=["123"])
    helper = copied(mm.Assistant(game, "minimax", strategy=tree))
    assert (helper.suggest(), helper.source) == ("123", "strategy")
    helper.tell("444", (0, 0))
    assert (helper.suggest(), helper.source) == (mm.suggest(game, helper.history, "minimax"), "rule")
    assert helper.top(3) == mm.rank_guesses(game, helper.history, "minimax", 3)
    helper.undo()
    assert helper.source == "strategy"


@pytest.mark.parametrize(("rule", "boards"), [(None, 1), ("first", 1), ("sampled", 1), (None, 2)])
def test_a_word_that_is_no_listed_answer_is_found(rule, boards):
    helper, secrets = mm.Assistant(WORDS, rule, boards=boards), ["rat", "tan"][:boards]
    for guess in ["chm", "bat"] + [None] * 4:
        if not helper.solved:
            assert helper.top(2)
            told = [WORDS.score(guess := guess or helper.suggest(), secret) for secret in secrets]
            helper.tell(guess, told if boards > 1 else told[0])
    assert (helper.solved, helper.unlisted) == (True, [True, False] if boards > 1 else True)


def test_a_board_too_large_to_list_is_played():
    game = mm.Game(8, 10)
    helper, host = mm.Assistant(game), mm.Host(game, seed=1)
    with pytest.raises(mm.TooLargeError):
        helper.candidates()
    while not host.won:
        assert helper.suggest() == mm.suggest(game, host.history)
        helper.tell(helper.suggest(), host.answer(helper.suggest()))
        assert helper.left == helper.at_least == game.count(host.history)
    assert (helper.rule, copied(helper).candidates()) == ("sampled", [(host.secret, 1)])
    helper.undo()
    with pytest.raises(mm.ContradictionError):
        helper.tell(host.history[0][0], (8, 0))
    assert helper.history == host.history[:-1]


def test_hard_mode_refuses_a_guess_at_no_cost():
    host = mm.Host(WORDS, "cat", hard=True)
    host.answer("bat")
    with pytest.raises(mm.MastermindError, match="place 2 must keep its a"):
        copied(host).answer("chm")
    assert (host.answer("CAT"), len(host.history)) == ("GGG", 2)
    with pytest.raises(mm.MastermindError, match="won in 2 guesses"):
        host.answer("cat")


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: mm.Assistant(WORDS, "minimax", boards=2), "`rule` is for one board"),
        (lambda: mm.Assistant(WORDS, boards=2, seed=1), "`seed` is for one board"),
        (lambda: mm.Assistant(WORDS, boards=2, consistent=True), "`consistent` is for one board"),
        (lambda: mm.Assistant(WORDS, strategy=mm.solve(mm.Game(2, 2), "first")), "expected a Strategy for"),
        (lambda: mm.Assistant(WORDS, boards=0), "boards must be"),
        (lambda: mm.Assistant(mm.Game(8, 10), "minimax"), "list"),
        (lambda: mm.Assistant(mm.Game(), hard=True), "hard mode needs"),
        (lambda: mm.Assistant(WORDS).undo(), "nothing to undo"),
        (lambda: mm.Assistant(WORDS, boards=3).tell("cat", "GGG"), "each of the 3 boards"),
        (lambda: mm.Host(WORDS, "pat"), "no secret of the game"),
        (lambda: mm.Host(WORDS, ["cat"], boards=2), "each of the 2 boards"),
        (lambda: mm.Host(WORDS, boards=5), "need as many secrets"),
        (lambda: mm.Host(WORDS, "cat", evil=True), "hides no code"),
        (lambda: mm.Host(mm.Game(8, 10), evil=True), "too large"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(make, complaint):
    with pytest.raises(mm.MastermindError, match=complaint):
        make()


def test_both_print_their_standing_and_no_secret():
    helper, host = mm.Assistant(mm.Game(), boards=2), mm.Host(mm.Game(), "1344")
    helper.tell("1122", [(1, 0), (0, 1)])
    assert repr(helper) == f"<Assistant for {mm.Game()!r} on 2 boards: after 1 guess, 256 + 256 left>"
    assert repr(host) == f"<Host of {mm.Game()!r}: after 0 guesses>"


@pytest.mark.parametrize("kind", ["Assistant", "Host"])
def test_a_pickle_names_nothing_private_and_has_a_version(kind):
    thing = getattr(mm, kind)(WORDS)
    texts = [text for _, text, _ in pickletools.genops(pickle.dumps(thing)) if isinstance(text, str)]
    assert not [text for text in texts if text.startswith(("_", "mastermind_fast."))]
    with pytest.raises(mm.MastermindError, match="version 2: upgrade"):
        thing.__setstate__(thing.__getstate__() | {"version": 2})


def test_a_simple_game_needs_no_numba():
    code = """
import sys, mastermind_fast as mm
helper, host = mm.Assistant(mm.Game(), "first"), mm.Host(mm.Game(), evil=True)
while not host.won:
    helper.tell(helper.suggest(), host.answer(helper.suggest()))
print(helper.solved, "numba" in sys.modules)
"""
    assert python(code).split() == ["True", "False"]
