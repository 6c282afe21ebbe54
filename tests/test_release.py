"""What each release stored still opens, and what it offered is still there.

Each release wrote everything in its folder of data/released/. Never make those files again.
A test gets its files as parameters, so that one which no test opens is noticed.
"""

import dataclasses
import functools
import inspect
import io
import math
import pickle
import re
import shutil
from pathlib import Path

import click
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from support import ROOT, Counting, as_reference, replayed, secrets_of

import mastermind_fast as mm
from mastermind_fast import moved, reference, training
from mastermind_fast.cli.commands import mastermind

RELEASED = ROOT / "tests" / "data" / "released"
FIRST, SECOND, THIRD = (RELEASED / commit for commit in ("e8c65f5", "93bc985", "8165d59"))
SMALL = mm.Game(3, 4)
WORDS = mm.Game.from_words(["bake", "beak", "café", "cake", "lake", "leak"])
BULLS = mm.Game.bulls_and_cows(3, leading_zero=False)
COLOURS = mm.Game(3, symbols=["red", "green", "blue"])
FEW_SECRETS = COLOURS.with_secrets(range(0, 27, 2))
RHYMES = ["batch", "catch", "hatch", "latch", "match", "patch", "watch"]
WORDLE = mm.Game.from_words(RHYMES, guesses=["climb", "whelp"], scoring="wordle")
JOTTO = mm.Game(3, 5, repeats=False, guess_repeats=True, scoring="total")
JAR = SMALL.with_weights(colours=[4, 3, 2, 1])
UNACCENTED = mm.Game.from_words(
    ["cuire", "écrit", "élire", "étire", "luire"], scoring="wordle", accents=False
)


def name_of(value):
    return value.relative_to(RELEASED).as_posix() if isinstance(value, Path) else None


def opens(**files):
    return pytest.mark.parametrize(list(files), [tuple(files.values())], ids=name_of)


def test_every_file_is_opened():
    tests = [value for name, value in globals().items() if name.startswith("test_")]
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", ()) if mark.name == "parametrize"]
    cases = [case if isinstance(case, tuple) else [case] for mark in marks for case in mark.args[1]]
    opened = {value for case in cases for value in case if isinstance(value, Path)}
    assert opened == set(RELEASED.glob("*/*"))


def replayed_total(strategy):
    """The total by the reference scorer."""
    return sum(map(len, replayed(strategy, secrets_of(strategy.game))))


def weighted_total(strategy):
    return strategy.game.weights @ [len(turns) for turns in replayed(strategy, secrets_of(strategy.game))]


@pytest.mark.parametrize(
    ("path", "game", "history", "opener", "secrets", "total"),
    [
        (FIRST / "board.json", SMALL, [], "123", 64, 216),
        (FIRST / "board.txt", SMALL, [], "123", 64, 216),
        (FIRST / "words.json", WORDS, [], "bake", 6, 12),
        (FIRST / "history.json", BULLS, [("123", (0, 1))], "214", 228, 992),
        (FIRST / "secrets.txt", COLOURS, [], "red red blue", 14, 35),
        (SECOND / "wordle-hard.json", WORDLE, [], "climb", 7, 17),
        (SECOND / "black.tree", mm.Game(3, 4, scoring="black"), [], "111", 64, 287),
        (SECOND / "total.json", JOTTO, [], "123", 60, 330),
        (SECOND / "secrets.json", FEW_SECRETS, [], "red red blue", 14, 35),
        (SECOND / "secrets.txt", FEW_SECRETS, [], "red red blue", 14, 35),
        (THIRD / "accents.json", UNACCENTED, [], "écrit", 5, 9),
    ],
    ids=name_of,
)
def test_strategy_files_open(path, game, history, opener, secrets, total):
    strategy = mm.load(path)
    assert (strategy.game, strategy.next_guess(history)) == (game, opener)
    assert (sum(strategy.distribution), strategy.total) == (secrets, total)


@opens(path=SECOND / "wordle.tree")
def test_a_tree_with_no_header_opens(path):
    alone, in_its_game = mm.load(path), mm.load(path, WORDLE)
    assert (alone.opener, alone.total, replayed_total(in_its_game)) == ("climb", 17, 17)


@pytest.mark.parametrize(
    ("path", "game", "secrets", "total"),
    [
        (SECOND / "wordle.proof", WORDLE, 7, 17),
        (SECOND / "4x5.proof", mm.Game(4, 5), 625, 2463),
        (SECOND / "history.proof", mm.Game(), 256, 899),
    ],
    ids=name_of,
)
def test_certificates_still_prove(path, game, secrets, total):
    strategy = mm.check_certificate(path)
    assert (strategy.game, sum(strategy.distribution)) == (game, secrets)
    assert (strategy.total, strategy.lower_bound, strategy.proven) == (total, total, True)


@opens(tree=THIRD / "jar.json", proof=THIRD / "jar.proof")
def test_weighted_files_open(tree, proof):
    loaded, proven = mm.load(tree), mm.check_certificate(proof)
    assert (loaded.game, loaded.total, weighted_total(loaded)) == (JAR, 2921, 2921)
    assert (proven.game, weighted_total(proven), proven.lower_bound, proven.proven) == (JAR, 2921, 2921, True)


@opens(worst=THIRD / "worst.proof", tail=THIRD / "tail.proof")
def test_certificates_of_worst_cases_still_prove(worst, tail):
    worst, tail = map(mm.check_certificate, (worst, tail))
    assert (worst.game, worst.worst, worst.lower_bound, worst.proven) == (mm.Game(4, 4), 4, 4, True)
    assert (tail.game, tail.worst, tail.proven) == (mm.Game(4, 4), 4, True)
    assert (tail.distribution[-1], tail.lower_bound) == (150, 150)


@opens(path=THIRD / "hard.proof")
def test_a_certificate_in_hard_mode_still_proves(path):
    strategy = mm.check_certificate(path)
    assert (strategy.total, strategy.lower_bound, strategy.proven) == (15, 15, True)
    assert "hard mode" in strategy.claim and "hatch" in strategy.claim


@opens(path=THIRD / "wordle.games")
def test_a_list_of_games_opens(path):
    strategy = mm.load(path)
    assert (strategy.opener, strategy.total, replayed_total(strategy)) == ("climb", 10, 10)


def run_counted(job, game, checkpoint):
    """The strategy, and how many tasks it took."""
    with Counting(1) as executor:
        strategy = job(game, executor=executor, checkpoint=checkpoint)
    return strategy, executor.tasks


@opens(path=FIRST / "solve-6x7.sqlite")
def test_an_interrupted_solve_resumes(path, tmp_path):
    copy = shutil.copyfile(path, tmp_path / "copy")
    resumed, tasks = run_counted(mm.solve, mm.Game(6, 7), copy)
    fresh, all_tasks = run_counted(mm.solve, mm.Game(6, 7), None)
    assert resumed.total == 673295
    assert (resumed.guess_counts() == fresh.guess_counts()).all()
    assert 0 < tasks < all_tasks
    again, no_tasks = run_counted(mm.solve, mm.Game(6, 7), copy)
    assert (again.total, no_tasks) == (673295, 0)


@opens(path=SECOND / "solve-black.sqlite")
def test_an_interrupted_solve_of_another_scoring_resumes(path, tmp_path):
    copy, reports = shutil.copyfile(path, tmp_path / "copy"), []
    resumed = mm.solve(mm.Game(6, 6, scoring="black"), checkpoint=copy, progress=reports.append)
    assert resumed.total == 409177
    assert reports[0].done > 0, reports[:3]


@pytest.mark.parametrize(
    ("path", "game", "total"),
    [
        (FIRST / "optimal-4x7.sqlite", mm.Game(4, 7), 11228),
        (SECOND / "optimal-4x8.sqlite", mm.Game(4, 8), 20471),
    ],
    ids=name_of,
)
def test_an_interrupted_optimal_resumes(path, game, total, tmp_path):
    resumed, tasks = run_counted(mm.optimal, game, shutil.copyfile(path, tmp_path / "copy"))
    assert (replayed_total(resumed), resumed.lower_bound, resumed.proven) == (total, total, True)
    assert tasks < run_counted(mm.optimal, game, None)[1]


@opens(path=THIRD / "optimal-jar.sqlite")
def test_an_interrupted_optimal_with_weights_resumes(path, tmp_path, every_report):
    game, reports = mm.Game().with_weights(colours=[6, 5, 4, 3, 2, 1]), []
    copy = shutil.copyfile(path, tmp_path / "copy")
    resumed = mm.optimal(game, workers=1, checkpoint=copy, progress=reports.append)
    assert (weighted_total(resumed), resumed.lower_bound, resumed.proven) == (768970, 768970, True)
    first = next(report for report in reports if report.stage and report.stage.startswith("pass"))
    assert first.best == 768970  # the stored tree; a fresh search starts from a worse one


@opens(path=FIRST / "optimal-4x7.sqlite")
def test_the_trees_of_an_interrupted_optimal_are_used(path, tmp_path, every_report):
    """They hold even for a search that no longer trusts the release's bounds."""

    def first_best(checkpoint):
        def interrupt(progress):
            if progress.best is not None and progress.best < by_rule:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt) as caught:
            mm.optimal(mm.Game(4, 7), workers=1, checkpoint=checkpoint, progress=interrupt)
        return replayed_total(caught.value.strategy)

    by_rule = mm.solve(mm.Game(4, 7), "expected-size").total
    assert first_best(shutil.copyfile(path, tmp_path / "copy")) < first_best(None)


def unpickle(path):
    return pickle.loads(path.read_bytes())


@pytest.fixture(params=["as stored", "pickled again"])
def stored(request):
    if request.param == "as stored":
        return unpickle
    return lambda path: pickle.loads(pickle.dumps(unpickle(path)))


@opens(objects=FIRST / "objects.pickle", others=FIRST / "others.pickle")
def test_pickled_games(stored, objects, others):
    classic, words, *_ = stored(objects)
    others = stored(others)
    games = [classic, words, others["bulls and cows"], others["named colours"]]
    fresh = [mm.Game(), WORDS, BULLS, mm.Game(3, symbols=["red", "green", "blue"], repeats=False)]
    assert games == fresh
    for game, twin in zip(games, fresh, strict=True):
        assert (hash(game), repr(game)) == (hash(twin), repr(twin))
        assert game.decode(range(len(game))) == twin.decode(range(len(twin)))


@opens(objects=FIRST / "objects.pickle", others=FIRST / "others.pickle")
def test_pickled_strategies(stored, objects, others, tmp_path):
    _, _, best, turns, *_ = stored(objects)
    assert (best.game, replayed_total(best), best.lower_bound, best.proven) == (SMALL, 206, 206, True)
    assert best.play("123") == turns == [mm.Turn("112", (1, 1), 8), mm.Turn("123", (3, 0), 1)]
    assert (type(turns[0]), type(turns[0].feedback)) == (mm.Turn, mm.Feedback)

    others, history = stored(others), [("112", (1, 0))]
    tail, later, fresh = others["proven"], others["with history"], mm.solve(SMALL, history=history)
    assert (tail.worst, tail.distribution[-1], tail.lower_bound, tail.proven) == (4, 21, 21, True)
    assert (as_reference(later), later.proven, later.lower_bound) == (as_reference(fresh), False, None)
    assert later.guess_counts().tolist() == fresh.guess_counts().tolist()
    later.save(tmp_path / "later.json")
    assert mm.load(tmp_path / "later.json").next_guess(history) == later.next_guess(history) == fresh.opener


@opens(objects=FIRST / "objects.pickle", others=FIRST / "others.pickle")
def test_pickled_results(stored, objects, others):
    *_, ranked, reviewed = stored(objects)
    others = stored(others)
    fresh = [*mm.rank_guesses(SMALL, top=2), *mm.review(SMALL, [("112", (1, 1))]), mm.openers(SMALL)[0]]
    for old, new in zip([*ranked, *reviewed, others["opener"]], fresh, strict=True):
        assert type(old) is type(new)
        assert dataclasses.asdict(old).keys() == dataclasses.asdict(new).keys()
    assert [(move.guess, move.parts, move.largest) for move in ranked] == [("123", 9, 15), ("124", 9, 15)]
    assert [(move.guess, move.before, move.after, move.exact) for move in reviewed] == [("112", 64, 8, True)]
    assert (others["opener"].guess, others["opener"].total) == (fresh[-1].guess, fresh[-1].total)
    assert others["progress"] == mm.Progress(1, 2, 206, 200)
    assert (type(others["feedback"]), others["feedback"]) == (mm.Feedback, (1, 2))


def assert_same_fields(old, new):
    """Those that were stored. A field that was added later has a default."""
    assert vars(old) == pytest.approx({name: getattr(new, name) for name in vars(old)})
    assert dataclasses.asdict(old).keys() == dataclasses.asdict(new).keys()


@opens(objects=SECOND / "objects.pickle")
def test_pickled_objects_of_other_games(stored, objects):
    wordle, few, best, puzzles, reviewed, ranked = stored(objects)
    assert (wordle, few, hash(wordle), hash(few)) == (WORDLE, FEW_SECRETS, hash(WORDLE), hash(FEW_SECRETS))
    assert (wordle.decode(wordle.secrets), few.count()) == (RHYMES, 14)
    assert (best.game, replayed_total(best), best.lower_bound, best.proven) == (WORDLE, 17, 17, True)
    assert [puzzle.secret for puzzle in puzzles] == ["1513", "2326"]
    assert puzzles == mm.puzzles(mm.Game(), 2, seed=1)
    fresh = [*mm.review(WORDLE, [("hatch", "-GGGG")]), *mm.rank_guesses(WORDLE, top=2)]
    for old, new in zip([*reviewed, *ranked], fresh, strict=True):
        assert type(old) is type(new)
        assert_same_fields(old, new)


@opens(others=SECOND / "others.pickle")
def test_pickled_results_of_other_games(stored, others, tmp_path):
    others = stored(others)
    assert others["games"] == [SMALL, BULLS, JOTTO, mm.Game(3, 4, scoring="black")]
    assert others["turns"] == [mm.Turn("climb", "Y---Y", 1), mm.Turn("batch", "GGGGG", 1)]
    assert (type(others["feedback"]), others["feedback"]) == (mm.Feedback, (1, 2))
    assert others["progress"] == mm.Progress(1, 2, 206, 200, "proving")
    fresh = mm.openers(WORDLE)[0]
    assert type(others["opener"]) is type(fresh)
    assert_same_fields(others["opener"], fresh)
    hard, history = others["hard, with history"], [("whelp", "-Y---")]
    assert as_reference(hard) == as_reference(mm.solve(WORDLE, hard=True, history=history))
    hard.save(tmp_path / "hard.json")
    assert '"hard": true' in (tmp_path / "hard.json").read_text()
    assert mm.load(tmp_path / "hard.json").next_guess(history) == hard.opener
    assert (others["branch"].total, others["branch"].opener) == (6, "whelp")
    too_large, uncertified = others["file too large"], others["no certificate"]
    assert isinstance(too_large, mm.StrategyFileError) and isinstance(too_large, mm.TooLargeError)
    assert isinstance(uncertified, mm.StrategyFileError) and isinstance(others["unsound"], mm.MastermindError)
    assert (replayed_total(uncertified.strategy), uncertified.strategy.proven) == (206, True)


@opens(objects=THIRD / "objects.pickle")
def test_pickled_objects_with_weights(stored, objects):
    jar, words, best, evaluation, graded, static, reviewed, ranked, puzzles, *_ = stored(objects)
    assert (jar, words, hash(jar), hash(words)) == (JAR, UNACCENTED, hash(JAR), hash(UNACCENTED))
    assert (best.game, weighted_total(best), best.lower_bound, best.proven) == (JAR, 2921, 2921, True)
    assert type(evaluation) is mm.Evaluation
    assert (evaluation.average, evaluation.distribution, evaluation.failures) == (3, (1, 0, 0, 0, 1), 0)
    assert sorted(evaluation.guess_counts) == [1, 5]
    for old, new in zip(*graded, *mm.grade(mm.Game(), ["3632"], [["1122", "", "3632"]]), strict=True):
        assert type(old) is type(new)
        assert all(value == pytest.approx(getattr(new, name)) for name, value in vars(old).items())
    assert (static.guesses, static.proven, static.lower_bound) == (("211", "423", "441"), True, 3)
    assert [(move.guess, move.after, move.best_guess) for move in reviewed] == [("112", 17, "113")]
    assert reviewed[0].guesses_lost == pytest.approx(0.027)
    for old, new in zip(ranked, mm.rank_guesses(JAR, top=2), strict=True):
        assert type(old) is type(new)
        assert (old.guess, old.parts, old.entropy) == (new.guess, new.parts, pytest.approx(new.entropy))
    assert [mm.Game().decode(mm.Game().candidates(each.clues)) for each in puzzles] == [["4526"], ["2426"]]
    assert all(map(repr, [evaluation, static, *reviewed, *puzzles]))  # which reads every field


@opens(objects=THIRD / "objects.pickle")
def test_pickled_environments_go_on_paying_bits(stored, objects):
    *_, one, many = stored(objects)
    board, reward, _, _, info = one.step([0, 2, 3, 3])
    assert (info["left"], reward) == (44, pytest.approx(math.log2(256 / 44)))
    assert board[:3, :4].tolist() == [[0, 0, 1, 1], [0, 2, 3, 3], [-1] * 4]
    _, rewards, _, _, info = many.step([[0, 2, 3, 3]] * 2)
    assert (info["left"][0], rewards[0]) == (44, pytest.approx(reward))
    assert many.step([[2, 5, 2, 1], [0, 1, 2, 3]])[2].tolist() == [True, True]


class WithoutPrivateModules(pickle.Unpickler):
    """As if every module in the table of moves were gone already."""

    def find_class(self, module, name):
        if module.removeprefix("mastermind_fast.") in moved.MOVES:
            return moved.find(module.removeprefix("mastermind_fast."), name)
        return super().find_class(module, name)


def unpickle_after_moves(path):
    return WithoutPrivateModules(io.BytesIO(path.read_bytes())).load()


@opens(path=THIRD / "environments.pickle")
@pytest.mark.parametrize(
    "load", [unpickle, unpickle_after_moves, lambda path: pickle.loads(pickle.dumps(unpickle(path)))]
)
def test_pickled_environments_go_on_as_they_did(path, load):
    """Each comes with its next actions, and what the release made of them. Every tracker is there."""
    environments = load(path)
    assert len(environments) == 7
    for name, (env, actions, steps) in environments.items():
        for action, (seen, reward, *rest) in zip(actions, steps, strict=True):
            now, paid, *others = env.step(action)
            if isinstance(seen, str):  # the reasons for an invalid move may be worded anew
                now, seen = (re.sub("was invalid.*", "", prompt) for prompt in (now, seen))
            assert np.array_equal(now, seen), name
            assert paid == pytest.approx(reward), name
            assert data_equivalence(tuple(others), tuple(rest), exact=True), name
            if others[0] is True or others[1] is True:
                env.reset()
    assert gymnasium.make(environments["text"][0].spec).spec.kwargs["reward"] == "bits"


in_each_release = pytest.mark.parametrize(
    "others", [folder / "others.pickle" for folder in (FIRST, SECOND, THIRD)], ids=name_of
)


@in_each_release
def test_pickled_errors(stored, others):
    others = stored(others)
    errors, impossible, interrupt = others["errors"], others["impossible game"], others["interrupt"]
    assert len(errors) == 8
    assert all(type(error) is getattr(mm, name) for name, error in errors.items())
    assert str(errors["NoStrategyError"]) == "no strategy always wins within 3 guesses"
    assert errors["NoStrategyError"].proven
    assert errors["ContradictionError"].suspects == impossible.suspects == (0, 1)
    assert isinstance(impossible, mm.OffStrategyError) and isinstance(impossible, mm.ContradictionError)
    assert isinstance(others["faulty tree"], mm.StrategyFileError)
    assert isinstance(interrupt, KeyboardInterrupt)
    assert interrupt.strategy.lower_bound < 206 <= replayed_total(interrupt.strategy)
    assert interrupt.best is interrupt.strategy and not interrupt.strategy.proven


@in_each_release
def test_pickled_functions_and_classes(stored, others):
    others = stored(others)
    partials = {name: partial.func for name, partial in others["partials"].items()}
    homes = [(mm, partials | others["classes"]), (reference, others["reference"])]
    for module, found in [*homes, (mm.flipbits, others["flipbits"])]:
        assert found == {name: getattr(module, name) for name in found} != {}
    assert others["partials"]["solve"]().total == mm.solve(SMALL, "entropy").total
    score, play, bulls_and_cows, from_words = others["methods"]
    assert (score("112", "123"), play("444")) == ((1, 1), mm.solve(SMALL).play("444"))
    assert (bulls_and_cows(3, leading_zero=False), len(from_words(["a", "b"]))) == (BULLS, 2)


@opens(others=THIRD / "others.pickle")
def test_every_kind_of_pickled_result(stored, others):
    others = stored(others)
    results = others["results"]
    assert {type(result) for result in results.values()} == {getattr(mm, name) for name in results}
    assert all(map(repr, results.values())) and len(results) == 12
    assert (results["Opener"].total, results["GradedMove"].left, results["Evaluation"].average) == (
        209,
        8,
        1.5,
    )
    assert SMALL.decode(SMALL.candidates(results["Puzzle"].clues)) == [results["Puzzle"].secret]
    assert others["training"] == {name: getattr(training, name) for name in others["training"]} != {}
    assert isinstance(stopped := others["static interrupt"], mm.SearchInterrupted)
    assert SMALL.separates(stopped.best.guesses) and SMALL.separates(results["StaticSet"].guesses)
    errors = [others[name] for name in ("file too large", "none found", "unsound", "no certificate")]
    kinds = [mm.FileTooLargeError, mm.NoneFoundError, mm.UnsoundError, mm.NoCertificateError]
    assert list(map(type, errors)) == kinds and errors[-1].strategy.total == 206
    assert isinstance(others["render mode"], TypeError)
    assert others["reordered"] == mm.Game.from_words(["bake", "leak"])


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.pickle")), ids=name_of)
def test_the_table_of_moves_outlasts_any_module(path):
    assert len(unpickle_after_moves(path)) == len(unpickle(path))


# The public surface, as lines of text. An addition makes new lines, and any other change loses an old one.


def function_facts(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = [p for p in parameters if p.default is p.empty and not p.kind.name.startswith("VAR")]
    yield f"{name} requires ({', '.join(p.name for p in required)})"
    for place, parameter in enumerate(parameters):
        kind = parameter.kind.description + f" {place}" * (parameter.kind < parameter.KEYWORD_ONLY)
        yield f"{name} takes {kind}: {parameter.replace(annotation=parameter.empty)}"


def class_facts(name, kind):
    if issubclass(kind, BaseException):
        yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-1])
    elif issubclass(kind, tuple):  # callers unpack it, so even a new field is a change
        yield f"{name} is a tuple of {', '.join(kind._fields)}"
    elif dataclasses.is_dataclass(kind):
        yield from (f"{name} has field {n}: {field.name}" for n, field in enumerate(dataclasses.fields(kind)))
    else:
        for member, value in inspect.getmembers(kind):
            if isinstance(value, property | functools.cached_property) and not member.startswith("_"):
                yield f"{name}.{member} is a property"
            elif not member.startswith("_") and callable(value):
                yield from function_facts(f"{name}.{member}", value)


def module_facts(module, prefix):
    for name in module.__all__:
        value, name = getattr(module, name), f"{prefix}.{name}"
        if inspect.ismodule(value):
            yield from module_facts(value, name)
        elif inspect.isclass(value):
            yield from class_facts(name, value)
        elif callable(value):
            yield from function_facts(name, value)


def command_facts(command, context):
    name, parameters = context.command_path, [p.to_info_dict() for p in command.get_params(context)]
    arguments = [p for p in parameters if p["param_type_name"] == "argument"]
    yield f"{name} requires {sum(p['required'] for p in parameters)}"
    for parameter in parameters:
        is_argument = parameter in arguments
        labels = [f"argument {arguments.index(parameter)}"] if is_argument else parameter["opts"]
        many = parameter["multiple"] or parameter["nargs"] != 1
        kind = "flag" if parameter.get("is_flag") else parameter["type"]["param_type"].lower()
        default = parameter["default"]
        kind += ", many" * many + f", default {default}" * (default is not None and default is not False)
        for label in [*labels, *parameter["secondary_opts"]]:
            yield f"{name} {label}: {kind}"
            yield from (f"{name} {label} may be {choice}" for choice in parameter["type"].get("choices", ()))
    for word in command.list_commands(context) if isinstance(command, click.Group) else ():
        inner = command.get_command(context, word)
        yield from command_facts(inner, click.Context(inner, context, word))


CHANGED = [  # CHANGELOG.md has those that a user can notice
    "mastermind assist --rule: choice, default minimax",
    "mm.evaluate takes positional or keyword 2: games=1000",
    "mm.solve takes positional or keyword 1: rule='minimax'",  # None now stands for it
]


def surface():
    yield from module_facts(mm, "mm")
    yield from function_facts("mm.Game", mm.Game)
    yield from function_facts("mm.Progress", mm.Progress)
    yield from class_facts("a result of rank_guesses", mm.RankedGuess)
    yield from class_facts("a result of openers", mm.Opener)
    yield from class_facts("a result of review", mm.ReviewedMove)
    yield from class_facts("a result of puzzles", mm.Puzzle)
    yield from class_facts("a result of grade", mm.GradedMove)
    yield from class_facts("a result of static", mm.StaticSet)
    context = click.Context(mastermind, None, "mastermind", **mastermind.context_settings)
    yield from command_facts(mastermind, context)


@pytest.mark.parametrize("path", [folder / "surface.txt" for folder in (FIRST, SECOND, THIRD)], ids=name_of)
def test_the_public_surface_only_grows(path):
    now = {*surface(), *CHANGED}
    assert [line for line in path.read_text("utf-8").splitlines() if line not in now] == []


def test_new_pickles_name_no_private_module():
    game = mm.Game.bulls_and_cows(2)
    strategy = mm.solve(game, history=[("01", (0, 1))])
    data = pickle.dumps([game, strategy, strategy.play("12"), mm.Progress(1, 2)])
    assert b"mastermind_fast." not in data
    assert pickle.loads(data)[1].next_guess([("01", (0, 1))]) == strategy.opener
