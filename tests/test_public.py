"""What every public name has: documentation that runs, and a pickle that names only the package."""

import dataclasses
import doctest
import inspect
import pickle
import re
import typing

import numpy as np
import pandas as pd
import pytest

import mastermind_fast as mm
from mastermind_fast.exports import short_repr

MODULES = [module for name in mm.__all__ if inspect.ismodule(module := getattr(mm, name))]
EXPORTS = {name: value for name in mm.__all__ if (value := getattr(mm, name)) not in MODULES}
NAMES = EXPORTS | {
    f"{module.__name__.partition('.')[2]}.{name}": getattr(module, name)
    for module in MODULES
    for name in module.__all__
}
MEMBERS = {
    f"{name}.{member}": getattr(kind, member)
    for name, kind in NAMES.items()
    if inspect.isclass(kind)
    for base in kind.__mro__
    if base in NAMES.values()
    for member, value in vars(base).items()
    if not member.startswith("_") and hasattr(value, "__get__") and member not in getattr(kind, "_fields", ())
}


def each(things):
    return pytest.mark.parametrize("name", list(things))


def unexplained(function):
    """The arguments that neither head a line under `Args:` nor stand in backticks."""
    text = inspect.getdoc(function) or ""
    heads = re.findall(r"(?m)^    ([\w, *]+): ", text)
    named = set(re.findall(r"\w+", " ".join([*heads, *re.findall("`(.*?)`", text)])))
    return set(inspect.signature(function).parameters) - named - {"self"}


@each(NAMES | MEMBERS)
def test_it_has_a_docstring_whose_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc((NAMES | MEMBERS)[name])
    assert text and not text.startswith(f"{name}("), "a dataclass's signature is no docstring"
    examples = doctest.DocTestParser().get_doctest(text, {"mm": mm}, name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed


CALLS = {name: value for name, value in NAMES.items() if inspect.isfunction(value)} | {"Game": mm.Game}
CALLS |= {n: value for n, value in MEMBERS.items() if re.match(r"(Game|Strategy)\.", n) and callable(value)}


@each(CALLS)
def test_it_explains_each_argument_and_has_an_example(name):
    assert not unexplained(CALLS[name])
    assert ">>>" in CALLS[name].__doc__


@each(EXPORTS)
def test_it_pickles_under_the_package(name):
    data = pickle.dumps(EXPORTS[name])
    assert (EXPORTS[name].__module__, EXPORTS[name].__qualname__) == ("mastermind_fast", name)
    assert b"mastermind_fast." not in data and pickle.loads(data) is EXPORTS[name]


@each(["Turn", *(name for name, value in EXPORTS.items() if dataclasses.is_dataclass(value))])
def test_the_types_of_its_fields_can_be_looked_up(name):
    """Postponed annotations would be sought in the package, and not where the class is written."""
    assert typing.get_type_hints(EXPORTS[name])


def test_results_print_rounded():
    result = dataclasses.make_dataclass("Result", ["value", ("hidden", int, dataclasses.field(repr=False))])
    shown = [short_repr(result(value, 0)) for value in (204.53549, 1 / 1296, 2e-16, float("nan"), "12", None)]
    assert shown == [f"Result(value={text})" for text in ("204.535", "0.000772", "0.0", "nan", "'12'", None)]


@pytest.mark.parametrize("kind", [list, tuple, set, iter, np.array, pd.Series])
def test_secrets_may_be_texts(kind):
    game, texts = mm.Game(3, 4), ["112", "234", "444"]
    assert game.with_secrets(kind(texts)) == game.with_secrets(game.encode(texts))
    assert mm.solve(game, secrets=kind(texts)).guess_counts(kind(texts)).sum() == 5


def test_codes_may_be_texts():
    game = mm.Game()
    assert game.to_pegs([["1122"], ["1 2 3 4"]]).tolist() == [[[0, 0, 1, 1]], [[0, 1, 2, 3]]]
    assert game.filter(["3456", "1122"], "1122", 0).tolist() == [game.encode("3456")]
    assert game.count_candidates([["1122"], [-1]], [[0], [-1]]).tolist() == [256, 1296]


@pytest.mark.parametrize("codes", [["1122", 1122], ["1122", None], ["1122", -1], ["1127"], "7", [b"1122"]])
def test_no_number_is_taken_for_a_text(codes):
    with pytest.raises(mm.InvalidCodeError):
        mm.Game().with_secrets(codes)


RESULTS = {
    "Notation": lambda game: game.notation,
    "Strategy": lambda game: mm.solve(game, history=[("11", (1, 0))]),
    "RankedGuess": lambda game: mm.rank_guesses(game)[0],
    "Opener": lambda game: mm.openers(game)[0],
    "ReviewedMove": lambda game: mm.review(game, [("11", (1, 0))], effort="bits")[0],
    "GradedMove": lambda game: mm.grade(game, ["12"], [["11"]])[0][0],
    "Evaluation": mm.evaluate,
    "Comparison": lambda game: mm.compare(game, {"a": "first", "b": None}),
    "Puzzle": lambda game: mm.puzzles(game, seed=1)[0],
    "Assistant": mm.Assistant,
    "Host": mm.Host,
}


@each(RESULTS)
def test_a_result_prints_well_and_pickles_with_no_private_name(name):
    result = RESULTS[name](mm.Game(2, 3))
    data = pickle.dumps(result)
    assert type(result) is EXPORTS[name] and b"mastermind_fast." not in data
    assert repr(pickle.loads(data)) == repr(result)
    assert not re.search(r"\.\d{5}| at 0x", re.sub(r"seconds=0\.0+", "", repr(result)))  # by the clock
