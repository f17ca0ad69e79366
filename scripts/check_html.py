"""Opens HTML reports in headless Chromium and clicks through them.

Arguments: the binary, and optionally a folder in which to keep screenshots.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

SOLUTIONS = Path(__file__).resolve().parent.parent / "testdata/solutions"
PROBLEMS = SOLUTIONS.with_name("problems")
MARKUP = "<img src=x onerror=alert(1)><!--<script>"


def make_report(hardcase: str, folder: Path, name: str, *arguments: str | Path) -> str:
    command: list[str | Path] = [hardcase, "check", *arguments, "--html", name]
    code = subprocess.call(command, cwd=folder, stdout=subprocess.DEVNULL)
    if code != 1:
        sys.exit(f"{command} exited with {code}, not 1")
    return (folder / name).as_uri()


def check_one_solution(page: Page, shots: Path) -> None:
    expect(page.locator("#conclusion")).to_contain_text("1 solution on")
    page.screenshot(path=shots / "one.png")
    detail = page.locator("#detail")
    expect(detail).to_be_hidden()
    page.locator("#failures").get_by_role("button", name="WA on edge/diagonal-01").click()
    expect(detail.locator(".expected")).to_have_text("- -1")
    expect(detail.locator(".found")).to_have_text("+ 2")
    expect(detail.locator("img")).to_have_js_property("naturalWidth", 65)
    page.screenshot(path=shots / "small-failure.png")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="edge/diagonal-01", exact=True).click()
    expect(detail).to_contain_text("2x2 board")
    page.keyboard.press("Escape")
    page.locator("button.mark.WA").last.click()
    expect(detail).to_contain_text("1000x450 board")
    page.screenshot(path=shots / "large-failure.png")
    detail.get_by_role("button", name="Close").click()
    page.locator("button.mark.AC").first.click()
    expect(detail).to_contain_text("ms of 2000 ms")
    expect(detail.locator("img")).to_have_count(0)


def check_many_solutions(page: Page, shots: Path) -> None:
    rows = page.locator("tbody tr:visible")
    expect(rows).to_have_count(100)
    page.screenshot(path=shots / "hundred.png")
    page.get_by_label("only failed solutions").check()
    expect(rows).to_have_count(50)

    rows.filter(has_text="broken.c").get_by_role("button", name="see why").click()
    expect(page.locator("#detail pre")).to_contain_text("error")
    page.keyboard.press("Escape")
    rows.filter(has_text=MARKUP).locator("button.mark").first.click()
    expect(page.locator("#detail .found")).to_have_text(f"+ </script>{MARKUP}\\x00\\xff")
    expect(page.locator("img[src='x']")).to_have_count(0)


def check_conversation(page: Page, shots: Path) -> None:
    page.locator("#failures").get_by_role("button").first.click()
    expect(page.locator("#detail .conversation .solution").last).to_contain_text("solution   | ")
    expect(page.locator("#detail .conversation .interactor").last).to_contain_text("| >")
    page.screenshot(path=shots / "conversation.png")


def check_scores(page: Page, shots: Path) -> None:
    expect(page.locator(".audit .bar.AC")).to_have_count(1)
    expect(page.locator(".audit")).to_contain_text("solutions against groups")
    # The limit is in the middle, and a quick solution's bar is as short as its time.
    bar, track = (page.locator(part).first.bounding_box() for part in (".bar.AC", ".track"))
    percent = int(page.locator(".plot > span").nth(1).inner_text().rstrip("%"))
    if not bar or not track or abs(200 * bar["width"] / track["width"] - percent) > 1:
        sys.exit(f"the bar {bar} is not {percent}% of half of {track}")
    page.screenshot(path=shots / "scores.png")
    page.get_by_role("button", name="20/100").click()
    expect(page.locator("#detail .groups")).to_contain_text("20/20")


def write_hundred(folder: Path) -> None:
    folder.mkdir()
    wrong = sorted(SOLUTIONS.glob("wrong_answer/[!l]*.c"))
    for number in range(98):
        is_right = number % 2 == 0 or number == 97
        source = SOLUTIONS / "accepted/line_sums.c" if is_right else wrong[number // 2 % len(wrong)]
        shutil.copy(source, folder / f"{number:02} 풀이 {source.name}")
    (folder / "broken.c").write_text("(")
    hostile = f'#include <stdio.h>\nint main() {{ printf("</script>{MARKUP}%c%c", 0, 255); }}'
    (folder / f"{MARKUP}.c").write_text(hostile)


def main() -> None:
    hardcase = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = Path(temporary)
        shots = Path(sys.argv[2]) if len(sys.argv) > 2 else folder
        write_hundred(folder / "group")
        built_in, wrong = "--problem=rectangle-escape", SOLUTIONS / "wrong_answer/last_row.rs"
        one = make_report(hardcase, folder, "one.html", built_in, wrong)
        many = make_report(hardcase, folder, "many.html", built_in, "group", "--skip=max")

        stuck = PROBLEMS / "guess/solutions/wrong_answer/stuck.c"
        talk = make_report(hardcase, folder, "talk.html", stuck)
        audit = [hardcase, "verify", f"--problem={PROBLEMS}/inversions", "--html=scores.html"]
        subprocess.run(audit, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        pages = {
            one: check_one_solution,
            many: check_many_solutions,
            talk: check_conversation,
            (folder / "scores.html").as_uri(): check_scores,
        }

        chromium = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_viewport_size({"width": 1500, "height": 800})
        surprises: list[str] = []
        page.on("pageerror", lambda error: surprises.append(error.message))
        page.on("dialog", lambda dialog: surprises.append(f"a dialog: {dialog.message}"))
        loaded: list[str] = []
        page.on("request", lambda request: loaded.append(request.url))
        for url, check in pages.items():
            page.goto(url)
            check(page, shots)
        surprises += [url for url in loaded if url not in pages and url[:5] != "data:"]
        if surprises:
            sys.exit("\n".join(surprises))
    print("The HTML reports work in Chromium.")


if __name__ == "__main__":
    main()
