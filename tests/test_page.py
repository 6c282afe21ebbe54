"""The page, played in a real Chromium."""

import random
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import mastermind_fast as mm
from mastermind_fast.games.looks import colours_of

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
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
    "one code": lambda: mm.solve(mm.Game(1, 1)),
}


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("the page's tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Open a strategy at a phone's width. The page must raise no error, and ask for nothing but itself."""
    page, faults, path = browser.new_page(viewport={"width": 340, "height": 700}), [], tmp_path / "tree.html"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))

    def show(strategy, link=""):
        strategy.save(path)
        page.goto(path.as_uri() + link)
        return page

    yield show
    page.close()
    assert faults == []


def short(game, feedback):
    return game._spec.scoring.short(game.feedbacks.index(feedback))


def pairs(page, selector, second):
    return page.eval_on_selector_all(selector, f"all => all.map(one => [one.dataset.feedback, {second}])")


def answer(page, feedback):
    page.click(f'.choice[data-feedback="{feedback}"]')


def trace(page, typed):
    page.fill("#secret", typed)
    page.press("#secret", "Enter")
    return pairs(page, "#traced li", "one.dataset.guess")


@pytest.mark.parametrize("name", STRATEGIES)
def test_whole_games_follow_the_strategy(name, show):
    strategy = STRATEGIES[name]()
    game, played, page = strategy.game, strategy._played, show(strategy)
    given = [[short(game, game.feedbacks[id_]), game.decode(guess)] for guess, id_ in played.history]
    hardest = played.secrets[strategy.guess_counts().argmax()]
    for secret in game.decode([hardest, random.Random(name).choice(played.secrets)]):
        turns, branch = strategy.play(secret), strategy
        for number, turn in enumerate(turns, 1):
            expect(page.locator("#status")).to_contain_text(f"Guess {number} · {sum(branch.distribution):,} ")
            assert page.text_content("#guess") == turn.guess.replace(" ", "")
            offered = pairs(page, ".choice", "one.querySelector('.left').textContent.split(' ')[0]")
            assert offered == [
                *([short(game, key), f"{sum(part.distribution):,}"] for key, part in branch.branches.items()),
                *[[short(game, game.feedbacks[-1]), "That's"]] * branch.distribution[0],
            ]
            answer(page, short(game, turn.feedback))
            branch = branch.branches.get(turn.feedback)
        expect(page.locator("#status")).to_contain_text(f"Found in {len(turns)} guess")
        rows = given + [[short(game, turn.feedback), turn.guess] for turn in turns]
        assert pairs(page, "#turns li", "one.dataset.guess") == trace(page, secret) == rows
        assert page.evaluate("document.documentElement.scrollWidth") == 340
        page.click("#restart")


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
    answer(page, "4b0w")
    page.click("#undo")
    expect(page.locator("#status")).to_contain_text("Guess 1")
    page.goto("about:blank")
    page.goto(link)
    expect(guess).to_have_text("3526")


@pytest.mark.parametrize(
    ("link", "guess"), [("#1b0w/3b1w/0b0w", "1344"), ("#4b0w/1b0w", "1122"), ("#%", "1122")]
)
def test_a_link_that_leaves_the_tree_stops_there(link, guess, knuth, show):
    page = show(knuth, link)
    expect(page.locator("#notice")).to_contain_text("leaves this strategy")
    expect(page.locator("#guess")).to_have_text(guess)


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


def test_tiles_step_through_the_possible_marks(show):
    page = show(mm.solve(mm.Game.from_words(WORDS, scoring="wordle"), opening=["cat"]))
    tiles = page.locator("#guess button")
    for place, left in [
        (0, {"--G", "--Y", "-YG", "-GY", "-GG"}),
        (0, {"G-G", "GGG"}),  # no word has a c elsewhere
        (1, {"G-G"}),
        (1, {"GGG"}),
        (1, {"G-G", "GGG"}),
    ]:
        tiles.nth(place).click()
        assert {marks for marks, shown in pairs(page, ".choice", "!one.hidden") if shown} == left
    expect(page.get_by_role("img", name="cat: in place, absent, in place")).to_be_visible()


def test_the_figures_and_the_proof(knuth, show):
    page = show(knuth)
    expect(page.locator("#figures dd")).to_have_text(["1,296", "5,801", "4.4761", "5"])
    expect(page.locator("#distribution td:nth-child(2)")).to_have_text(["1", "6", "62", "533", "694"])
    expect(page.locator("#proof")).to_have_text("Not proven optimal.")
    expect(show(mm.optimal(mm.Game(2, 3))).locator("#proof")).to_contain_text("Proven optimal")
    expect(show(STRATEGIES["by-place"]()).locator("#proof")).to_contain_text("keeps to hard mode")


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
    check(show(STRATEGIES["named"]()), "red green red", spellings, {"r g b": "could be blue or black"})
    check(show(STRATEGIES["wordle"]()), "cat", [" CAT "], {"chm": "not among the secrets"})
    check(show(mm.solve(mm.Game(2, symbols="aA-"))), "A-", ["A-", "A -"], {"b-": "not one of"})


def test_the_tree_opens_branch_by_branch(show):
    strategy = mm.solve(mm.Game(2, 4))
    page = show(strategy)
    guesses = page.locator("#outline .code")
    expect(guesses).to_have_count(1)
    while (closed := page.locator("#outline details:not([open]) > summary")).count():
        closed.first.click()
        expect(page.locator("#outline details[open]:not(:has(ul))")).to_have_count(0)
    expect(guesses).to_have_text(strategy.game.decode(strategy._played.tree[:, 0]))
    page.get_by_role("link", name="Play from here").last.click()
    expect(page.locator("#status")).to_contain_text("Guess 2")


def test_the_command_writes_the_page(run, tmp_path):
    assert run("solve", "-p", 2, "--save", "tree.html").code == 0
    assert (
        run("solve", "-p", 2, "--save", "-", "--format", "html").out
        == (tmp_path / "tree.html").read_bytes().decode()
    )
    assert "only for a browser" in run("verify", "tree.html").err


def test_symbols_keep_the_colours_that_they_name():
    assert colours_of("RGBYWK") == ["red", "green", "blue", "yellow", "white", "black"]
    assert colours_of(["1", "b", "Blue", "red"]) == ["green", "brown", "blue", "red"]
    assert len(set(colours_of("123456789ABCDEFGHIJ"))) == 12
