"""How long a saved page takes to open and to answer a click: python benchmarks/page.py [PEGS COLOURS]"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import mastermind_fast as mm

# Both times are the page's own, in seconds, and end when the next frame is drawn.
DRAWN = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
OPEN = f"async () => {{ {DRAWN}; return performance.now() / 1000 }}"
CLICK = f"""async () => {{
    const start = performance.now(), moved = new Promise((done) => addEventListener("hashchange", done));
    document.querySelector(".choice").click();
    await moved;
    {DRAWN};
    return (performance.now() - start) / 1000;
}}"""


def visit(browser: Browser, path: Path, opener: str) -> tuple[float, float]:
    page = browser.new_page()
    page.goto(path.as_uri())
    opened = page.evaluate(OPEN)
    assert page.text_content("#guess") == opener
    clicked = page.evaluate(CLICK)
    assert page.text_content("#status").startswith("Guess 2")
    page.close()
    return opened, clicked


def main(pegs: int = 5, colours: int = 8) -> None:
    strategy = mm.solve(mm.Game(pegs, colours))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path, start = Path(folder, "tree.html"), time.perf_counter()
        strategy.save(path)
        print(f"saved {path.stat().st_size / 1e6:.2f} MB in {time.perf_counter() - start:.2f} s")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        visits = [visit(browser, path, strategy.opener) for _ in range(5)]
        opened, clicked = map(statistics.median, zip(*visits, strict=True))
        print(f"opens in {opened:.2f} s, and answers a click in {clicked:.2f} s (medians of 5)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
