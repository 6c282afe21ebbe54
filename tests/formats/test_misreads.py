"""Files and answers that are easy to misread give the right value, or a message that names the cause."""

import json
import logging
from pathlib import Path

import numpy as np
import pytest

import mastermind_fast as mm
from mastermind_fast.formats import inputs
from mastermind_fast.model.scorings import SCORINGS

WORDLE = "--words", "answers", "--guesses", "allowed", "--scoring", "wordle"
BITS = "--effort", "bits", "--json"


@pytest.fixture
def words_of(run):
    """The words that a file gives a game, and what is said about it."""

    def read(content, *options):
        Path("list").write_text(content, "utf-8")
        ran = run("solve", "--words", "list", "--rule", "first", "--save", "-", "--format", "json", *options)
        return (json.loads(ran.out)["game"]["words"] if ran.code == 0 else None), ran.err

    return read


@pytest.fixture
def wordle(run):
    Path("answers").write_text("piano\ncigar\nbirth\n")
    Path("allowed").write_text("slate\ncrony\nguano\nllano\n")


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("bake,10\ncake,9\nword,5\nlake,4\n", [], "bake cake lake word"),
        ("1;code;9%\n2;lake;4%\n", [], "code lake"),
        ("'cigar',\n'rebut',\n", [], "cigar rebut"),
        ("['cigar',\n ‘rebut’,\n 'sissy']\n", ["-p", 5], "cigar rebut sissy"),
        ("absolute zero\ncigar\na lot\n", ["-p", 5], "cigar"),
        ("cigar\u200e\n\u202brebut\u202c\n", ["-p", 5], "cigar rebut"),
        ("word,frequency\ncigar,120000\nrebut,3456\nTotal,123456\n", [], "cigar rebut"),
        ("word,frequency\ncigar,7\nrebut,3\ntotal,2\n", [], "cigar rebut total"),
        ("cigar 7\ntotal 7\nrebut 3\n", [], "cigar rebut total"),
        ("w,in_list,freq\ncigar,yes,3\n", ["--column", "word=W"], "cigar"),
        ("word,lemma\ncigars,cigar\n", ["--column", "word=lemma"], "cigar"),
        ("lemma\ncigar\n", ["--column", "word=lemma"], "cigar"),
        ('word,note\ncigar,"a roll,\nwell, of leaves"\nrebut,b\n', [], "cigar rebut"),
        ("noon\nbake\n", ["--no-repeats"], "bake"),
        pytest.param(
            json.dumps({"cigar": 1, "rebut": 0.5} | {f"w{n:020}": n for n in range(13_000)}),
            ["-p", 5],
            "cigar rebut",
            id="object",
        ),
    ],
)
def test_words(words_of, content, options, words):
    assert words_of(content, *options)[0] == words.split()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            'word,note\ncigar,"a 6 inch roll\nrebut,b\nsissy,"c\n',
            [],
            "line 2, 'cigar,\"a 6 inch roll': a quote",
        ),
        (
            'word,note\ncigar,"a 6 inch roll\nrebut,b\nsissy,6"\n',
            [],
            "line 2, 'cigar,\"a 6 inch roll': a quote",
        ),
        ("bake,noun\ncake,noun\nword,noun\nlake,noun\n", [], "line 1, 'bake,noun': expected one word"),
        ("w,in_list,freq\ncigar,yes,3\n", ["-p", 5], "--column word=NAME"),
        ("word,freq\ncigar,3\n", ["--column", "word=w"], "no file has a header with 'w'"),
        ("cigar\n", ["--column", "wrod=w"], "like word=NAME"),
        ('// all\nconst words = [\n"cigar",\n];\n', ["-p", 5], "is a program"),
        pytest.param(f"var La={json.dumps(['cigar'] * 15_000)}", [], "is a program", id="minified"),
        ('{\n"answers": [\n"cigar"\n]\n}', ["-p", 5], "another program's JSON"),
        ('[{"word": "cigar"}]', [], "another program's JSON"),
        ("noon\n", ["--no-repeats"], "no words without repeats"),
    ],
)
def test_refused_words(words_of, content, options, message):
    words, said = words_of(content, *options)
    assert words is None
    assert message in said


@pytest.mark.parametrize(
    ("content", "length", "notice"),
    [
        ("4\ncat/S\ncrane/DSMG\n", 5, "symbols '/' count as letters: see line 2, 'cat/S'"),
        ("cigar\n*****\nados%\nbbb's\n", 5, 'symbols "% \' *" count as letters: see line 2'),
        ("48-32=16\n12x4=048\n", 8, ""),
        ("किताब\ncaé\n", 3, ""),
        ("cigar rebut\nsissy\n", 5, "several words are left out"),
        ("word,count\ncigar,2\ntotal,2\n", 5, "line 3, is the sum"),
        ("which 900\nthere 12\n", 5, "give it as --weights"),
        ("rank,word\n1,which\n", 5, ""),
    ],
)
def test_notices_about_words(words_of, content, length, notice):
    words, said = words_of(content, "-p", length)
    assert words
    assert notice in said if notice else "'list'" not in said


@pytest.mark.parametrize(
    "content",
    ["\nwhich 0,5\n", "\n1. which 0,5\n", "\n0,5\twhich\n", 'Freq;word\n"0,5";which\n', '{\n"which": 0.5}'],
)
def test_a_number_stays_with_its_word_and_line(content, tmp_path):
    (tmp_path / "list").write_text(content)
    [(line, _, word, weight)] = inputs.read_entries(tmp_path / "list", inputs.Columns())
    assert (line, word, weight.replace(",", ".")) == (2, "which", "0.5")


def test_a_long_list_is_refused_before_its_words_are_looked_at(words_of, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_WORDS", 2)
    assert "2 words at most" in words_of("bake\nlake\ncake\n")[1]
    assert "2 words at most" in words_of("bake\n" + "pie\n" * 200)[1]
    assert words_of("bake\ncake\n" + "pie\n" * 200, "-p", 4)[0] == ["bake", "cake"]


@pytest.mark.parametrize("command", [["solve"], ["optimal"], ["batch", "mine"]])
def test_known_secrets_and_dropped_weights_are_told(run, command):
    Path("mine").write_text("c,weight\n11,3\n12,1\n")
    ran = run(*command, "-p", 2, "--secrets", "mine", "--column", "secret=c", "--json")
    assert ran.code == 0
    assert "The solver knows the 2 secrets" in ran.err
    assert ran.err.count("give it as --weights") == 1


@pytest.mark.parametrize(
    ("log", "options", "games"),
    [
        ("game,guess,feedback\n#1,1122,1b0w\n#2,1122,0b0w\n# 3,1122,0b0w\n", [], ["#1", "#2"]),
        ("player,game,guess,feedback\n#ann,a,1122,1b0w\nbob,b,1122,0b0w\n", [], ["a", "b"]),
        ("game_id,guess,feedback\na,1122,1b0w\nb,1122,0b0w\n", [], ["a", "b"]),
        ("Game ID,Guess #,Guess,feedback\na,1,1122,1b0w\nb,1,1122,0b0w\n", [], ["a", "b"]),
        ("match,try,result\na,1122,1b0w\n", ["game=match", "guess=try", "feedback=result"], ["a"]),
    ],
)
def test_games_of_a_log(run, log, options, games):
    ran = run("review", "-", *BITS, *(f"--column={option}" for option in options), typed=log)
    assert [move["game"] for move in ran.objects] == games


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("guess,feedback\n1122,0,1\n", "line 2, '1122,0,1': too many cells"),
        ("guess,feedback,\n1122,0,1\n", "line 2, '1122,0,1': too many cells"),
        ("note,guess,black,white\n1122,0,1\n", "too few cells"),
        ("try,result\n1122,0b1w\n", "--column guess=NAME"),
        ('{"1122": 10}', "another program's JSON"),
        pytest.param("game,guess,feedback\n" + "a,1122,0\n" * 1001 + "\0", "line 1002", id="endless"),
    ],
)
def test_refused_logs(run, log, message):
    ran = run("review", "-", *BITS, typed=log)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


@pytest.mark.parametrize("log", ["stune --G--", "guess,feedback\nstune,--G--", "stune,BBGBB", "jazzy -Y---"])
def test_a_guess_that_is_not_listed(run, wordle, log):
    assert "is not listed, and is taken as typed" in run("review", "-", *WORDLE, typed=log).err


def test_an_answer_that_is_only_allowed(run, wordle):
    turns, told = (
        ["crony:--YG-", "piano:--GGG", "slate:--G--"],
        "listed answer fits, but the allowed word guano does",
    )
    once = run("assist", *WORDLE, *turns, "--json")
    assert (once.code, once.objects[0]["guess"], once.objects[0]["unlisted"]) == (0, "guano", True)
    assert told in once.err
    talk = " ".join(run("assist", *WORDLE, typed="\n".join([*turns[1:], "u", "guano GGGGG"])).out.split())
    assert talk.count("the allowed words guano, llano do") == 2
    assert told in talk
    assert "Solved: the code is guano" in talk
    graded = run("review", "-", *WORDLE, *BITS, typed="slate --G--\nguano GGGGG")
    assert graded.code == 1
    assert told in graded.err
    assert "no code fits" in run("assist", *WORDLE, "slate:GGGG-").err


@pytest.mark.parametrize(
    "value",
    [
        "⬛🟪🟩",
        "bpg",
        "🟫🟨🟩",
        "[0, 1, 2]",
        '["grey", "Yellow", "green"]',
        [0, 1, 2],
        ("gray", "yellow", "green"),
        np.arange(3),
    ],
)
def test_marks(value):
    scoring = SCORINGS["by-place"](3)
    assert scoring.short(scoring.read(value)) == "-YG"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("B....", "two marks for grey"),
        ("X-X-G", "two marks for grey"),
        ("🟨🟦⬛⬛⬛", "two marks for yellow"),
        ("green YY-G", "cannot read"),
    ],
)
def test_refused_marks(text, message):
    with pytest.raises(mm.InvalidFeedbackError, match=message):
        SCORINGS["by-place"](5).read(text)


@pytest.mark.parametrize("name", SCORINGS)
@pytest.mark.parametrize("pegs", [1, 3, 6])
def test_every_clue_reads_back(name, pegs):
    scoring = SCORINGS[name](pegs)
    for noun in ("peg", "digit", "letter"):
        clues = [scoring.clue(id_, noun) for id_ in range(scoring.win)]
        assert [scoring.read_told(f"{clue.capitalize()}.") for clue in clues] == list(range(scoring.win))


@pytest.mark.parametrize("name", SCORINGS)
def test_a_puzzle_can_be_pasted(run, name):
    """Named colours make the clues wrap."""
    board = "-p", 3, "--symbols", "magenta,turquoise,red", "--scoring", name
    [made] = run("puzzle", *board, "--seed", 2, "--json").objects
    printed = run("puzzle", *board, "--seed", 2).out.split("\n\n")[1]
    moves = run("review", "-", *board, *BITS, typed=printed).objects
    assert [[move["guess"], move["feedback"]] for move in moves] == made["clues"]
    turns = [f"{guess} {words}" for (guess, _), words in zip(made["clues"], made["words"], strict=True)]
    assert run("assist", *board, *turns, "--json").objects[0]["candidates"] == [made["secret"]]
    typed = f"{made['clues'][0][0]}\n{made['words'][0]}\n" + "\n".join(turns[1:])
    assert run("assist", *board, "--json", typed=typed).objects[-1]["candidates"] == [made["secret"]]


HEBREW = ["לבנים", "מוגדר"]


def test_a_final_form_is_its_letter():
    game = mm.Game.from_words(HEBREW, scoring="wordle")
    assert game.score(*HEBREW) == "----Y"
    assert game.decode(game.encode([HEBREW[0].replace("ם", "מ"), HEBREW[1] + "\u200f"])) == HEBREW


@pytest.mark.parametrize(("scoring", "answer", "code"), [("black", "0", 0), ("by-place", "-----", 1)])
def test_a_tree_that_scored_final_forms_apart(run, scoring, answer, code):
    game = {"pegs": 5, "symbols": sorted(set("".join(HEBREW))), "words": HEBREW, "scoring": scoring}
    tree = {"guess": HEBREW[0], "next": {answer: {"guess": HEBREW[1]}}}
    file = {"format": "mastermind-fast-strategy", "version": 2, "history": [], "hard": False}
    ran = run("verify", "-", typed=json.dumps(file | {"game": game, "tree": tree}))
    assert (ran.code, "Hebrew final forms" in ran.err) == (code, bool(code))


def test_a_pickle_that_scored_final_forms_apart(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("mastermind_fast"), "handlers", [caplog.handler])
    state = mm.Game.from_words(HEBREW, scoring="wordle").__getstate__()
    state["definition"]["symbols"] = tuple(sorted(set("".join(HEBREW))))
    game = object.__new__(mm.Game)
    game.__setstate__(state)
    assert game.decode([0, 1]) == HEBREW
    assert "make it again" in caplog.text
