import dataclasses
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import codes_of, family, secrets_of, text_of

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.candidates import counting
from mastermind_fast.game import spec_of
from mastermind_fast.model.history import parse_history
from mastermind_fast.model.scorings import SCORINGS
from mastermind_fast.play import puzzles
from mastermind_fast.play.puzzles import PencilSolver


def clue_in_words(game, feedback, noun="digit"):
    return spec_of(game).scoring.clue(game.feedbacks.index(feedback), noun)


def check(game, made):
    """By the reference: one candidate, no clue that is the secret, and none to spare."""
    by_text, secrets = {text_of(game, code): code for code in codes_of(game)}, secrets_of(game)
    for puzzle in made:
        clues = [(by_text[guess], feedback) for guess, feedback in puzzle.clues]
        assert reference.candidates(secrets, clues, scoring=game.scoring) == [by_text[puzzle.secret]]
        assert puzzle.secret not in dict(puzzle.clues)
        for index in range(len(clues)):
            fewer = clues[:index] + clues[index + 1 :]
            assert len(reference.candidates(secrets, fewer, scoring=game.scoring)) > 1


@given(family(), st.integers(0, 2**64 - 1))
def test_puzzles_are_sound(game, seed):
    made = mm.puzzles(game, 3, seed=seed)
    assert len(made) == 3
    check(game, made)


def test_a_sample_of_many_puzzles():
    game = mm.Game(5, 8)
    made = mm.puzzles(game, 1000, seed=0)
    assert len({puzzle.secret for puzzle in made}) > 950
    check(game, made[::500])


@pytest.mark.parametrize("scoring", SCORINGS)
def test_puzzles_from_halves_are_sound(monkeypatch, scoring):
    for module, name in ((counting, "PLAIN_UP_TO"), (counting, "LIST_UP_TO"), (counting, "MAX_SET_BYTES")):
        monkeypatch.setattr(module, name, 0)
    monkeypatch.setattr(puzzles, "_PATIENCE", 1)
    game = mm.Game(3, 7, scoring=scoring)
    check(game, mm.puzzles(game, 5, seed=1))


def test_a_board_too_large_to_list():
    game = mm.Game(8, 10)
    (puzzle,) = mm.puzzles(game, seed=1)
    assert (game.count(puzzle.clues), game.decode(game.sample(puzzle.clues))) == (1, [puzzle.secret])


def test_a_seed_fixes_each_puzzle_whatever_the_count(monkeypatch):
    game = mm.Game()
    made = mm.puzzles(game, 7, seed=1)
    clues = (("3412", (1, 1)), ("4511", (2, 1)), ("5611", (1, 2)), ("2664", (0, 0)))
    assert dataclasses.asdict(made[0]) == {"secret": "1513", "clues": clues, "steps": None}
    monkeypatch.setattr(puzzles, "_AT_ONCE", 2)
    assert mm.puzzles(game, 5, seed=1) == made[:5] != mm.puzzles(game, 5, seed=2)
    assert mm.puzzles(game, 5) != mm.puzzles(game, 5)
    assert mm.puzzles(game, 0) == []


def test_secrets_with_too_many_anagrams_are_passed_over(monkeypatch):
    monkeypatch.setattr(puzzles, "MAX_ANAGRAMS", 2)
    assert all(len(set(p.secret)) < 3 for p in mm.puzzles(mm.Game(3, 6, scoring="total"), 20, seed=0))
    with pytest.raises(mm.TooLargeError, match="anagram"):
        mm.puzzles(mm.Game.bulls_and_cows(3, scoring="total"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "4x6"}, "expected a Game"),
        ({"count": -1}, "count must be"),
        ({"count": 10**9}, "to 100,000"),
        ({"seed": 0.5}, "seed must be"),
        ({"difficulty": "fair"}, "easy or hard"),
        ({"game": mm.Game(8, 10), "difficulty": "easy"}, "difficulty is measured among"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(mm.MastermindError, match=message):
        mm.puzzles(**{"game": mm.Game(), **arguments})


@pytest.mark.parametrize(
    ("scoring", "feedback", "words"),
    [
        ("black-white", (0, 0), "nothing is right"),
        ("black-white", (0, 1), "one digit is right, but in the wrong place"),
        ("black-white", (2, 0), "two digits are right and in the right places"),
        ("black-white", (1, 2), "three digits are right, but only one is in the right place"),
        ("black", "0", "no digit is in the right place"),
        ("total", "2", "two digits are in the code"),
        ("total", "4", "every digit is in the code, but the order is wrong"),
        ("by-place", "-G--", "the 2nd digit is right and in the right place"),
        ("by-place", "Y-YY", "the 1st, 3rd and 4th digits are right, but in the wrong places"),
    ],
)
def test_clues_in_words(scoring, feedback, words):
    assert clue_in_words(mm.Game(scoring=scoring), feedback) == words


@pytest.mark.parametrize("scoring", SCORINGS)
@pytest.mark.parametrize("pegs", [1, 4, 10])
def test_no_two_feedbacks_have_the_same_words(scoring, pegs):
    kind = SCORINGS[scoring](pegs)
    assert len({kind.clue(id_, "digit") for id_ in range(kind.win)}) == kind.win


def test_the_command_says_how_to_get_its_answers(run):
    asked = run("puzzle", "--count", 2).out
    seed = asked.split()[-2]
    answered = run("puzzle", "--count", 2, "--seed", seed, "--answers").out
    assert asked.splitlines()[:-1] == answered.splitlines()[:-2]
    for number, puzzle in enumerate(mm.puzzles(mm.Game(), 2, seed=int(seed)), 1):
        assert f"Answer {number}: {puzzle.secret}" in answered
        assert all(f"  {guess}   " in asked for guess, _ in puzzle.clues)
    assert "Answer" not in asked


@pytest.mark.parametrize("scoring", SCORINGS)
def test_json_and_words(run, tmp_path, scoring):
    words = ["cake", "bake", "lake", "kale", "leak", "pies"]
    (tmp_path / "words.txt").write_text("\n".join(words))
    game = mm.Game.from_words(words, scoring=scoring)
    found = run("puzzle", "--words", "words.txt", "--scoring", scoring, "--count", 4, "--seed", 0, "--json")
    for one, puzzle in zip(found.objects, mm.puzzles(game, 4, seed=0), strict=True):
        assert one.pop("words") == [clue_in_words(game, feedback, "letter") for _, feedback in puzzle.clues]
        assert one | {"steps": None} == json.loads(json.dumps(dataclasses.asdict(puzzle)))


@pytest.mark.parametrize(
    "line", ["--symbols red,green,blue", "-p 9 --symbols magenta,turquoise --scoring wordle", "-c 1"]
)
def test_puzzles_fit_80_columns(run, line):
    ran = run("puzzle", *line.split(), "--seed", 0, "--count", 9, "--answers")
    assert ran.code == 0
    assert max(map(len, ran.out.splitlines())) <= 80


def steps_by_pencil(game, clues):
    """The documented measure, on the reference's lists."""
    secrets, by_text = secrets_of(game), {text_of(game, code): code for code in codes_of(game)}
    fitting = [reference.candidates(secrets, [(by_text[g], f)], scoring=game.scoring) for g, f in clues]

    def notes_of(codes):
        return [sorted({code[place] for code in codes}) for place in range(game.pegs)]

    def steps(notes):
        left = [notes_of([c for c in codes if all(map(list.__contains__, notes, c))]) for codes in fitting]
        if (best := min(left, key=lambda some: sum(map(len, some)), default=notes)) != notes:
            return 1 + steps(best)
        if not (places := [place for place in range(game.pegs) if len(notes[place]) > 1]):
            return 0
        place = min(places, key=lambda place: len(notes[place]))
        return sum(1 + steps([*notes[:place], [one], *notes[place + 1 :]]) for one in notes[place])

    return steps(notes_of(secrets))


@given(family(), st.integers(0, 99))
def test_the_steps_are_those_of_a_pencil(game, seed):
    (puzzle,), spec = mm.puzzles(game, seed=seed), spec_of(game)
    assert PencilSolver(spec).steps(parse_history(spec, puzzle.clues)) == steps_by_pencil(game, puzzle.clues)


def test_easy_and_hard_puzzles(run):
    game, steps = mm.Game.bulls_and_cows(3), {}
    for difficulty in ("easy", None, "hard"):
        made = mm.puzzles(game, 4, seed=1, difficulty=difficulty)
        check(game, made)
        assert made[:1] == mm.puzzles(game, seed=1, difficulty=difficulty)
        steps[difficulty] = [steps_by_pencil(game, puzzle.clues) for puzzle in made]
    assert all(easy <= usual <= hard for easy, usual, hard in zip(*steps.values(), strict=True))
    assert 2 * max(steps["easy"]) < min(steps["hard"])
    command = "puzzle", "--game", "bulls-and-cows", "-p", 3, "--seed", 1, "--difficulty", "hard"
    assert [one["steps"] for one in run(*command, "--count", 4, "--json").objects] == steps["hard"]
    assert f"Difficulty: hard, {steps['hard'][0]} steps" in run(*command).out
