"""`--table`: a table as a spreadsheet saves it, and the commands on names and labels that are free text."""

import csv
import io
from pathlib import Path

import pytest
from own_games import ODD_NAMES, odd_game

import mastermind_fast as mm

CLEAN = (
    'guess,ant,"bee, wild",cat\nant,win,later,much later\n"bee, wild",earlier,win,later\ncat,1,earlier,win\n'
)


def saved(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def as_csv(game):
    secrets = game.decode(game.secrets)
    rows = ([name, *(game.score(name, one) for one in secrets)] for name in game.decode(range(len(game))))
    return saved([["", *secrets], *rows])


@pytest.fixture
def odd(run):
    """Run a command on the game of odd names."""
    Path("odd.csv").write_text(as_csv(odd_game()), "utf-8")
    return lambda *arguments, **typed: run(*arguments, "--table", "odd.csv", **typed)


ROWS = list(csv.reader(io.StringIO(CLEAN)))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        saved(ROWS, delimiter="\t").encode("utf-16"),
        saved(ROWS, delimiter=";").encode(),
        ("sep=;\r\n" + saved(ROWS, delimiter=";", quoting=csv.QUOTE_ALL)).encode(),
        saved([["My game, at last", "", ""], [], *([*row, "", ""] for row in ROWS), [""] * 6]).encode(),
        CLEAN.replace("\n", "\r").replace(",l", " , l").encode(),
        CLEAN.replace("guess", "").replace(",win", ",").replace(",1,", ',"=""1""",').encode(),
        ("# animals\n" + CLEAN + "# the end\n\x1a").encode(),
    ],
)
def test_a_table_as_it_is_saved(data, tmp_path):
    (tmp_path / "table.csv").write_bytes(data)
    assert mm.read.table(tmp_path / "table.csv") == mm.Game.from_table(
        [row[1:] for row in ROWS[1:]], ROWS[0][1:]
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "expected a header"),
        (b"PK\3\4\0\0\0\0", "is not text"),
        (b"g,a,b\na,win\nb,x,win", "line 2, .* the guess 'a' and the secret 'b' is missing"),
        (b"g,a,b\na,win,x,y\nb,x,win", "line 2, .* must have a cell for each secret"),
        (b"g,a,b\na,win,x\nb,,win", "line 3, .* the guess 'b' and the secret 'a', '', is empty"),
        (b"g,a,b\na,win,x\na,win,x", "line 3, .* 'a' has a row already"),
        (b"g,a,a\na,win,x", "line 1, .* 'a' is secret 1 and 2"),
        (b"g,a,b\na,win,x\nc,x,x", "secret 2, 'b', has no row"),
        (b"g,a,b\na,win,Up\nb,up,win", "'Up' and 'up' may mean the same"),
        (b"g,a,b\na,win,1\nb,1.0,win", "'1' and '1.0' may mean the same"),
        (b"g,a,b\na,win,#N/A\nb,x,win", "line 2, .* broken formula"),
        (b"g,a,b\na,win,\xe9\nb,x,win", "line 2, .* not UTF-8"),
        (b'g,a,b\na,win,"x\nb,x,win', "a quote"),
        (b"g,a,b\na,win,\x1b[2J\nb,x,win", r"'\\x1b\[2J', has a line break or another control"),
        (b"g," + b",".join(b"%d" % n for n in range(23_171)), "line 1, .* 536,870,912 cells at most"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_line(data, message, tmp_path):
    (tmp_path / "table.csv").write_bytes(data)
    with pytest.raises(mm.MastermindError, match=message):
        mm.read.table(tmp_path / "table.csv")


def test_turns_of_any_name_and_label():
    game = odd_game()
    for name in ODD_NAMES:
        assert mm.read.code(game, name.upper()) == name
        for label in game.feedbacks:
            assert mm.read.turn(game, f"{name}:{label}") == mm.read.turn(game, label, name) == (name, label)
            assert mm.read.turn(game, f"{name} -> {label}", "q") == (name, label)
    assert mm.read.turn_across(game, "New York: 1, 2 | too low") == ("New York", ["1, 2", "too low"])
    game = mm.Game.from_table(lambda guess, _: "b c" if guess == "a" else "c", ["a", "a b", "1,0"])
    assert mm.read.turn(game, "a: b c") == ("a", "b c") and mm.read.code(game, "1,0") == "1,0"
    with pytest.raises(mm.InvalidFeedbackError, match="could be 'a' or 'a b'"):
        mm.read.turn(game, "a b c")


def test_solving_saving_and_verifying(odd, run):
    best = mm.optimal(odd_game(), opening=["New York"])
    made = odd(
        "optimal", "--opening", "New York", "--save", "best.json", "--certificate", "a.proof", "--json"
    )
    assert (made.objects[-1]["opener"], made.objects[-1]["total"]) == ("New York", best.total)
    for ran in run("verify", "best.json"), odd("verify", "best.json"), odd("verify", "a.proof"):
        assert ran.code == 0 and f"total    {best.total}" in ran.out
    assert odd_game().separates(odd("static", "--json").objects[0]["guesses"])
    for arguments in ["-p", 3], ["--scoring", "black"], ["--save", "a.tree"], ["--hard"]:
        assert (ran := odd("solve", *arguments)).code == 2 and "table" in ran.err
    assert odd("solve", "--save", "odd.csv", "--format", "json").code == 2


def test_files_of_secrets_weights_and_games(odd):
    game, secrets = odd_game(), ODD_NAMES[1:]
    weights = {name: 2 + 3 * place for place, name in enumerate(secrets)}
    for rows in [], [["secret", "weight"]]:
        Path("weights.csv").write_text(saved([*rows, *weights.items()]), "utf-8")
        assert mm.read.weights(game, "weights.csv") == weights
    total = odd("solve", "--weights", "weights.csv", "--json").objects[0]["total"]
    assert total == mm.solve(game.with_weights(weights)).total
    for text in "\n".join(secrets), saved(zip(secrets)), saved([("secret", "x"), *weights.items()]):
        Path("secrets.csv").write_text(text, "utf-8")
        rows = list(csv.reader(io.StringIO(odd("batch", "secrets.csv").out)))
        assert [row[0] for row in rows[1:]] == [f"'{name}" if name[0] == "=" else name for name in secrets]
    history = [(name, game.score(name, "q")) for name in ODD_NAMES]
    for text in saved([("guess", "feedback"), *history]), "\n".join(map(": ".join, history)):
        Path("game.csv").write_text(text, "utf-8")
        assert mm.read.games(game, "game.csv")[0].history == history
        assert odd("review", "game.csv").code == 0


def test_a_label_or_a_name_comes_before_a_key(odd):
    game = odd_game()
    guess = next(name for name in ODD_NAMES if "u" in game.partition(name))
    left = odd("assist", "--opening", guess, "--json", typed="u\n").objects[1]["left"]
    assert left == game.partition(guess)["u"]
    played = odd("play", "--seed", 1, typed="\n".join(ODD_NAMES[::-1]))
    assert "You found the code" in played.out and "Symbols" not in played.out
