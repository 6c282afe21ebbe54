import json
import pickle
import random
import shutil
import subprocess
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, RULES, codes_of, family, games, problems, replayed, same_tree

import mastermind_fast as mm
from mastermind_fast.formats.trees import files, json_tree, knuth
from mastermind_fast.game import spec_of
from mastermind_fast.strategy import tree_of

DATA = ROOT / "tests" / "data"
JSON, NOTATION = (DATA / "version-1.json").read_text(), (DATA / "version-1.txt").read_text()
LINES = """\
cob BBB1 hat BGG2 rat GGG3
             GGG2
    BBG1 tab GGG2
    BBY1 bat GGG2
"""
GAMES = "cob,bat\ncob,hat\ncob,hat,rat\ncob,tab\n"
TWO_BY_THREE = "9(12: 1, 2, 1; 0, 4(11x); 1)"


def parse(text):
    return mm.Strategy(files.parse(text))


@pytest.mark.parametrize("name", ["tree.json", "tree.txt", "tree.tree", "tree.games"])
@given(data=st.data(), rule=st.sampled_from(RULES))
def test_what_is_saved_loads(data, rule, name, tmp_path):
    game = data.draw(family(scorings=("black-white",)) if name == "tree.txt" else family())
    ours, _ = data.draw(problems(game))
    strategy = mm.solve(game, rule, **ours)
    strategy.save(tmp_path / name)
    stated = "format" in (tmp_path / name).read_text("utf-8")  # a whole Wordle tree has no list of words
    for loaded in mm.load(tmp_path / name, None if stated else game), pickle.loads(pickle.dumps(strategy)):
        assert same_tree(loaded, strategy)
        assert (loaded.game, loaded.next_guess(ours["history"])) == (game, strategy.opener)


@given(game=st.one_of(games(30), family(30)))
def test_version_2_is_only_for_what_version_1_cannot_say(game, tmp_path):
    mm.solve(game, "first").save(tmp_path / "tree.json")
    plain = game.scoring == "black-white" and len(game.secrets) == len(game)
    assert json.loads((tmp_path / "tree.json").read_bytes())["version"] == (1 if plain else 2)


def test_version_2_opens_for_good():
    strategy = mm.load(DATA / "version-2.json")
    assert strategy.game == mm.Game.from_words(
        ["bat", "cat", "hat", "tab"], guesses=["cob"], scoring="wordle"
    )
    assert [turn[:2] for turn in strategy.play("hat")] == [("cob", "---"), ("hat", "GGG")]


def test_a_claim_of_hard_mode_is_checked(run, tmp_path):
    game = mm.Game(3, 5, scoring="by-place")
    for name, options in [("hard", {"hard": True}), ("easy", {"opening": ["112", "345"]})]:
        mm.solve(game, **options).save(f"{name}.json")
        assert json.loads((tmp_path / f"{name}.json").read_bytes())["hard"] is (name == "hard")
    assert "in hard mode" in " ".join(run("verify", "--hard", "hard.json").out.split())
    assert run("verify", "easy.json").code == 0
    (tmp_path / "false.json").write_text(
        (tmp_path / "easy.json").read_text().replace('"hard": false', '"hard": true')
    )
    for refused in run("verify", "--hard", "easy.json", "--save", "new.json"), run("verify", "false.json"):
        assert refused.code == 1
        assert "after 112:--Y, hard mode forbids the guess 345" in " ".join(refused.err.split())
    assert not (tmp_path / "new.json").exists()
    assert "needs the scoring by-place" in run("verify", "--hard", DATA / "version-1.json").err


@pytest.mark.parametrize("format", ["json", "knuth", "lines"])
@pytest.mark.parametrize("symbols", ["x\"'\\", ["red", "x", "box"], "AB0", "é漢😀"])
def test_awkward_symbols_survive(symbols, format, tmp_path):
    strategy = mm.optimal(mm.Game(3, symbols=symbols))
    strategy.save(tmp_path / "tree", format)
    loaded = mm.load(tmp_path / "tree")
    assert (loaded.game, loaded.total, loaded.proven, loaded.lower_bound) == (
        strategy.game,
        strategy.total,
        False,
        None,
    )


@pytest.mark.parametrize("name", ["version-1.json", "version-1.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_for_good(name, encoding, tmp_path):
    (tmp_path / name).write_text((DATA / name).read_text(), encoding, newline="\r\n")
    strategy = mm.load(tmp_path / name)
    assert strategy.game == mm.Game(3, symbols="RGB")
    assert sum(map(len, replayed(strategy, codes_of(strategy.game)))) == 74


def test_the_json_can_be_played_with_no_library(knuth, tmp_path):
    knuth.save(tmp_path / "tree.json")
    node, guesses = json.loads((tmp_path / "tree.json").read_text())["tree"], []
    while (guess := node["guess"]) != "3632":
        guesses.append(guess)
        node = node["next"]["{},{}".format(*knuth.game.score(guess, "3632"))]
    assert guesses == ["1122", "1344", "3526", "1462"]


@pytest.mark.parametrize(
    "text", [LINES, LINES.upper(), LINES.replace("    ", "\t"), f"# ours\n\n{LINES.rstrip()}  # the end"]
)
def test_bare_lines_are_wordle_with_their_own_words(text, tmp_path):
    strategy = parse(text)
    assert (strategy.game.scoring, len(strategy.game), strategy.distribution) == ("by-place", 5, (0, 3, 1))
    strategy.save(tmp_path / "new.tree")
    assert (tmp_path / "new.tree").read_text().lower() == LINES.lower()


@pytest.mark.parametrize("text", [GAMES, GAMES.upper(), GAMES.replace(",", ", ").replace("\n", ",,\n\n")])
def test_a_game_a_line(text, tmp_path):
    strategy = parse(text)
    assert same_tree(strategy, parse(LINES))
    strategy.save(tmp_path / "new.txt", "leaderboard")
    assert (tmp_path / "new.txt").read_text() == GAMES


def test_a_game_a_line_may_start_with_the_opener_alone():
    assert parse("bat\nbat,cat\n").distribution == (1, 1)


@pytest.mark.parametrize("text", [LINES, GAMES])
def test_verify_says_where_the_secrets_came_from(run, text, tmp_path):
    assert "taken from the file itself" in run("verify", "-", typed=text).out
    assert run("verify", "-", "--json", typed=text).objects[0]["secrets_from_file"]
    (tmp_path / "words").write_text("bat\nhat\nrat\ntab")
    (tmp_path / "more").write_text("cob")
    board = "--words", "words", "--guesses", "more", "--scoring", "wordle"
    assert "secrets_from_file" not in run("verify", "-", *board, "--json", typed=text).objects[0]
    assert run("verify", "-", *board, typed="".join(text.splitlines(True)[:-1])).code == 1


def test_lines_that_state_their_game_cannot_be_cut_short(tmp_path):
    mm.solve(mm.Game(2, 3, scoring="by-place")).save(tmp_path / "a.tree")
    lines = (tmp_path / "a.tree").read_text().replace("# ", " #\N{NO-BREAK SPACE}").splitlines(True)
    assert parse("".join(lines)).game == mm.Game(2, 3, scoring="by-place")
    for kept in range(1, len(lines)):
        with pytest.raises(mm.StrategyFileError):
            parse("".join(lines[:kept]))


def test_lines_must_find_every_secret_of_the_game_given(tmp_path):
    (tmp_path / "a.tree").write_text(LINES)
    game = mm.Game.from_words(["bat", "hat", "rat", "tab", "cat"], guesses=["cob"], scoring="wordle")
    with pytest.raises(mm.StrategyFileError, match=r"no branch.*leaves cat"):
        mm.load(tmp_path / "a.tree", game)


def test_knuths_short_forms():
    assert parse(TWO_BY_THREE).distribution == (1, 4, 3, 1)
    assert parse("9 (12: 1, 2, 1; 4A; 1)\nA = (11*)").distribution == (1, 4, 3, 1)


@pytest.mark.parametrize(
    "game", [mm.Game(), mm.Game.bulls_and_cows(), mm.Game.bulls_and_cows(3, leading_zero=False)]
)
def test_the_board_of_bare_notation_is_inferred(game):
    strategy = mm.solve(game)
    loaded = parse("".join(knuth.write(tree_of(strategy))).partition("#")[0])
    assert (loaded.game, spec_of(loaded.game).scoring.bulls, loaded.total) == (
        game,
        spec_of(game).scoring.bulls,
        strategy.total,
    )


def edited(change):
    data = json.loads(JSON)
    change(data)
    return json.dumps(data)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("hello", "neither"),
        ("[1, 2]", "not a strategy"),
        ("// ours\ndigraph {}", "only a picture"),
        ("<!DOCTYPE html>\n<html>", "only for a browser"),
        ("// ours\n" + JSON, "malformed"),
        (JSON[:-40], "cut off"),
        (NOTATION[:60], "cut off"),
        ("[" * 100_000, "deep"),
        ("9" + "(11: 0, 0, 0; 9" * 300, "deep"),
        (JSON.replace('"version": 1', '"version": 5'), "version 5: upgrade"),
        (NOTATION.replace('"version": 1', '"version": 5'), "version 5: upgrade"),
        (edited(lambda data: data["game"].update(pegs=10, symbols=list("0123456789RGB"))), "listing stops"),
        (edited(lambda data: data.pop("tree")), '"tree" is missing'),
        (edited(lambda data: data["tree"]["next"].pop("1,1")), "at the first guess.*no branch.*1b1w"),
        (edited(lambda data: data["tree"]["next"]["1,1"].pop("next")), "after RRG:1b1w, .*no branch"),
        (edited(lambda data: data["tree"]["next"]["1,1"].update(guess="RRX")), "after RRG:1b1w, .*'X'"),
        (edited(lambda data: data["tree"]["next"].update({"0,3": {"guess": "RRR"}})), "RRG:0b3w.*no secret"),
        (edited(lambda data: data["tree"]["next"].update({"3,0": {"guess": "RRG"}})), "other than the win"),
        (TWO_BY_THREE.replace("x", ""), "after 12:1b0w, the guess 11 does not separate"),
        (TWO_BY_THREE.replace("1, 2, 1", "2, 1, 1"), "after 12:0b1w, the file counts 1 code, not 2"),
        (TWO_BY_THREE.replace("; 1)", "; 0)"), "add up to 8"),
        (TWO_BY_THREE + " 5", "unexpected"),
        (TWO_BY_THREE + "\nA = (11)", "nothing leads to"),
        ("9A\nA = (12: 9A, 0, 0; 0; 0)", "used twice"),
        ("7(12)", "cannot tell its board"),
        (LINES[:-3], "line 4: .*cut off"),
        (LINES.replace(" bat GGG2", " bat BGG2"), "line 4: it ends before the win"),
        (LINES.replace("BBG1", "BGG1"), "no branch.*leaves tab"),
        (LINES.replace("rat GGG3", "rat GGG4"), "line 1: 'GGG4' does not follow"),
        (LINES.replace("    BBG1", "tab BBG1"), "line 3: it guesses 'tab' where"),
        (LINES + "GGG1 bat GGG2", "line 5: the game goes on after the win"),
        (LINES.replace("BBY1", "BY1"), "line 4: .*2 marks"),
        (GAMES + "cob,cob,cob", "line 5: the game goes on after the win"),
        (GAMES.replace("cob,hat,rat", "cob,rat"), "line 3 guesses 'rat' where"),
        (GAMES[:-2], "line 4: expected a guess like 'cob', not 'ta'"),
        ("11,12\n11\n", "cannot tell its game"),
        ("// ours\nconst tree = {salet: {}};", "is a program"),
        ('{"salet": {"BBBBB": {}}}', "another program's JSON"),
        ("11 1b0w:1 12 2b0w:2", "cannot tell its game"),
    ],
    ids=lambda text: text[-20:],
)
def test_bad_files(text, message, tmp_path):
    (tmp_path / "tree").write_text(text)
    with pytest.raises(mm.StrategyFileError, match=message):
        mm.load(tmp_path / "tree")


@pytest.mark.parametrize(
    "text",
    [JSON, NOTATION, LINES, GAMES, (DATA / "version-2.json").read_text()],
    ids=["json", "knuth", "lines", "games", "json-2"],
)
def test_a_damaged_file_is_refused_or_still_right(text):
    rng, opened = random.Random(0), []
    for _ in range(200):
        start = rng.randrange(len(text))
        patch = rng.choice([*'RGB0129,;:(){}[]"x \n', "", "null", "-1", "1e99", "[[]]", "true"])
        if (damaged := text[:start] + patch + text[start + rng.choice([0, 1, 1, 4, 30]) :]) != text:
            with suppress(mm.MastermindError):
                opened.append(parse(damaged))
    assert 0 < len(opened) < 100
    for strategy in [parse(text), *opened]:
        secrets = [codes_of(strategy.game)[number] for number in tree_of(strategy).secrets]
        assert sum(map(len, replayed(strategy, secrets))) == strategy.total


def test_other_refusals(knuth, tmp_path, monkeypatch):
    for call, message in [
        (lambda: mm.load(tmp_path / "absent"), "No such file"),
        (lambda: mm.load(tmp_path), "cannot read"),
        (lambda: mm.load(DATA / "version-1.json", mm.Game()), "not for Game"),
        (lambda: knuth.save(tmp_path / "tree.xml"), "cannot tell a format"),
        (lambda: knuth.save(tmp_path / "tree", "xml"), "no format"),
        (lambda: knuth.save(tmp_path / "absent" / "tree.json"), "folder"),
        (lambda: mm.solve(mm.Game(2, symbols="()")).save(tmp_path / "tree.txt"), "cannot hold"),
        (lambda: mm.solve(mm.Game(2, symbols="#1")).save(tmp_path / "tree.tree"), "cannot hold the symbol"),
        (
            lambda: mm.solve(mm.Game(2, scoring="black")).save(tmp_path / "tree.txt"),
            "cannot hold the scoring",
        ),
        (lambda: mm.solve(mm.Game(2, symbols=",1")).save(tmp_path / "tree.games"), "cannot hold the symbol"),
        (lambda: knuth.save(tmp_path / "tree.json", depth=2), "only a DOT picture"),
    ]:
        with pytest.raises(mm.StrategyFileError, match=message):
            call()
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    for call in (lambda: mm.load(DATA / "version-1.json"), lambda: knuth.save(tmp_path / "tree.json")):
        with pytest.raises(mm.TooLargeError):
            call()
    assert list(tmp_path.iterdir()) == []


def test_a_failed_save_keeps_the_old_file(knuth, tmp_path, monkeypatch):
    def fail(strategy):
        yield next(json_tree.write(strategy))
        raise OSError(28, "No space left on device")

    monkeypatch.setitem(files._WRITERS, "json", fail)
    (tmp_path / "tree.json").write_text("old")
    with pytest.raises(mm.StrategyFileError, match="No space"):
        knuth.save(tmp_path / "tree.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_the_symbols_as_text(tmp_path):
    game = mm.Game(2, symbols=['"', "\\N", "&lt;", "<"])
    mm.solve(game).save(tmp_path / "tree.gv")
    svg = subprocess.run(["dot", "-Tsvg", tmp_path / "tree.gv"], capture_output=True, check=True).stdout
    assert set(game.decode(range(16))) <= {element.text for element in ElementTree.fromstring(svg).iter()}


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_cut_picture_is_no_ribbon(depth, knuth, tmp_path):
    knuth.save(tmp_path / "top.dot", depth=depth)
    plain = subprocess.run(["dot", "-Tplain", tmp_path / "top.dot"], capture_output=True, check=True).stdout
    width, height = map(float, plain.split()[2:4])
    assert 1 / 3 < height / width < 3
    level, boxes = [knuth], 0
    for _ in range(depth):
        level, boxes = [branch for node in level for branch in node.branches.values()], boxes + len(level)
    assert plain.count(b"\nnode ") == boxes


@pytest.mark.parametrize("opener", ["01", "12"])
def test_boards_of_one_size_are_told_apart(opener, tmp_path):
    """Two digits make 90 codes without repeats, and 90 without a leading zero."""
    strategy = mm.solve(mm.Game.bulls_and_cows(2), opening=[opener])
    strategy.save(tmp_path / "tree.txt")
    loaded = parse((tmp_path / "tree.txt").read_text().partition("#")[0])
    assert (loaded.game, loaded.total) == (strategy.game, strategy.total)
