"""`read_guess` and `describe`."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import family

import mastermind_fast as mm

CLASSIC = mm.Game()
PROSE = ["since", "there", "guess", "might", "still", "based", "green", "think", "first", "would"]
PROSE += ["sorry", "could", "three", "again", "going", "tests", "which", "wrong", "words", "vowel"]
WORDLE = mm.Game.from_words(["crane", "slate"], guesses=PROSE, scoring="wordle")
COLOURS = mm.Game(3, symbols=["red", "green", "blue"])


@pytest.mark.parametrize(
    "reply",
    [
        "1122",
        "My guess is 1122.",
        "**1122**",
        "[1, 1, 2, 2]",
        "Guess: 1 1 2 2",
        "<guess>1 1 2 2</guess>",
        r"\boxed{1122}",
        '{"guess": "1122"}',
        "<think>3344 got 1 black, so…</think> I will try 1122",
        "I will try 1122 <think>or <guess>3344</guess></think>",
        "3344 got nothing, so </think> 1122",
        "1122 <think>but what about 3344",
        "After **3344** there are 256 left.\n1122",
        "3344 is out, so\n```\n1 1 2 2\n```",
        '3344 is out, so I say "1122".',
        "1122 splits the 1296 codes, so 1 1 2 2 it is",
        "[1122]\nsince [3344] failed",
        "Guess 1: 3344 -> 0 0\nSo:\n1122",
        "<guess>3344</guess> or rather <GUESS>1122</GUESS>, unlike 5566",
        "<guess>[1122]</guess>",
        "<guess>\n1122\n</guess>",
        "<guess>1122",
        "You want <guess> tags, but here is 1122",
        "<answer>My guess is 1122</answer>",
        r"<answer>\boxed{1122}</answer>",
        r"$\boxed{\text{1 1 2 2}}$ since 3344 failed",
        r"\boxed{1\,1\,2\,2}",
        '```json\n{"why": "3344 failed", "guess": [1, 1, 2, 2], "after": "5566"}\n```',
        '{"guess": 1122}',
        "{'guess': ['1', '1', '2', '2']}",
        "**Guess:** 1122\nsince 3344 got [1, 2]",
        "Previous guess: 3344. Now **1122**",
        "Guess 1: 3344\nGuess 2: 1122",
        "Turn 3, 1 1 2 2, 1 black I hope",
        "1-1-2-2",
        "1, 1, 2 and 2",
        "1122, which leaves 0.3344 or 33445 of them in 2027",
        "我猜1122。",
        "１１２２",
    ],
)
def test_a_code_is_found(reply):
    assert CLASSIC.read_guess(reply) == "1122"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "11223",
        "1127",
        "1 1 2 2 3",
        "x1122",
        "<think>1122</think>",
        "<think>1122",
        "3344, so <guess>1127</guess>",
        "3344, so <guess></guess>",
        r"3344, so \boxed{112}",
        '3344, so {"guess": null}',
        "3344, so [1, 1, 2, 7]",
        "3344 failed. Guess: 11223",
        "3344 failed.\n1127",
        "1123 would split well, while 1234 leaves",
        "3344 is out. No wait, 1122",
        "After **1122** there are 256 left, like 1344 and",
        "\ud800\0",
        None,
        1122,
    ],
)
def test_no_code_is_made_up(reply):
    assert CLASSIC.read_guess(reply) is None


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        ("Since there might still be an E, my guess is: CRANE", "crane"),
        ("My guess is crane, since there might be an E", "crane"),
        ("My guess is crane because there might be an E", "crane"),
        ("My guess is based on vowels: crane", None),
        ("SLATE got GYYGG, so I will try CRANE.", "crane"),
        ("CRANE would do, since I got GYYGG", None),
        ("Let me think.", None),
        ("Let me try again.", None),
        ("Sorry, I cannot help with that.", None),
        ("Sorry.", None),
        ("…so the word could be", None),
        ("CRANE is wrong, so", None),
        ("The answer is going to have an E", None),
        ("If the answer is crane, then", None),
        ("Answer: Based on the vowels, I", None),
        ("## Next guess\nThere are three", None),
        ("It may be one of:\n* crane\n* slate", None),
        ("It may be one of:\n1. crane\n2. slate", None),
        ("So here is my\n**GUESS:**", None),
        ('{"word": "slate", "reason": "tests three common letters"}', "slate"),
        ('{\n  "last_guess": "crane",\n  "nextGuess": "slate"\n}', "slate"),
        ("guess: slate\nexplanation: my earlier guess is crane.", "slate"),
        ("My guess is slate.\nAt first I said guess: crane", "slate"),
        ("We know that CRANE is wrong.\nslate", "slate"),
        ("We know that CRANE is wrong.\r\n\r\nSlate\r\n", "slate"),
        ("Guess: ➡ slate because there are vowels", "slate"),
        ("**Next guess** slate, which tests three letters", "slate"),
        ("## Next guess\nslate\n\nIt tests three letters", "slate"),
        ("GUESS slate\nThere are three vowels", "slate"),
        ("GUESS slate which tests three letters", "slate"),
        ("Not CRANE, but *slate*!", "slate"),
        ("Not CRANE, but “slate.”", "slate"),
        ("<guess>slate</guess>, between <guess> and </guess> as you asked", "slate"),
        ("guess", "guess"),
        ("**Guess**\n\n**crane** would do", "crane"),
        ("[GAME] said so, hence [crane] first", "crane"),
        ("Guess: C R A N E", "crane"),
        ("crane, I'd say; there's no other", None),
        ("<guess>guess</guess>", "guess"),
        ("<guess>crune</guess> because there…", None),
        ("Guess: crune, since there is a U", None),
        ("Guess: cranes, since there is an S", None),
        ("[crune] since there is a U", None),
        ("CRUNE, since there is a U", None),
        ("<guess>crune because there</guess>", None),
    ],
)
def test_a_word_is_told_from_prose(reply, guess):
    assert WORDLE.read_guess(reply) == guess


@pytest.mark.parametrize(
    ("game", "reply", "guess"),
    [
        (COLOURS, "Not blue. I try Red, red and blue!", "red red blue"),
        (COLOURS, "<guess>RGB</guess>", "red green blue"),
        (COLOURS, "Guess: RGB", "red green blue"),
        (COLOURS, "red red blue blue", None),
        (mm.Game(3, symbols="🔴🟢🔵"), "Here: 🔴🔴🔵!", "🔴🔴🔵"),
        (mm.Game(symbols="ABCDEF"), "I face a hard choice", None),
        (mm.Game(symbols="ABCDEF"), "ABCD is what I face", "ABCD"),
        (mm.Game.from_words(["cat's", "think"]), "Let me think.", None),
        (mm.Game(8, 12), "a good one is 1123abc4", "1123ABC4"),
        (mm.Game(20, 20), f"Try {'K' * 20}.", "K" * 20),
        (mm.Game.bulls_and_cows(), "4567 failed, so `0123`", "0123"),
        (mm.Game.bulls_and_cows(), "4567 failed, so `1123`", None),
        (mm.Game.from_words(["48-32=16", "12*4=048"]), "so 48-32=16.", "48-32=16"),
        (mm.Game.from_words(["48-32=16", "12*4=048"]), "<guess>12*4=048</guess>", "12*4=048"),
        (mm.Game.from_words(["café", "thé!"]), "Un CAFE\N{COMBINING ACUTE ACCENT}.", "café"),
        (mm.Game.from_words(["книга", "слово"]), "Пусть будет «Слово».", "слово"),
    ],
)
def test_other_symbols(game, reply, guess):
    assert game.read_guess(reply) == guess


@pytest.mark.parametrize(
    "piece",
    ["1", "1 ", "<guess>", "<think>", "</think>", "\\boxed{", "[", "**", " ", "\u0301\u0316", '"guess":'],
)
def test_a_long_reply_of_one_piece_has_no_guess(piece):
    """A reader of quadratic time would take minutes here."""
    assert CLASSIC.read_guess("a" + piece * (200_000 // len(piece))) is None


def prose(rng, codes, starts=("We", "Then", "There are", "Sorry,", "1.", "-")):
    """Lines of several words, among which codes stand plain, quoted, emphasised and in capitals."""
    words = [*(word for word in PROSE if word not in ("guess", "green")), "the", "is", "so", "a", "256"]
    dresses = ["{}", "**{}**", "`{}`", '"{}"', "({})", "{},", "{}."]

    def line():
        dressed = [rng.choice(dresses).format(rng.choice([code, code.upper()])) for code in codes]
        middle = [*rng.choices(words, k=rng.randrange(8)), *dressed]
        rng.shuffle(middle)
        return " ".join([rng.choice(starts), *middle, "and", rng.choice(words)]) + rng.choice(
            ["", ".", "…", "?"]
        )

    return "\n".join(line() for _ in range(rng.randint(1, 4)))


GAMES = [
    (WORDLE, ["crane", "slate"]),
    (CLASSIC, ["1122", "3456"]),
    (COLOURS, ["red red blue", "blue green red"]),
]


@pytest.mark.parametrize(("game", "codes"), GAMES, ids=["words", "digits", "colours"])
def test_prose_of_none_of_the_five_kinds_has_no_guess(game, codes):
    rng = random.Random(1)
    for _ in range(500):
        text = prose(
            rng, [f"{code} or" if game is COLOURS else code for code in codes] if rng.random() < 0.8 else []
        )
        assert game.read_guess(text) is None, text


@pytest.mark.parametrize(("game", "codes"), GAMES, ids=["words", "digits", "colours"])
@pytest.mark.parametrize(
    "mark", ["<guess>%s</guess>", "<answer> %s </answer>", r"\boxed{%s}", '{"word": "%s"}']
)
def test_a_marked_guess_survives_any_prose_around_it(game, codes, mark):
    rng, (meant, other) = random.Random(2), codes
    starts = (
        "We",
        f"Guess: {other},",
        f"[{other}]",
        f"My guess is {other}.",
        "It's \"",
        "<think>hm</think>",
        "{",
    )
    for _ in range(150):
        before, after = (prose(rng, codes, starts) + rng.choice(["", f"\n{other}"]) for _ in range(2))
        text = rng.choice(["", " ", "\n"]).join([before, mark % meant, after])
        assert game.read_guess(text) == meant, text


PIECES = [
    "<guess>",
    "</guess>",
    "<think>",
    "</think>",
    "\\boxed{",
    "}",
    '"guess": ',
    "Guess: ",
    *'[]*" ,\n1a',
]


@given(family(40), st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join), st.data())
def test_any_text_gives_a_code_or_none_and_a_last_mark_decides(game, text, data):
    if (guess := game.read_guess(text)) is not None:
        assert game.decode(game.encode(guess)) == guess
    code = game.decode(data.draw(st.integers(0, len(game) - 1)))
    assert game.read_guess(code) == game.read_guess(f"{text}</think><guess>{code}</guess>") == code


def test_the_rules_say_what_sets_a_game_apart():
    assert "4 digits, each one of: 1 2 3 4 5 6. A symbol may appear more than once." in CLASSIC.describe()
    strict = mm.Game.bulls_and_cows(leading_zero=False).describe()
    assert "No symbol appears twice, in the secret or in a guess" in strict
    assert "starts with 0" in strict
    assert "but one may in a guess" in mm.Game.bulls_and_cows(guess_repeats=True).describe()
    assert "list of 22 words: again, based" in WORDLE.describe()
    assert "likelier" in CLASSIC.with_weights(colours=range(1, 7)).describe()
    assert "with a space between" in COLOURS.describe()
    assert CLASSIC.read_guess(CLASSIC.describe()) is None


@given(family(40))
def test_each_feedback_has_a_sentence_of_its_own(game):
    assert len({game.describe(feedback) for feedback in game.feedbacks}) == len(game.feedbacks)


def test_a_feedback_is_described_in_any_spelling():
    sentence = "The feedback is 1 black, 2 white: three digits are right, but only one is in the right place."
    assert CLASSIC.describe((1, 2)) == CLASSIC.describe("1A2B") == sentence
    assert "0 in place" in mm.Game(scoring="black").describe(0)
    with pytest.raises(mm.InvalidFeedbackError):
        CLASSIC.describe((3, 1))


@pytest.mark.parametrize(
    "reply",
    [
        "My previous guess, 1122, resulted in 2 black. Is the feedback wrong?",
        "To sum up:\n- First guess: 1122 → 1 black, 0 white\nSo 3344 or 5566 could",
        "1. **First Guess: 1122**\n   - **Result:** 0 bulls, 1 cow\nNow 3344 or",
        "GUESS: 1122 didn't work, and 3344 would",
    ],
)
def test_a_code_that_is_only_recalled_is_no_guess(reply):
    assert mm.Game().read_guess(reply) is None
    assert mm.Game().read_guess(f"{reply}\nI think my guess is 1344 -> 2 parts.") == "1344"
