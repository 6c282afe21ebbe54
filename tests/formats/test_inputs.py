import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import games

import mastermind_fast as mm
from mastermind_fast.formats import inputs, logs
from mastermind_fast.formats.inputs import Told
from mastermind_fast.formats.records import Columns
from mastermind_fast.game import spec_of
from mastermind_fast.model.history import Row, describe, parse_history
from mastermind_fast.model.scorings.black_white import BlackWhite

CLASSIC = mm.Game()
BULLS = mm.Game.bulls_and_cows()
NAMES = mm.Game(symbols=["red", "green", "blue"])


def read_log(path, spec):
    [game] = logs.read_games(path, spec, Columns())
    return list(parse_history(spec, game.history))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "file"

    return save


def secrets_in(path, game=CLASSIC):
    return game.decode(
        np.concatenate([np.empty(0, int), *inputs.read_secrets(path, spec_of(game), Columns())])
    )


@pytest.mark.parametrize(
    ("game", "clean", "spellings"),
    [
        (CLASSIC, "1122", ["1 1 2 2", "1,1,2,2", "1-1-2-2", " 1122 ", "１１２２", "1, 1, 2, 2"]),
        (mm.Game(symbols="RGBY"), "RGBY", ["rgby", "r g b y"]),
        (mm.Game(symbols="aAbB"), "aAAb", ["a A A b"]),
        (NAMES, "red green blue blue", ["Red, Green, Blue, Blue", "red-green-blue-blue"]),
        (mm.Game(2, symbols="+-,"), "-,", ["- ,"]),
    ],
)
def test_code_spellings(game, clean, spellings):
    assert game.decode(game.encode(spellings)) == [clean] * len(spellings)


@pytest.mark.parametrize(
    "text",
    [
        "1 2",
        "1,2",
        "12",
        "1-2",
        "1/2",
        "(1, 2)",
        "1A2B",
        "2b1a",
        "2w1b",
        "1b 2c",
        "1 bull 2 cows",
        "1 black, 2 white",
        "２Ｗ１Ｂ",
    ],
)
def test_feedback_spellings(text):
    assert CLASSIC.feedbacks[BlackWhite(4).read(text)] == (1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1B", "1b0w.*0A1B"),
        ("1b2b", "cannot read"),
        ("1w2c", "cannot read"),
        ("1", "cannot read"),
        ("3 1", "no two codes"),
    ],
)
def test_bad_feedback(text, message):
    with pytest.raises(mm.InvalidFeedbackError, match=message):
        BlackWhite(4).read(text)


@given(st.integers(1, 10), st.booleans())
def test_written_feedback_reads_back(pegs, bulls):
    scoring = BlackWhite(pegs, bulls)
    for id_ in range(len(scoring)):
        assert scoring.read(scoring.short(id_)) == scoring.read(scoring.spoken(id_)) == id_


@given(game=st.one_of(games(), st.just(NAMES)), rng=st.randoms(use_true_random=True))
def test_written_files_read_back(game, rng, saved):
    rows = [Row(rng.randrange(len(game)), rng.randrange(len(game.feedbacks))) for _ in range(12)]
    texts = game.decode([guess for guess, _ in rows])
    assert read_log(saved("\n".join(describe(spec_of(game), [row]) for row in rows)), spec_of(game)) == rows
    assert secrets_in(saved("\n".join(texts)), game) == texts
    if game is not NAMES:
        assert inputs.read_words(saved("\n".join(texts))) == texts


@pytest.mark.parametrize(
    "content",
    [
        "1122\n3456",
        "\ufeff1122\r\n\r\n3456\r\n",
        "1122\r3456\r",
        "1122\r\n3456\r\n".encode("utf-16"),
        "1122\n3456\n".encode("utf-16-be"),
        '# mine\n "1122" # the first\n,,\n3 4 5 6;;\n',
        "1122.0\n3456,0\n",
        "1.122E+03\n3,456e+3\n",
        '\'1122\n="3456"\n',
        "SECRET\n1,1,2,2\n3456\n",
        "My games\n\nid;Code;note\n1; 1122 ;a\n;;\n2;3456.0;b",
        'sep=|\nid|word\n1|1122\n2|"3456"\n',
        '"note"\t"secret"\n"two\n\nlines"\t"1122"\n\t3456\n',
        "secret,name\n1122,Zoë\n3456,André\n".encode("cp1252"),
        'name,secret\n"#1",1122\n# a comment\n2,3456 # another\n',
        "#,secret\n1,1122\n2,3456\n",
        'id,"my\nnote",secret\n1,a,1122\n2,b,3456\n',
        'secret;"my\r\n\r\nnote"\r\n1122;a\r\n3456;b\r\n',
        '"My\ngames"\nid,secret\n1,1122\n2,3456\n',
        '"My games\nid,secret\n1,1122\n2,3456\n',
        'id , "secret" \n"1" , "1122" # mine, and new\n2,3456,,\n',
        "id,secret\n#1,1122\n# 2,1111\n#a remark\n#3,3456\n",
        "secret,id\n1122,1\n#1111,2\n3456,3 # and, more\n",
        'secret,5" disk\n1122,3" disk\n3456,b\n',
        'sep=";"\nMy games\nid;secret\n1;1122\n2;3456\n',
        '"sep=""|"""\nid|secret\n1|1122\n2|3456\n',
        '["1122", "3456"]',
        '["Mine"]\nsecret\n1122\n3456\n',
        '["1", "1", "2", "2"]\n[3, 4, 5, 6]\n',
    ],
)
def test_files_of_secrets(content, saved):
    assert secrets_in(saved(content)) == ["1122", "3456"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0123\n\n123\n", "line 3, '123'.*leading zero"),
        ("secret;n\n123,0;1\n", "line 2.*leading zero"),
        ("123.0\n", "line 1.*leading zero"),
        ("1.23E+03\n", "line 1.*rounded"),
        ("secret\n", "no secrets"),
        ("0123\n#N/A\n", "line 2"),
        ("0123\nsecret\n4567\n", "line 2"),
        ("01x3\n0123\n", "line 1"),
        ("id,secret\n1,0123\n2,\n", "line 3.*missing"),
        ("id,secret\n1,0123\n2\n", "line 3.*too few cells"),
        ('secret,"note\n0123,a\n', "line 1.*never closed"),
        ('secret,note\n0123,"open\n4567,b\n', "line 2.*never closed"),
        ("secret,secret\n0123,4567\n", "two columns"),
        ("0123\n\xe9123".encode("latin-1"), "line 2.*UTF-8"),
        (b"PK\x03\x04\x00\x00", "not text"),
        ("1" * 200_000, "100,000 characters"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_files_of_secrets(content, message, saved):
    with pytest.raises(mm.MastermindError, match=message):
        secrets_in(saved(content), BULLS)


@pytest.mark.parametrize(
    "content",
    [
        "1122 1 0\n1344 0 1",
        "1122:1A0B\n1344 → (0, 1)",
        "1 1 2 2 1 0\n1,3,4,4,0,1",
        '"1122";"1";"0"\n1344.0,0.0,1.0 # unlucky',
        "1122 1 black, 0 white\n1344 -> 1w0b",
        "Tuesday\nwhite,Guess,black,turn\n0,1122,1,1\n1.0,1344.0,0.0,2",
        "guess\tbulls\tcows\n1122\t1\t0\n1344\t0\t1",
        'guess,feedback\n1122,"1,0"\n1344,0A1B',
    ],
)
def test_game_logs(content, saved):
    assert describe(spec_of(CLASSIC), read_log(saved(content), spec_of(CLASSIC))) == "1122:1b0w, 1344:0b1w"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no turns"),
        ("guess,black\n1122,1", "a header needs"),
        ("guess,black,white\n#DIV/0!,1,0\n1122,1,0", "line 2"),
        ("1122", "and its feedback"),
        ("1127 1 0", "'7'"),
        ("1122 3 1", "no two codes"),
        ("guess,black,white\n1122,12,", "two whole"),
    ],
)
def test_bad_game_logs(content, message, saved):
    with pytest.raises(mm.MastermindError, match=message):
        read_log(saved(content), spec_of(CLASSIC))


def test_word_lists(saved):
    assert inputs.read_words(saved("word\nCode\n")) == ["word", "Code"]
    assert secrets_in(saved("word\ncode\n"), mm.Game.from_words(["word", "code"])) == ["word", "code"]
    assert inputs.read_words(saved("Mine\nrank;word\n1;Café\n2;code\n")) == ["Café", "code"]
    assert inputs.read_words(saved("a\nnoon\nbake\nbread\n"), 4) == ["noon", "bake"]
    assert inputs.read_words(saved("rank,word\n#REF!,bake\n")) == ["bake"]
    with pytest.raises(mm.MastermindError, match=r"line 3, 'pie'.*--pegs"):
        inputs.read_words(saved("bake\ncake\npie\n"))


@pytest.mark.parametrize(
    "content",
    [
        '["which", "caf\\u00e9s"]',
        '\n[\n  "which",\n  "cafés"\n]\n'.encode("utf-16"),
        "which 900\ncafés 12\n",
        "which,900\ncafés,12\n",
        '"which";0,5\n"cafés";1.2e-05\n',
        "    900 which\n     12 cafés\n",
        "1.\twhich\t9%\n2.\tcafés\t1%\n",
    ],
)
def test_lists_with_more_than_words(content, saved):
    assert inputs.read_words(saved(content)) == ["which", "cafés"]
    assert secrets_in(saved(content), mm.Game.from_words(["which", "cafés"])) == ["which", "cafés"]


def test_a_list_from_a_program_is_read_by_its_lines(saved):
    assert inputs.read_words(saved('[\n"which",\n"there",\n]\n'), 5) == ["which", "there"]


def test_an_array_may_pass_the_limit_on_a_line(saved):
    assert inputs.read_words(saved(json.dumps(["which"] * 15_000))) == ["which"] * 15_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('["which", "there"', "no JSON array"),
        ('["which", 900]', "it has 900"),
        ('[\n"which",\n"pie"]', "line 3, 'pie'"),
        ("Top 500\nfor\nthe\n", "line 2.*no title"),
        ("ice cream 12\n", "no space"),
        ("1234 900\n", "no space"),
    ],
)
def test_bad_word_lists(content, message, saved):
    with pytest.raises(mm.MastermindError, match=message):
        inputs.read_words(saved(content))


def test_a_header_is_not_read_as_initials(saved):
    game = mm.Game(symbols=["wolf", "owl", "rat", "deer"])
    assert secrets_in(saved("word\nowl owl rat rat\nrrwo\n"), game) == ["owl owl rat rat", "rat rat wolf owl"]


FRAGMENTS = [
    *"0123456789,;:\t\n\r \"'#=.-+()[]bw\0²é\ufeff",
    "1122",
    "secret",
    "guess,black,white",
    "sep=",
    "1A1B",
    "word",
]


@settings(max_examples=300)
@given(
    st.one_of(st.binary(), st.lists(st.sampled_from(FRAGMENTS)).map(lambda parts: "".join(parts).encode()))
)
def test_any_bytes_raise_only_our_errors(saved, content):
    path, text = saved(content), content.decode(errors="surrogateescape")
    for read, kind in [
        (lambda: secrets_in(path), list),
        (lambda: read_log(path, spec_of(CLASSIC)), list),
        (lambda: mm.Game.from_words(inputs.read_words(path)), mm.Game),
        (lambda: mm.load(path), mm.Strategy),
        (lambda: inputs.read_turn(spec_of(NAMES), text), Told),
        (lambda: BlackWhite(4).read(text), int),
        (lambda: CLASSIC.encode([text] * 9), np.ndarray),
    ]:
        with suppress(mm.MastermindError):
            assert isinstance(read(), kind)
