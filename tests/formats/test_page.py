"""The page, played in a real Chromium and a real Firefox."""

import functools
import itertools
import math
from dataclasses import replace

import pytest
from browsers import BROWSERS, launch
from own_games import ODD_NAMES, odd_game
from playwright.sync_api import expect
from support import slow_but

import mastermind_fast as mm
from mastermind_fast import reference
from mastermind_fast.formats.trees import page as html
from mastermind_fast.formats.trees.json_tree import keeps_to_hard_mode
from mastermind_fast.game import spec_of
from mastermind_fast.model.scorings.black import Black
from mastermind_fast.model.scorings.scoring import Scoring
from mastermind_fast.model.spec import GameSpec
from mastermind_fast.runtime import switch
from mastermind_fast.strategy import tree_of

NAMED = ["red", "green", "blue", "black"]
WORDS = ["bat", "cat", "hat", "mat", "rat", "tab", "tan", "ant", "cot", "cut", "net", "ten"]
MARKUP = ["</script>", "<!--", "<img/src=//x>", "${x}", "&lt;", "$data"]
STRATEGIES = {
    "classic": lambda: mm.solve(mm.Game()),
    "named": lambda: mm.solve(mm.Game(3, symbols=NAMED)),
    "bulls": lambda: mm.solve(mm.Game.bulls_and_cows(3, guess_repeats=True)),
    "black": lambda: mm.solve(mm.Game(3, 3, scoring="black")),
    "by-place": lambda: mm.solve(mm.Game(3, symbols=NAMED, scoring="by-place"), hard=True),
    "jotto": lambda: mm.solve(mm.Game.from_words(WORDS, scoring="total")),
    "wordle": lambda: mm.solve(mm.Game.from_words(WORDS, guesses=["chm"], scoring="wordle"), opening=["chm"]),
    "accents": lambda: mm.solve(mm.Game.from_words(["कोस", "किस", "सको", "😀é"], scoring="wordle")),
    "history": lambda: mm.solve(mm.Game(), history=[("1122", (1, 1))], secrets=range(0, 1296, 3)),
    "markup": lambda: mm.solve(mm.Game(2, symbols=MARKUP)),
    "ten pegs": lambda: mm.solve(mm.Game(10, 2)),
    "no zero": lambda: mm.solve(mm.Game.bulls_and_cows(2, leading_zero=False)),
    "one code": lambda: mm.solve(mm.Game(1, 1)),
}


@functools.cache
def solved(name):
    return STRATEGIES[name]()


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request):
    """One tab at a phone's width for all the tests, and a list of what it should not have done."""
    with launch(request.param) as browser:
        page, faults = browser.new_page(viewport={"width": 340, "height": 700}), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        # Firefox's driver hears nothing of a request that the page's policy stops.
        page.add_init_script("addEventListener('securitypolicyviolation', (e) => console.log(e.blockedURI))")
        yield page, faults


@pytest.fixture
def show(tab, tmp_path):
    """Open a strategy or a `GameTree`. The page must raise no error, and ask for nothing but itself."""
    (page, faults), numbers = tab, itertools.count()

    def show(strategy, link=""):
        path = tmp_path / f"{next(numbers)}.html"
        played = tree_of(strategy) if isinstance(strategy, mm.Strategy) else strategy
        path.write_text("".join(html.write(played)), "utf-8")
        page.goto(path.as_uri() + link)
        return page

    faults.clear()
    yield show
    assert faults == []


def short(game, feedback):
    return spec_of(game).scoring.short(game.feedbacks.index(feedback))


def pairs(page, selector, second):
    return page.eval_on_selector_all(selector, f"all => all.map(one => [one.dataset.feedback, {second}])")


def answer(page, feedback):
    """By key, since a program's clicks come as fast as a double click's."""
    page.press(f'.choice[data-feedback="{feedback}"]', "Enter")


def settle(page):
    """Wait until a click is no longer the second of two."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 450)))")


def double_click(page, selector, pause=0):
    """Two real clicks in one place. With a `pause`, the page is redrawn between them, as under a hand."""
    target = page.locator(selector).first
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=pause)


def place(page):
    return page.evaluate("location.hash")


def offered(page):
    return {feedback for feedback, shown in pairs(page, ".choice", "!one.hidden") if shown}


def follow(page, link):
    """Go to a link of the open page. Return the feedback that it stands for, and the notice."""
    return page.evaluate(
        """async (link) => {
            for (const hash of ["#elsewhere", link]) {
                const moved = new Promise((done) => addEventListener("hashchange", done, { once: true }));
                location.hash = hash;
                await moved;
            }
            const turns = [...document.querySelectorAll("#turns li")].map((turn) => turn.dataset.feedback);
            return [turns.join("/"), document.getElementById("notice").textContent];
        }""",
        link,
    )


def trace(page, typed):
    page.fill("#secret", typed)
    page.press("#secret", "Enter")
    return pairs(page, "#traced li", "one.dataset.guess")


@pytest.mark.parametrize("name", slow_but(["classic", "jotto", "wordle", "markup", "one code"], STRATEGIES))
def test_whole_games_follow_the_strategy(name, show):
    strategy = solved(name)
    game, played, page = strategy.game, tree_of(strategy), show(strategy)
    given = [[short(game, game.feedbacks[id_]), game.decode(guess)] for guess, id_ in played.history]
    secret = game.decode(played.secrets[strategy.guess_counts().argmax()])
    turns, branch = strategy.play(secret), strategy
    for number, turn in enumerate(turns, 1):
        expect(page.locator("#status")).to_contain_text(f"Guess {number} · {sum(branch.distribution):,} ")
        assert page.text_content("#guess") == turn.guess.replace(" ", "")
        choices = pairs(page, ".choice", "one.querySelector('.left').textContent.split(' ')[0]")
        assert choices[: len(choices) - page.locator(".other").count()] == [
            *([short(game, key), f"{sum(part.distribution):,}"] for key, part in branch.branches.items()),
            *[[short(game, game.feedbacks[-1]), "That's"]] * branch.distribution[0],
        ]
        answer(page, short(game, turn.feedback))
        branch = branch.branches.get(turn.feedback)
    expect(page.locator("#status")).to_contain_text(f"Found in {len(turns)} guess")
    rows = given + [[short(game, turn.feedback), turn.guess] for turn in turns]
    assert pairs(page, "#turns li", "one.dataset.guess") == trace(page, secret) == rows
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_undo_restart_and_links(knuth, show):
    page = show(knuth, "#1b0w/0b1w/1b2w")
    guess, listed = page.locator("#guess"), page.locator("#candidates .code")
    expect(listed).to_have_text(["3632", "3662", "4562", "4625", "5532", "6425", "6623"])
    expect(page.locator('.choice[data-feedback="1b1w"] .chip')).to_have_text(["3632"])
    page.click("#undo")
    expect(guess).to_have_text("3526")
    page.click("#candidates summary")
    candidates = knuth.game.decode(knuth.game.candidates([("1122", (1, 0)), ("1344", (0, 1))]))
    expect(page.locator("#candidates p")).to_have_text(", ".join(candidates))
    page.click("#share")
    link = page.input_value("#link")
    page.click("#restart")
    expect(page.locator("#undo")).to_be_disabled()
    page.click('.choice[data-feedback="4b0w"]')
    page.click("#undo")
    expect(page.locator("#status")).to_contain_text("Guess 1")
    page.goto("about:blank")
    page.goto(link)
    expect(guess).to_have_text("3526")


@pytest.mark.parametrize(
    "name", slow_but(["named", "wordle"], ["named", "bulls", "black", "jotto", "wordle", "by-place"])
)
def test_links_reach_their_place_though_old_or_mangled(name, show):
    strategy = solved(name)
    game, page = strategy.game, show(strategy)
    secret = game.decode(tree_of(strategy).secrets[strategy.guess_counts().argmax()])
    steps = [short(game, turn.feedback) for turn in strategy.play(secret)]
    for old in ("/".join(steps[:length]) for length in (1, len(steps))):
        assert follow(page, f"#{old}") == [old, ""]  # as the first pages wrote it
        page.press("#share", "Enter")
        new = page.input_value("#link").partition("#")[2]
        assert new.replace("/", "").isalnum()
        for link in (new, new.replace("/", "%2F"), new.swapcase(), f"{old}."):
            assert follow(page, f"#{link}") == [old, ""]
        assert follow(page, f"#{old.rstrip('-') or old}")[0] == old


@pytest.mark.parametrize(
    ("name", "links"),
    [
        ("classic", {"#1b0w/0b1w": "1b0w/0b1w", "#1B0W%2f0b1w/": "1b0w/0b1w", "#1b0w).": "1b0w", "#.": ""}),
        ("bulls", {"#1A2B": "1A2B", "#1a2b。": "1A2B"}),
        ("jotto", {"#2/win": "2/win", "#2/WIN!": "2/win"}),
        ("wordle", {"#G--/G-G": "G--/G-G", "#gxx/gxg.": "G--/G-G", "#---": "---", "#.": ""}),
    ],
)
def test_links_as_they_arrive(name, links, show):
    page = show(solved(name))
    assert {link: follow(page, link) for link in links} == {link: [to, ""] for link, to in links.items()}


def test_an_old_link_that_lost_a_whole_step_of_dashes(show):
    game = mm.Game.from_words(["cat", "cow", "pig"], guesses=["cub", "ant"], scoring="wordle")
    page = show(mm.solve(game, opening=["cub", "ant"]))
    assert follow(page, "#G--/")[0] == follow(page, "#G--/---")[0] == "G--/---"
    assert follow(page, "#GXX/") == follow(page, "#gxx%2F.") == ["G--", ""]  # these have no dash to lose


def test_a_link_that_leaves_the_tree_stops_there_and_says_why(knuth, show):
    page = show(knuth, "#1b0w/3b1w/0b0w")
    expect(page.locator("#notice")).to_contain_text("answers guess 2 with “3b1w”, which is not possible here")
    expect(page.locator("#guess")).to_have_text("1344")
    for link, turns, notice in [
        ("#4b0w/1b0w", "4b0w", "goes on after guess 1, which wins"),
        ("#%z", "", "“%z”"),
        ("#<b>x", "", "“<b>x”"),
    ]:
        reached, said = follow(page, link)
        assert reached == turns
        assert notice in said


@pytest.mark.parametrize(
    ("name", "link", "reached"),
    [
        ("classic", "#own8", ""),  # of #own812/1b0w
        ("classic", "#own8/1b0w/try9", "1b0w"),
        ("classic", "#own8/en", ""),
        ("classic", "#1b0w/0b", "1b0w"),
        ("wordle", "#G", "G--"),  # of #GXX, or of #G--
        ("wordle", "#GXX/G", "G--"),
    ],
)
def test_a_link_that_was_cut_short_says_so(name, link, reached, show):
    turns, notice = follow(show(solved(name)), link)
    assert turns == reached
    assert "cut short" in notice


def test_released_links_to_a_guess_of_ones_own(knuth, show):
    page = show(knuth, "#own8/1b0w")
    assert pairs(page, "#turns li", "one.dataset.guess") == [["1b0w", "1123"]]
    expect(page.locator("#notice")).to_be_hidden()
    expect(show(knuth, "#own8").locator("#guess")).to_have_text("1123")


# Counts the clicks that get through to the document, whatever they land on.
SPY = """() => {
    window.clicks = 0;
    document.addEventListener("click", () => clicks++, { capture: true });
}"""


@pytest.mark.parametrize(
    ("link", "opened", "control", "reached"),
    [
        ("", None, '.choice[data-feedback="0b4w"]', "#0b4w"),
        ("#1b0w/0b1w", "#missing summary", "#back", "#1b0w"),
        ("#1b0w/own8/0b1w", None, "#detour a", "#1b0w"),
        ("#1b0w/0b1w", None, "#undo", "#1b0w"),
        ("#1b0w/0b1w", None, "#restart", ""),
        ("#1b0w", None, "#own button", "#1b0w/own8/end"),
        ("#1b0w", None, "#share", "#1b0w"),
        ("#1b0w", None, "#candidates summary", "#1b0w"),
        ("#1b0w", None, "#missing summary", "#1b0w"),
        ("#1b0w", None, "#random", "#1b0w"),
        ("#1b0w", None, "#trace button", "#1b0w"),
        ("#1b0w", "#trace button", "#verdict a", "#4b0w"),
        ("#1b0w", None, "#outline summary", "#1b0w"),
        ("#1b0w", "#outline summary", "#outline a", "#0b0w"),
    ],
)
def test_a_double_click_is_one_action(link, opened, control, reached, knuth, show):
    page = show(knuth, link)
    page.fill("#secret", "1122")
    if control == "#own button":
        page.fill("#own-guess", "1123")
    if opened:
        page.press(opened, "Enter")
    if control == "#outline a":
        page.locator("#outline ul summary").first.press("Enter")
    page.evaluate(SPY)
    double_click(page, control, pause=20)
    assert (place(page), page.evaluate("clicks")) == (reached, 1)


def test_two_clicks_apart_are_two_actions_and_a_tile_takes_both_of_a_double_click(knuth, show):
    page = show(knuth, "#1b0w/0b1w/1b2w")
    page.click("#undo")
    settle(page)
    page.click("#undo")
    page.click('.choice[data-feedback="0b1w"]')
    assert place(page) == "#1b0w/0b1w"
    double_click(page := show(solved("wordle")), "#guess button")
    expect(page.locator("#guess .tile").first).to_have_attribute("data-mark", "Y")


@pytest.mark.parametrize(("name", "link"), [("classic", "#own8/1b0w"), ("wordle", "#GXX"), ("by-place", "")])
def test_every_target_has_room_for_a_finger(name, link, show):
    page = show(solved(name), link)
    for opened in "#share", "#random", "#missing summary", "#outline summary":
        page.locator(opened).first.press("Enter")
    small = page.eval_on_selector_all(
        "a, button, input, summary",
        """all => all.filter(one => {
            const { width, height } = one.getBoundingClientRect();
            return width && Math.round(Math.min(width, height)) < 44;
        }).map(one => one.outerHTML)""",
    )
    assert small == []


def test_a_player_whose_feedback_is_missing_learns_why(knuth, show):
    page = show(knuth, "#0b4w")
    assert offered(page) == {"4b0w"}
    page.get_by_text("Mine is not here").click()
    expect(page.locator("#why")).to_be_visible()
    expect(page.locator("#why")).to_contain_text("earlier answer was wrong. Check the turns above, and Undo")
    page.click("#back")
    expect(page.locator("#status")).to_contain_text("Guess 1")
    expect(page.locator("#why")).to_be_hidden()
    page.get_by_text("Mine is not here").click()
    expect(page.locator("#missing")).not_to_contain_text("Undo", use_inner_text=True)
    expect(show(solved("wordle")).locator("#why")).to_contain_text("is not among the 13 words")
    expect(show(solved("history")).locator("#why")).to_contain_text("is not one of the strategy's")
    expect(show(solved("no zero")).locator("#why")).to_contain_text("breaks the rules")
    expect(show(knuth, "#4b0w").locator("#missing")).to_be_hidden()


def test_the_keyboard_is_enough(knuth, show):
    page = show(knuth)
    for keys, status in [
        (["ArrowRight", "ArrowRight", "ArrowRight", "Enter"], "Guess 2 · 96 "),
        (["u"], "Guess 1"),
        (["Tab", "Tab", "Space"], "Guess 2 · 256 "),
        (["u"], "Guess 1"),
        (["ArrowLeft", "Enter"], "Found in 1 guess"),
    ]:
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#status")).to_contain_text(status)


def test_the_keys_work_wherever_the_focus_is_but_in_a_field(knuth, show):
    page = show(knuth)
    for spot in "h1", "#trace button", "#figures":
        for keys, status in (["ArrowRight", "Enter"], "Guess 3"), (["U"], "Guess 1"):
            follow(page, "#1b0w")
            page.click(spot)
            for key in keys:
                page.keyboard.press(key)
            expect(page.locator("#status")).to_contain_text(status)
    follow(page, "#0b4w")
    page.press("#secret", "u")
    page.press("#secret", "Enter")
    assert (page.input_value("#secret"), page.evaluate("location.hash")) == ("u", "#0b4w")
    page.press("#share", "Enter")
    for key in "u", "ArrowLeft", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#link")).to_be_focused()
    assert place(page) == "#0b4w"
    page.click("h1")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("Found in 2 guesses")


def test_a_held_enter_answers_once(knuth, show):
    page = show(knuth)
    page.focus('.choice[data-feedback="0b4w"]')
    page.keyboard.down("Enter")
    expect(page.locator("#status")).to_contain_text("Guess 2")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert page.evaluate("location.hash") == "#0b4w"


def test_every_tile_steps_through_every_mark(show):
    page = show(mm.solve(mm.Game.from_words(WORDS, scoring="wordle"), opening=["cat"]))
    tiles = page.locator("#guess button")
    expect(page.locator("#question")).to_contain_text("7 are listed")
    for peg, left in [
        (0, {"--G", "--Y", "-YG", "-GY", "-GG"}),
        (0, set()),  # no word has a c elsewhere
        (0, {"G-G", "GGG"}),
        (1, {"G-G"}),
        (1, set()),
        (1, {"GGG"}),
        (1, {"G-G", "GGG"}),
        (1, {"G-G"}),
    ]:
        tiles.nth(peg).click()
        assert (offered(page), page.is_visible("#why")) == (left, not left)
    expect(page.get_by_role("img", name="cat: in place, absent, in place")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Guess 2 · 2 words")


def test_the_tiles_of_a_last_guess_can_be_marked_too(show):
    page = show(mm.solve(mm.Game.from_words(["cat", "cot"], scoring="wordle"), opening=["cat"]), "#GXG")
    page.locator("#guess button").first.click()
    expect(page.locator("#question")).to_have_text("No word that is still possible gets those marks.")
    expect(page.locator("#back")).to_be_visible()


OTHER_WORDS = [f"c{letter}t" for letter in "bdefghijklmnpqu"]


@functools.cache
def with_other_words(scoring):
    game = mm.Game.from_words(["cat", "cot"], guesses=[*OTHER_WORDS, "pot"], scoring=scoring)
    return mm.solve(game.with_weights({"cat": 3, "cot": 1}), opening=["cat"])


@pytest.mark.parametrize(
    ("scoring", "secret"), [("wordle", "cut"), ("wordle", "pot"), ("wordle", "cbt"), ("total", "pot")]
)
def test_an_allowed_word_that_is_no_secret_can_be_found(scoring, secret, show):
    strategy = with_other_words(scoring)
    game, page, rows = strategy.game, show(strategy), []
    while not rows or rows[-1][1] != secret:
        guess = page.get_attribute("#guess", "data-guess")
        rows.append([short(game, game.score(guess, secret)), guess])
        assert rows[-1][0] in offered(page)
        answer(page, rows[-1][0])
    page.reload()
    expect(page.locator("#status")).to_have_text(f"Found in {len(rows)} guesses")
    expect(page.locator("#detour")).to_contain_text("None of the strategy's 2 words fits")
    assert pairs(page, "#turns li", "one.dataset.guess") == rows


def test_among_the_other_words_all_are_listed_and_ones_own_guess_loses_no_turn(show):
    page = show(with_other_words("wordle"), "#GXG/GXG")
    page.press("#candidates summary", "Enter")
    expect(page.locator("#candidates p")).to_have_text(", ".join(OTHER_WORDS))
    for guess, feedback in ("cet", "G-G"), ("cut", "GGG"):
        play_own(page, guess)
        answer(page, feedback)
    assert [guess for _, guess in pairs(page, "#turns li", "one.dataset.guess")] == [
        "cat",
        "cot",
        "cet",
        "cut",
    ]
    play_own(page := show(with_other_words("wordle")), "cut")
    answer(page, "GGG")  # while secrets still fit
    expect(page.locator("#status")).to_have_text("Found in 1 guess")


def test_the_figures(knuth, show):
    page = show(knuth)
    expect(page.locator("#figures dd")).to_have_text(["1,296", "5,801", "4.4761", "5"])
    expect(page.locator("#distribution td:nth-child(2)")).to_have_text(["1", "6", "62", "533", "694"])
    best = mm.optimal(mm.Game(5, 2))
    assert best.average == 3.03125
    expect(show(best).locator("#figures dd").nth(2)).to_have_text("3.0312")


def test_the_page_says_what_is_proven_and_no_more(show):
    claim = "Proven: the least total is 6318, with the opening <b>1</b> </script>."
    bounded = "Not proven to be the best. The least total is 6000 or more."
    unrecorded = "but its objective and limits are not recorded."
    for facts, proof in [
        ({}, "Not proven optimal."),
        ({"proven": True, "lower_bound": 6318, "claim": claim}, claim),
        ({"lower_bound": 6000, "claim": bounded}, bounded),
        ({"proven": True, "lower_bound": 6318}, f"Proven optimal, {unrecorded}"),
        ({"lower_bound": 6000}, f"Not proven optimal. It has a lower bound of 6,000, {unrecorded}"),
    ]:
        assert show(replace(tree_of(solved("black")), **facts)).text_content("#proof") == proof


@pytest.mark.parametrize(
    ("game", "options", "rule", "typed", "refusal"),
    [
        (mm.Game.from_words(WORDS, scoring="wordle"), {}, "with no letter twice", "Tat", "repeats “t”"),
        (mm.Game.from_words(WORDS, guesses=["tat"]), {"opening": ["tat"]}, "may repeat a", "tat", "repeats"),
        (mm.Game.from_words(["tat", "cat"]), {}, "2 words of 3 letters.", "tot", "made for a list"),
        (mm.Game(2, 3, repeats=False), {}, "with no colour twice", "11", "no secret here has a colour twice"),
        (mm.Game.bulls_and_cows(2, leading_zero=False), {}, "must not start with 0", "01", "starts with 0"),
        (mm.Game(2, 3), {"history": [("11", (1, 0))]}, "fit the given turns", "22", "not fit the given"),
        (mm.Game(2, 3, scoring="wordle"), {"hard": True}, "in hard mode: each guess keeps", "14", "not one"),
    ],
    ids=["words", "guess repeats", "list", "no repeats", "no zero", "history", "hard"],
)
def test_the_rules_say_what_is_ruled_out_and_so_does_a_trace(game, options, rule, typed, refusal, show):
    page = show(mm.solve(game, **options))
    assert rule in page.text_content("#rules")
    assert "scoring" not in page.title() + page.inner_text("body")
    assert trace(page, typed) == []
    assert refusal in page.text_content("#verdict")


def test_a_new_scoring_gets_plain_text(show, scorings):
    class Warmth(Scoring):
        name, meaning, score = "warmth", "tells how <b>warm</b> it is", Black.score

        def list_feedbacks(self):
            return ["<i>cold", "1/2", "warm.", "WARM."]

    played = tree_of(solved("black"))
    page = show(replace(played, spec=GameSpec(played.spec.definition._replace(scoring=Warmth.name))))
    expect(page.locator("#rules")).to_contain_text("The feedback tells how <b>warm</b> it is.")
    expect(page.locator(".choice .feedback")).to_have_text(["<i>cold", "1/2", "warm.", "WARM."])
    expect(page.locator("#own-verdict")).to_contain_text("cannot work out the feedback of “warmth”")
    expect(page.locator(".keys, [data-mark]")).to_have_count(0)
    for feedback, link in [("1/2", "#1"), ("warm.", "#2"), ("WARM.", "#3")]:
        answer(page, feedback)
        expect(page.locator("#turns li")).to_have_attribute("data-feedback", feedback)
        assert page.evaluate("location.hash") == link
        follow(page, "#")


def test_pegs_have_the_colours_that_they_name(show):
    page = show(mm.solve(mm.Game(1, symbols=["grey", "gold", "gelb"])))
    colours = page.eval_on_selector_all(
        "#rules .peg", "pegs => pegs.map(peg => getComputedStyle(peg).backgroundColor)"
    )
    assert colours == ["rgb(154, 157, 163)", "rgb(217, 168, 33)", "rgba(0, 0, 0, 0)"]


def test_secrets_as_people_type_them(knuth, show):
    def check(page, secret, spellings, refusals):
        for typed in spellings:
            assert trace(page, typed)[-1][1] == secret
        for typed, message in refusals.items():
            assert trace(page, typed) == []
            expect(page.locator("#verdict")).to_contain_text(message)

    refusals = {"363": "has length 3", "": "has length 0", "3<b>": "“<” is not one of 1 2 3 4 5 6"}
    check(show(knuth), "3632", ["3 6 3 2", "[3, 6, 3, 2]", "3-6-3-2", "３６３２"], refusals)
    spellings = ["Red, Green, RED", "r g r", "rgr", "re gr red"]
    check(show(solved("named")), "red green red", spellings, {"r g b": "could be blue or black"})
    check(show(solved("wordle")), "cat", [" CAT "], {"chm": "not among the secrets"})
    check(show(mm.solve(mm.Game(2, symbols="aA-"))), "A-", ["A-", "A -"], {"b-": "not one of"})


def test_the_tree_opens_branch_by_branch(show):
    strategy = mm.solve(mm.Game(2, 4))
    page = show(strategy)
    guesses = page.locator("#outline .code")
    expect(guesses).to_have_count(1)
    while (closed := page.locator("#outline details:not([open]) > summary")).count():
        closed.first.click()
        expect(page.locator("#outline details[open]:not(:has(ul))")).to_have_count(0)
    expect(guesses).to_have_text(strategy.game.decode(tree_of(strategy).tree[:, 0]))
    page.get_by_role("link", name="Play from here").last.click()
    expect(page.locator("#status")).to_contain_text("Guess 2")


def test_the_command_writes_the_page(run, tmp_path):
    assert run("solve", "-p", 2, "--save", "tree.html").code == 0
    assert (
        run("solve", "-p", 2, "--save", "-", "--format", "html").out
        == (tmp_path / "tree.html").read_bytes().decode()
    )
    assert "only for a browser" in run("verify", "tree.html").err


# A guess of one's own

WEIGHTED = mm.Game.from_words(sorted(WORDS), guesses=["chm"], scoring="wordle").with_weights(range(1, 13))
OWN = {
    **STRATEGIES,
    "weighted": lambda: mm.solve(WEIGHTED),
    "jar": lambda: mm.solve(mm.Game(3, 4).with_weights(colours=[9, 3, 2, 1])),
    "no accents": lambda: mm.solve(mm.Game.from_words(["été", "êts", "les", "tel"], accents=False)),
}


def play_own(page, typed):
    page.fill("#own-guess", typed)
    page.press("#own-guess", "Enter")


def cost_by_reference(guess, left, weights, scoring):
    masses = [
        sum(map(weights.get, part)) for part in reference.partition(guess, left, scoring=scoring).values()
    ]
    return sum(mass * math.log2(mass) for mass in masses) - 2 * weights[guess] * (guess in left)


QUICK = "bulls", "black", "jotto", "by-place", "weighted"  # each scoring


@pytest.mark.parametrize(
    "name",
    [
        *QUICK,
        *(pytest.param(name, marks=pytest.mark.slow) for name in OWN if name not in (*QUICK, "one code")),
    ],
)
def test_after_a_guess_of_ones_own_the_page_scores_and_guesses_as_the_reference(name, show):
    strategy = OWN[name]()
    game, played, page = strategy.game, tree_of(strategy), show(strategy)
    codes, scored = list(map(tuple, game.to_pegs(range(len(game))).tolist())), {"scoring": game.scoring}
    weights = dict(zip(codes, spec_of(game).weight_of.tolist(), strict=True))
    left, allowed = [codes[secret] for secret in played.secrets], codes
    text = next(text for text in game.decode(range(len(game)))[::-1] if text != strategy.opener)
    play_own(page, text)
    expect(page.locator("#detour")).to_contain_text("You left the saved strategy at guess 1.")
    for turn in itertools.count(1):
        expect(page.locator("#status")).to_contain_text(f"Guess {turn} · {len(left):,} ")
        guess = codes[game.encode(page.get_attribute("#guess", "data-guess"))]
        if turn == 1:
            assert guess == codes[game.encode(text)]
        elif len(left) * len(allowed) < 20_000:
            costs = {code: cost_by_reference(code, left, weights, game.scoring) for code in allowed}
            assert costs[guess] == pytest.approx(min(costs.values()))
        parts = reference.partition(guess, left, **scored)
        choices = pairs(page, ".choice", "one.querySelector('.left').textContent.split(' ')[0]")
        assert dict(choices[: len(choices) - page.locator(".other").count()]) == {
            short(game, key): "That's" if part == [guess] else f"{len(part):,}" for key, part in parts.items()
        }
        feedback, left = max(parts.items(), key=lambda item: len(item[1]))
        answer(page, short(game, feedback))
        if left == [guess]:
            break
        if keeps_to_hard_mode(played):
            allowed = reference._after_hints(allowed, guess, feedback)
    expect(page.locator("#status")).to_contain_text(f"Found in {turn} guess")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_links_and_undo_off_the_strategy(knuth, show):
    page = show(knuth, "#1b0w")
    status, guess = page.locator("#status"), page.locator("#guess")
    play_own(page, "1344")  # the strategy's
    expect(page.locator("#detour")).to_be_hidden()
    play_own(page, "3 4 5 6")
    expect(status).to_have_text("Guess 2 · 256 codes left · your own")
    answer(page, "0b3w")
    expect(status).to_contain_text("off the strategy")
    suggested, history = guess.text_content(), [("1122", (1, 0)), ("3456", (0, 3))]
    assert suggested == mm.solve(knuth.game, "expected-guesses", history=history).opener
    page.locator(".choice").first.press("Enter")
    expect(status).to_contain_text("Guess 4")
    link = page.evaluate("location.hash")
    assert follow(page, link.upper() + ".") == follow(page, link)
    for shown in (suggested, "3456", "1344", "1122"):
        page.keyboard.press("u")
        expect(guess).to_have_text(shown)
    follow(page, link)
    page.get_by_role("link", name="Go back to it").click()
    expect(status).to_have_text("Guess 2 · 256 codes left")
    assert "“own1296”" in follow(page, "#own1296/0b0w")[1]


def test_undo_takes_back_the_last_thing_that_was_done(knuth, show):
    page = show(knuth, "#1b0w")
    for typed in "3456", "5566", "1344":  # the last is the strategy's
        play_own(page, typed)
    for shown in "5566", "3456", "1344", "1122":
        page.keyboard.press("u")
        expect(page.locator("#guess")).to_have_text(shown)
        expect(page.locator("#notice")).to_be_hidden()
    follow(page, "#1b0w/0b1w")
    play_own(page, "5566")
    page.press("#missing summary", "Enter")
    page.press("#back", "Enter")  # "Undo the last answer"
    assert place(page) == "#1b0w"


def test_an_answer_never_goes_to_another_guess_than_the_one_that_is_typed(knuth, show):
    page = show(knuth)
    for typed, reached, where, said in [
        ("11", "", "#own-verdict", "has length 2"),
        ("1123", "#own8/end", "#question", "You typed “1123”, so that is now the guess."),
        ("1 1 2 3", "#own8/1b0w", "#status", "Guess 2"),
    ]:
        page.fill("#own-guess", typed)
        answer(page, "1b0w")
        assert place(page) == reached
        expect(page.locator(where)).to_contain_text(said)
    page = show(solved("wordle"))
    page.fill("#own-guess", "ten")
    page.locator("#guess button").first.click()
    expect(page.locator("#guess")).to_have_text("ten")


def test_hard_mode_refuses_what_the_reference_forbids(show):
    game = mm.Game(3, 3, scoring="wordle")
    page, codes = show(mm.solve(game, hard=True)), list(itertools.product(range(3), repeat=3))
    script = """([link, texts]) => texts.map((text) => {
        location.hash = link;
        dispatchEvent(new Event("hashchange"));
        document.getElementById("own-guess").value = text;
        document.getElementById("own").requestSubmit();
        return document.getElementById("own-verdict").textContent;
    })"""
    reasons = set()
    for marks in "YYG", "GXY", "YXX":  # to 121
        said = page.evaluate(script, [f"#own3/{marks}", game.decode(range(27))])
        allowed = reference._after_hints(codes, (0, 1, 0), marks.replace("X", "-"))
        assert [code for code, refusal in zip(codes, said, strict=True) if not refusal] == list(allowed)
        reasons.update(said)
    assert "Hard mode forbids “123”: after “121”, a guess must use “1” at least 2 times." in reasons
    assert "Hard mode forbids “112”: after “121”, a guess must keep “1” in place 3." in reasons


def test_long_work_has_a_sign_and_takes_no_answer(show):
    page = show(mm.solve(mm.Game(4, 7)))
    page.evaluate("() => { window.held = []; window.requestAnimationFrame = (then) => held.push(then); }")
    play_own(page, "1111")
    expect(page.locator("#working")).to_be_visible()
    page.click('.choice[data-feedback="1b0w"]')
    page.keyboard.press("u")
    page.evaluate("held.forEach((then) => then())")
    expect(page.locator("#working")).to_be_hidden()
    expect(page.locator("#status")).to_have_text("Guess 1 · 2,401 codes possible · your own")


def test_a_guess_that_is_no_code_is_refused(show):
    for name, typed, refusal in [
        ("wordle", "dog", "not among the 13 words"),
        ("no zero", "01", "starts with 0"),
        ("no zero", "11", "repeats “1”"),
        ("named", "<b> r r", "“<b>” is not one of"),
    ]:
        play_own(page := show(solved(name)), typed)
        expect(page.locator("#own-verdict")).to_contain_text(refusal)
        assert page.evaluate("location.hash") == ""
    play_own(page := show(OWN["no accents"]()), "ETS")
    expect(page.locator("#guess")).to_have_text("êts")


def test_a_game_that_is_too_large_says_so(knuth, show, monkeypatch):
    monkeypatch.setattr(html, "MAX_CODES", 1295)
    page = show(knuth, "#own5")
    expect(page.locator("#own-verdict")).to_contain_text("too large for the page")
    expect(page.locator("#own")).to_be_hidden()
    expect(page.locator("#guess")).to_have_text("1122")


def test_weights_are_told_and_shown(show):
    strategy = OWN["weighted"]()
    page = show(strategy)
    expect(page.locator("#rules")).to_contain_text("The secrets are weighted")
    expect(page.locator("#figures div").nth(2)).to_have_text(f"weighted average{strategy.average:.4f}")
    expect(page.locator("#candidates .chip").first).to_have_text(f"ten {12 / 78:.1%}")
    found = [WEIGHTED.weights[strategy.guess_counts() == count + 1].sum() for count in range(strategy.worst)]
    expect(page.locator("#distribution td:nth-child(3)")).to_have_text(
        [f"{m / 78:.1%}" if m else "" for m in found]
    )


def test_a_game_from_a_table(show, monkeypatch):
    monkeypatch.setattr(switch, "ALLOWANCE", math.inf)
    game = odd_game().with_weights({"York": 5})
    page = show(strategy := mm.solve(game))
    assert "Think of one of the strategy's 9 names." in page.text_content("#rules")
    for opener, secret in zip(ODD_NAMES, ODD_NAMES[:0:-1], strict=False):
        assert trace(page, secret.upper()) == [[turn.feedback, turn.guess] for turn in strategy.play(secret)]
        follow(page, "#")
        play_own(page, opener)
        history = []
        while not history or history[-1][1] != "win":
            guess = page.text_content("#guess")
            assert (history or guess == opener) and offered(page) == set(game.partition(guess, history))
            history.append((guess, game.score(guess, secret)))
            labels = [label for label, _ in pairs(page, ".choice", "0")]
            page.locator(".choice").nth(labels.index(history[-1][1])).press("Enter")
        assert follow(page, place(page)) == ["/".join(label for _, label in history), ""]
    monkeypatch.setattr(html, "MAX_CELLS", 8)
    page = show(mm.solve(mm.Game.from_table(max, ["x" * 300, "y", "z"]), opening=["x" * 300]))
    assert "This table is too large" in page.text_content("#own-verdict")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
