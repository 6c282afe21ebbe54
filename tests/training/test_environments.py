import copy
import doctest
import math
import pickle
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from graded import expected_moves, random_guesses, weigh
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from hypothesis import given
from hypothesis import strategies as st
from support import codes_of, family, python, secrets_of, text_of

import mastermind_fast as mm
import mastermind_fast.training
from mastermind_fast.game import spec_of
from mastermind_fast.training import episodes

PEGS, TEXT = "Mastermind-v0", "MastermindText-v0"
REWARDS = ["shaped", "win", "step", "bits", "expected-bits"]
RHYMES = ["batch", "catch", "hatch", "latch", "match", "patch", "watch"]
WORDLE = mm.Game.from_words(RHYMES, guesses=["climb", "whelp"], scoring="wordle")
SMALL = mm.Game(2, 3)


def play(env, steps, seed=0):
    env.action_space.seed(seed)
    return [env.step(env.action_space.sample()) for _ in range(steps)]


@pytest.mark.parametrize("name", [PEGS, TEXT])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"game": WORDLE, "hard": True, "reward": "expected-bits"},
        {"game": mm.Game(3, symbols=["rot", "grün", "blau"], repeats=False), "max_guesses": 1},
        {"game": mm.Game(20, 20), "reward": "win", "consistent": True},
    ],
    ids=["classic", "wordle", "names", "20x20"],
)
def test_gymnasium_finds_no_fault(name, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(name, **options))


@given(family(), st.randoms(use_true_random=True), st.sampled_from(REWARDS), st.booleans(), st.booleans())
def test_rewards_are_the_references(game, rng, reward, weighted, hard):
    game, hard = weigh(game, rng) if weighted else game, hard and game.scoring == "by-place"
    secrets, codes = rng.choices(secrets_of(game), k=3), codes_of(game)
    games = [random_guesses(game, secret, rng, 6) for secret in secrets]
    wanted = [expected_moves(game, secret, own, hard) for secret, own in zip(secrets, games, strict=True)]
    weights = np.ones(len(game.secrets)) if game.weights is None else game.weights
    most_bits = max(1, math.log2(weights.sum() / weights.min()))
    actions = games
    if spec_of(game).definition.words:
        actions = [[codes.index(guess) if guess in codes else -1 for guess in own] for own in games]
    texts, rules = (
        [text_of(game, secret) for secret in secrets],
        {"game": game, "reward": reward, "hard": hard},
    )
    many = gymnasium.make_vec(PEGS, 3, max_guesses=6, **rules)
    many.reset(options={"secrets": texts})
    steps = [many.step(np.array(turn)) for turn in zip(*actions, strict=True)]
    for index, moves in enumerate(wanted):
        one, in_words = (gymnasium.make(name, max_guesses=6, **rules) for name in (PEGS, TEXT))
        for env in (one, in_words):
            env.reset(options={"secret": texts[index]})
        for turn, move in enumerate(moves):
            shaped = move["gained_bits"] / most_bits - 1 / 6 + 2 * move["won"]
            paid = [shaped, move["won"], -1, move["gained_bits"], move["expected_bits"]]
            pay = dict(zip(REWARDS, paid, strict=True))
            keys = ["valid", "won", *([] if reward in ("win", "step") else ["left", "is_candidate"])]
            ends = move["won"] or turn == 5
            outcome = [pytest.approx(float(pay[reward])), ends, False, {key: move[key] for key in keys}]
            board, *rest = one.step(actions[index][turn])
            prompt, *told = in_words.step(f"<guess>{text_of(game, games[index][turn])}</guess>")
            boards, *columns, info = steps[turn]
            assert rest == told == outcome
            assert [
                *(column[index] for column in columns),
                {key: info[key][index] for key in keys},
            ] == outcome
            assert np.array_equal(board, boards[index])
            assert board[turn, -1] == (game.feedbacks.index(move["feedback"]) if move["valid"] else -1)
            assert (board[turn + 1 :] == -1).all()
            assert prompt in in_words.observation_space
            if ends:
                break


@pytest.mark.parametrize("game", [mm.Game(), mm.Game(7, 6), mm.Game(3, 4, scoring="total"), WORDLE], ids=repr)
def test_the_bits_of_every_won_game_add_up(game):
    """The games start anew at different turns."""
    env = gymnasium.make_vec(PEGS, 6, game=game, max_guesses=30, reward="bits")
    env.reset(seed=0)
    sums, wins = np.zeros(6), 0
    boards = np.full((6, 30, game.pegs + 1), -1)
    for turn in range(16):
        histories = [
            [(text_of(game, row[:-1]), game.feedbacks[row[-1]]) for row in own if row[-1] >= 0]
            for own in boards
        ]
        codes = np.array([game.sample(history, seed=turn)[0] for history in histories])
        boards, rewards, ended, _, info = env.step(codes if game is WORDLE else game.to_pegs(codes))
        assert (info["is_candidate"] == info["_is_candidate"]).all()
        sums += rewards
        assert sums[ended] == pytest.approx(math.log2(len(game.secrets)))
        sums[ended], wins = 0, wins + ended.sum()
    assert wins >= 6


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("most_steps", [None, -1, 2])
def test_autoreset_is_that_of_gymnasiums_own_vector(mode, most_steps):
    rules = {"game": SMALL, "max_guesses": 3, "secrets": ["12"], "max_episode_steps": most_steps}
    ours = gymnasium.make_vec(PEGS, 5, autoreset_mode=mode, **rules)
    theirs = gymnasium.make_vec(PEGS, 5, "sync", {"autoreset_mode": mode}, **rules)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata["autoreset_mode"] is mode

    def check(got, wanted):
        *arrays, info = got
        assert data_equivalence(tuple(arrays), wanted[:-1], exact=True)
        present = {key: value for key, value in info.items() if info["_" + key.removeprefix("_")].any()}
        assert data_equivalence(present, wanted[-1], exact=True)

    check(ours.reset(seed=0), theirs.reset(seed=0))
    ours.action_space.seed(0)
    for _ in range(20):
        actions = ours.action_space.sample()
        check(step := ours.step(actions), theirs.step(actions))
        if mode is AutoresetMode.DISABLED and (over := step[2] | step[3]).any():
            with pytest.raises(ResetNeeded):
                ours.step(actions)
            check(ours.reset(options={"reset_mask": over}), theirs.reset(options={"reset_mask": over}))


def test_standard_wrappers():
    wrappers = gymnasium.wrappers
    one = gymnasium.make(PEGS, max_episode_steps=2, reward="step")
    one = wrappers.RecordEpisodeStatistics(wrappers.Autoreset(wrappers.FlattenObservation(one)))
    one = wrappers.NormalizeObservation(wrappers.PassiveEnvChecker(one))
    one.reset(seed=0)
    board, _, terminated, truncated, info = play(one, 2)[-1]
    assert (board.shape, terminated, truncated, info["episode"]["r"]) == ((50,), False, True, -2)

    many = gymnasium.make_vec(PEGS, 4, reward="step", max_guesses=3)
    many = wrappers.vector.FlattenObservation(wrappers.vector.RecordEpisodeStatistics(many))
    many = wrappers.vector.NormalizeReward(wrappers.vector.NormalizeObservation(many))
    many = wrappers.vector.DictInfoToList(many)
    many.reset(seed=0)
    steps = play(many, 7)
    assert [info["episode"]["r"] for turn in (2, 6) for info in steps[turn][-1]] == [-3] * 8
    assert steps[3][-1] == [{}] * 4


@pytest.mark.parametrize("game", [mm.Game(), mm.Game(7, 6), WORDLE], ids=repr)
def test_a_seed_decides_the_games_and_a_copy_carries_on(game):
    first, second, other = (
        gymnasium.make_vec(PEGS, 8, game=game, max_guesses=4, workers=n) for n in (1, 2, 1)
    )
    for env, seed in ((first, 1), (second, 1), (other, 2)):
        env.reset(seed=seed)
    assert data_equivalence(tuple(start := play(first, 2)), tuple(play(second, 2)), exact=True)
    assert not data_equivalence(tuple(start), tuple(play(other, 2)))
    copies = pickle.loads(pickle.dumps(first)), copy.deepcopy(first)
    rest = tuple(play(first, 8, seed=1))
    assert all(data_equivalence(tuple(play(env, 8, seed=1)), rest, exact=True) for env in copies)


@pytest.mark.parametrize("game", [WORDLE, WORDLE.with_weights(dict(zip(RHYMES, range(1, 8), strict=True)))])
def test_nothing_tells_two_secrets_apart_but_their_feedback(game):
    for name, moves in ((PEGS, [4, 2, 99]), (TEXT, ["hatch", "climb", "?"])):
        seen = []
        for secret in ("patch", "watch"):
            env = gymnasium.make(name, game=game, hard=True, max_guesses=3, render_mode="ansi")
            seen.append((env.reset(options={"secret": secret}), *map(env.step, moves), env.render()))
        assert data_equivalence(*seen, exact=True)


@pytest.mark.parametrize(
    "action", [[0, 0, 0, 6], [0, 0, 0, -1], [0, 0, 0], [0.5] * 4, [math.nan] * 4, None, "1122"]
)
def test_an_invalid_move_costs_the_turn(action):
    env = gymnasium.make(PEGS, max_guesses=1)
    env.reset()
    board, reward, terminated, _, info = env.step(action)
    assert (board.tolist(), reward, terminated) == ([[-1] * 5], -1, True)
    assert info == {"valid": False, "won": False, "left": 1296, "is_candidate": False}


def test_the_text_says_what_was_wrong():
    env = gymnasium.make(TEXT, game=WORDLE, hard=True, max_guesses=6, render_mode="ansi")
    rules, _ = env.reset(options={"secret": "watch"})
    assert "You have 6 guesses" in rules
    assert "hard mode" in rules
    for reply in ("hatch", "no idea", "<guess>bathc</guess>", "<guess>雪</guess>", "climb", "WATCH"):
        prompt, *_ = env.step(reply)
    lines = prompt.removeprefix(rules + "\n").splitlines()
    assert lines[0].startswith("Turn 1: you played hatch. The feedback is -GGGG: the 2nd, 3rd, 4th and 5th")
    assert lines[1] == "Turn 2 was invalid: the reply holds no code. You have 4 guesses left."
    assert "'bathc' is not in this game's list of words" in lines[2]
    assert "'?' has '?', which is not one of" in lines[3]
    assert "in hard mode, the guess must use h" in lines[4]
    assert lines[5] == "Turn 6: you played watch. That is the secret: you win."
    assert env.render().splitlines()[:2] == ["hatch  -GGGG", "?  invalid"]
    with pytest.raises(ResetNeeded):
        env.step("watch")


def drawn(count=3000, **options):
    """The secrets of a game of one peg with many colours, told by guessing each."""
    env = gymnasium.make_vec(PEGS, count, reward="win", **options)
    env.reset(seed=0)
    found = np.full(count, -1)
    for colour in range(env.game.colours):
        found[env.step(np.full((count, 1), colour))[2] & (found < 0)] = colour
    return np.bincount(found, minlength=env.game.colours) / count


@pytest.mark.parametrize("listed_up_to", [0, 100])
def test_secrets_are_drawn_by_weight_and_kept_apart(monkeypatch, listed_up_to):
    monkeypatch.setattr(episodes, "_LISTED_UP_TO", listed_up_to)
    plain = mm.Game(1, 4)
    weighted = plain.with_weights([1, 1, 2, 4])
    assert drawn(game=weighted) == pytest.approx([1 / 8, 1 / 8, 1 / 4, 1 / 2], rel=0.15)
    assert drawn(game=weighted, secrets=["1", "3"]) == pytest.approx([1 / 3, 0, 2 / 3, 0], rel=0.15)
    assert drawn(game=plain, exclude=["2"]) == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3], rel=0.15)
    assert gymnasium.make(PEGS, game=plain, secrets=["1"]).reset()[1] == {"left": 4}


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        (mm.Game(3, 4), {}),
        pytest.param(mm.Game(3, 4).with_weights(colours=[4, 3, 2, 1]), {}, marks=pytest.mark.slow),
        pytest.param(WORDLE, {"hard": True}, marks=pytest.mark.slow),
        pytest.param(mm.Game(7, 6), {}, marks=pytest.mark.slow),
        pytest.param(mm.Game(18, 12), {"reward": "win"}, marks=pytest.mark.slow),
    ],
    ids=repr,
)
def test_the_expert_plays_as_suggest_does(game, rules):
    """Its first move is invalid, which tells nothing."""
    secret, history, hard = (
        text_of(game, [0] * game.pegs) if game is not WORDLE else "watch",
        [],
        "hard" in rules,
    )
    many = gymnasium.make_vec(PEGS, 2, game=game, max_guesses=40, **rules)
    one, in_words = (gymnasium.make(name, game=game, max_guesses=40, **rules) for name in (PEGS, TEXT))
    many.reset(options={"secrets": [secret] * 2})
    many.step(np.full(many.action_space.shape, -1))
    for env in (one, in_words):
        env.reset(options={"secret": secret})
        env.step(None)
    while not history or history[-1][0] != secret:
        guess, action = mm.suggest(game, history, hard=hard), one.expert()
        assert action in one.action_space
        assert (game.decode(action) if game is WORDLE else text_of(game, action)) == guess
        assert in_words.expert() == f"<guess>{guess}</guess>"
        assert np.array_equal(many.expert(), [action] * 2)
        for env in (one, in_words, many):
            assert np.all(env.step(env.expert())[2] == (guess == secret))
        history.append((guess, game.score(guess, secret)))


def test_masks_need_a_list_of_words():
    (board := gymnasium.make(PEGS)).reset()
    with pytest.raises(mm.MastermindError, match="needs a list of words"):
        board.action_masks()


@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_first_reset_must_start_every_game(mode):
    """Gymnasium's own vectors fail there too, for want of an observation."""
    env = gymnasium.make_vec(PEGS, 2, game=SMALL, autoreset_mode=mode)
    with pytest.raises(ResetNeeded, match="no reset_mask"):
        env.reset(options={"reset_mask": np.array([True, False])})
    env.reset(options={"reset_mask": np.array([True, True])})
    assert env.step([[0, 1]] * 2)[0].shape == (2, 10, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "4x6"}, "expected a Game"),
        ({"reward": "pegs"}, "there is no reward 'pegs'"),
        ({"hard": True}, "hard mode needs"),
        ({"consistent": "yes"}, "consistent must be"),
        ({"max_episode_steps": -2}, "max_episode_steps must be"),
        ({"max_guesses": 0}, "max_guesses must be"),
        ({"secrets": ["1122"], "exclude": ["1122"]}, "leave no secret"),
        ({"secrets": "1122"}, "expected texts"),
        ({"game": mm.Game(12, 16)}, "the rewards win and step work on any board"),
        ({"game": mm.Game(8, 12, scoring="wordle"), "reward": "expected-bits"}, "too large"),
        ({"num_envs": 10**9}, "over 1 GiB"),
        ({"autoreset_mode": "never"}, "autoreset_mode must be"),
        ({"render_mode": "human"}, "render_mode must be"),
    ],
)
def test_what_cannot_work_is_refused_when_it_is_made(options, message):
    with pytest.raises(mm.MastermindError, match=message):
        gymnasium.make_vec(PEGS, **options)


def test_misuse_of_the_vector_is_refused():
    env = gymnasium.make_vec(PEGS, 2)
    with pytest.raises(ResetNeeded):
        env.step(env.action_space.sample())
    for arguments in ({"seed": [1, 2]}, {"options": {"secret": "1122"}}, {"options": {"secrets": ["1122"]}}):
        with pytest.raises(mm.MastermindError):
            env.reset(**arguments)
    env.reset()
    with pytest.raises(mm.MastermindError, match=r"in the shape \(2, 4\)"):
        env.step([0, 0, 0, 0])
    with pytest.raises(mm.InvalidCodeError):
        env.reset(options={"secrets": ["1122", "1127"]})
    assert env.step([[0, 0, 1, 1]] * 2)[-1]["valid"].all()  # neither refusal spoilt the games


def test_gymnasium_is_needed_only_for_the_environments():
    told = python(
        "import sys; sys.modules['gymnasium'] = None\n"
        "import mastermind_fast as mm\n"
        "assert mm.grade(mm.Game(), ['1122'], [['1122']])[0][0].won\n"
        "try: import mastermind_fast.training\n"
        "except ImportError as error: print(error)"
    )
    assert "pip install gymnasium" in told


@pytest.mark.parametrize("name", mastermind_fast.training.__all__)
def test_each_class_has_an_example_and_each_member_a_docstring(name):
    kind = getattr(mastermind_fast.training, name)
    examples = doctest.DocTestParser().get_doctest(kind.__doc__, {}, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried and not failed
    for base in (base for base in kind.__mro__ if base.__module__.startswith("mastermind_fast")):
        members = [value for member, value in vars(base).items() if not member.startswith("_")]
        assert all(value.__doc__ for value in members if hasattr(value, "__get__"))


def test_the_first_steps_import_no_numba_and_a_long_run_gets_the_kernels():
    told = python(
        "import sys, gymnasium, mastermind_fast.training\n"
        "env = gymnasium.make_vec('Mastermind-v0', 64, reward='expected-bits')\n"
        "env.reset(seed=0)\n"
        "for steps in (5, 100):\n"
        "    for _ in range(steps): env.step(env.action_space.sample())\n"
        "    print('numba' in sys.modules)"
    )
    assert told.split() == ["False", "True"]


WORKERS = """
import logging, sys, gymnasium, mastermind_fast.training
from mastermind_fast.candidates.batches import count_threads

def make():
    heard = []
    logging.getLogger("mastermind_fast").setLevel(logging.INFO)
    logging.getLogger("mastermind_fast").addFilter(heard.append)
    env = gymnasium.make("Mastermind-v0", reward="expected-bits")
    env.report = lambda: (len(heard), count_threads(None))
    return env

if __name__ == "__main__":
    env = gymnasium.vector.AsyncVectorEnv([make] * 2, context=sys.argv[1])
    env.reset(seed=0)
    print(env.step([[0, 0, 1, 1]] * 2)[1].round(3).tolist(), env.call("report"))
    env.close()
"""


def test_prompts_do_not_travel_by_shared_memory():
    """There Gymnasium would hand out a row of tabs for every prompt."""
    with pytest.raises(ValueError, match="shared_memory=False"):
        gymnasium.make_vec(TEXT, 2, "async")


@pytest.mark.slow
def test_prompts_come_from_workers():
    env = gymnasium.make_vec(TEXT, 2, "async", {"shared_memory": False, "context": "spawn"}, reward="win")
    env.reset(seed=0, options={"secret": "3632"})
    first, second = env.step(("1122", "no idea"))[0]
    env.close()
    assert "you played 1122. The feedback is 1 black, 0 white" in first
    assert "the reply holds no code" in second


FORK = pytest.param("fork", marks=pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork"))


@pytest.mark.parametrize("context", [FORK, pytest.param("spawn", marks=pytest.mark.slow)])
def test_workers_start_without_compiling_and_take_one_core_each(context, tmp_path):
    (script := tmp_path / "workers.py").write_text(WORKERS)
    told = python(
        f"import runpy, sys; sys.argv[1:] = [{context!r}]; runpy.run_path({str(script)!r}, None, '__main__')"
    )
    assert told == "[2.885, 2.885] ((0, 1), (0, 1))"
