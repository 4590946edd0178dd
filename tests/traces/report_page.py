"""Uses the pages that report_page.sh has made, as a reader would. One browser serves for all."""
import re
from pathlib import Path

from browser import Browser, Point

WIDE = 1200, 800
NARROW = 400, 700
MOST_FRAMES = 100


class Reader(Browser):
    def text(self, selector: str) -> str:
        text: str = self.value(f"document.querySelector('{selector}').innerText")
        return text

    def shows(self, selector: str, *patterns: str) -> None:
        assert self.value(f"document.querySelector('{selector}').checkVisibility()"), selector
        for pattern in patterns:
            assert re.search(pattern, self.text(selector)), (pattern, self.text(selector))

    def hides(self, selector: str) -> None:
        assert not self.value(f"document.querySelector('{selector}').checkVisibility()"), selector

    def tells(self, *patterns: str) -> None:
        self.shows("#tip", *patterns)
        assert self.value("""(({left, top, right, bottom}, {clientWidth, clientHeight}) =>
            left >= 0 && top >= 0 && right <= clientWidth && bottom <= clientHeight)
            (tip.getBoundingClientRect(), document.documentElement)"""), "the tooltip is off screen"

    def scroll_to(self, selector: str, block: str = "center") -> None:
        self.value(f"document.querySelector('{selector}').scrollIntoView({{block: '{block}'}})")
        self.settle()

    def point(self, rank: int, date: float) -> Point:
        x, y = self.value(f"""(({{left, top}}) =>
            [left + xOf({date}), top + middleOf(rowFor({rank}))])
            (sheet.getBoundingClientRect())""")
        return x, y

    def click(self, selector: str) -> None:
        self.scroll_to(selector)
        x, y = self.value(f"""((box) => [box.left + box.width / 2, box.top + box.height / 2])
            (document.querySelector('{selector}').getBoundingClientRect())""")
        for kind in "mousePressed", "mouseReleased":
            self.mouse(kind, (x, y), button="left", clickCount=1)

    def states_drawn(self, top: str, height: str) -> set[str]:
        """Between two heights of the timeline. Any colour that is no state's is given as it is."""
        return set(self.value(f"""(() => {{
            const names = new Map(STATES.map((name) => [pixelOf(colour(name)), name]));
            const context = sheet.getContext('2d');
            const image = context.getImageData(view.left, {top}, view.width, {height});
            return [...new Set(new Uint32Array(image.data.buffer))].filter(Boolean)
                .map((pixel) => names.get(pixel) ?? pixel.toString(16));
        }})()"""))

    def hide_lines(self) -> None:
        self.click("#show-messages")
        self.click("#show-path")


def use_mouse(reader: Reader) -> None:
    reader.open("chain.html")
    reader.shows("#date", r"^\d+ \w+ 20\d\d")
    reader.scroll_to("#timeline", "end")
    reader.mouse("mouseMoved", reader.point(1, 0.5))
    reader.tells(r"MPI_Recv at plots\.c:\d+", r"waits 1 s for rank 0 \(late sender\)",
                 r"rank 0 was computing: .*plots\.c")
    reader.mouse("mouseMoved", reader.point(5, 1.07))
    reader.tells("for rank 1", "rank 1 was mostly waiting for rank 0", "lead back to rank 0")
    reader.mouse("mouseMoved", reader.point(3, 0.5))
    reader.tells(r"MPI_Iprobe", r"polls 1\.1 s for rank 1")

    start, end = reader.point(0, 1), reader.point(1, 1.1001)
    reader.mouse("mouseMoved", ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2))
    reader.tells("Message from rank 0 to rank 1", "10 MB", r"Sent at 1 s, arrives at 1\.1001 s")

    # The mouse stays where it is, and what is under it changes.
    place = reader.point(0, 1.05)
    reader.mouse("mouseMoved", place)
    reader.tells("Rank 0: MPI_Send")
    reader.value("byId('zoom-in').click()")
    reader.tells("Rank 0 computes")
    reader.value("scrollBy(0, 400)")
    reader.settle()
    reader.hides("#tip")

    reader.click("#zoom-all")
    reader.hide_lines()
    assert reader.states_drawn("middleOf(rows[3])", "1") == {"waiting"}


def use_keys(reader: Reader) -> None:
    reader.open("chain.html")
    for _ in range(20):
        if reader.value("document.activeElement.id") != "timeline":
            reader.press("Tab")
    reader.tells("Rank 0 computes")
    reader.press("ArrowRight")
    reader.tells("Rank 0: MPI_Send", "10 MB from rank 0 to rank 1")
    reader.press("ArrowLeft", "ArrowDown", "ArrowDown")
    reader.tells("Rank 2: MPI_Recv", "for rank 1")
    reader.press("Enter")
    reader.tells("Rank 1: MPI_Recv")
    reader.press("Enter", "+")
    reader.tells("Rank 0 computes")
    reader.shows("#view", r"From 2\d\d.* ms to [78]\d\d")
    reader.press("Home", "Escape")
    reader.shows("#view", r"From 0 s to 1\.1")
    reader.hides("#tip")
    reader.press("Tab", "Tab")
    reader.tells("From rank 0 to rank 1", "10 MB")
    reader.press("ArrowRight")
    reader.tells("From rank 0 to rank 2", "No message")


def use_fingers(reader: Reader) -> None:
    reader.set_screen(*NARROW, is_touch=True)
    reader.open("chain.html")
    assert reader.value("document.documentElement.scrollWidth") == NARROW[0]
    reader.scroll_to("#timeline", "end")
    reader.touch([reader.point(5, 0.9)])
    reader.tells("Rank 5: MPI_Recv", "lead back to rank 0")

    _, y = reader.point(2, 0)
    reader.touch([(170, y), (230, y)], [(140, y), (260, y)], [(80, y), (320, y)])
    assert abs(reader.value("duration / view.span") - 4) < 0.1
    before = reader.value("view.start")
    reader.touch([(300, y)], [(250, y)], [(200, y)])
    assert reader.value("view.start") > before
    reader.set_screen(*WIDE)


def explore_crowd(reader: Reader) -> None:
    reader.open("crowd.html")
    reader.shows("#pairs tbody tr", r"^900\s+17\s+3 kB")
    reader.hide_lines()
    for scheme, paper in ("dark", "rgb(18, 22, 28)"), ("light", "rgb(255, 255, 255)"):
        reader.set_scheme(scheme)
        assert reader.value("getComputedStyle(document.body).backgroundColor") == paper
        # The page hears of the new scheme some frames later.
        for _ in range(MOST_FRAMES):
            states = reader.states_drawn("AXIS_HEIGHT", "view.height") - {"in-mpi"}
            if states == {"computing", "waiting"}:
                break
            reader.settle()
        else:
            raise AssertionError((scheme, states))

    reader.click("#rows-in")
    reader.shows("#view", "rank 256 to rank 767")
    reader.click("#go-rank")
    reader.press(*"701", "Enter")
    reader.shows("#view", r"rank 69\d to rank 71\d")
    reader.tells(r"Rank 701: MPI_Sendrecv at plots\.c:\d+", "for rank 700", "was computing")
    fused = "rowFor(705).stretches.find(({type, site}) => type === 'fused' && site >= 0)"
    reader.mouse("mouseMoved", reader.point(705, reader.value(f"middleOfStretch({fused})")))
    reader.tells(r"\d+ calls? and the code between", r"Longest call: MPI_Sendrecv at plots\.c")
    reader.click("#excerpt")
    assert reader.value("view.span < duration / 8")
    reader.tells(r"Rank 701(: MPI_\w+ at| computes)")


def read_other_runs(reader: Reader) -> None:
    reader.open("failed.html")
    reader.shows("#headline", "The run failed after 1 s")
    reader.shows("main > section", "^deadlock", r"plots\.c")
    reader.scroll_to("#timeline")
    reader.mouse("mouseMoved", reader.point(1, 0.5))
    reader.tells("MPI_Recv", "never returned")

    reader.open("relay.html")
    reader.scroll_to("#timeline")
    reader.mouse("mouseMoved", reader.point(1, 0.6))
    reader.tells("for rank 1, thread 1", "lead back to rank 0")
    reader.shows("#threads", "main")

    reader.open("nothing.html")
    reader.shows("#findings", "takes no simulated time")
    reader.hides("#timeline")
    assert not re.search("NaN|undefined|Infinity|null", reader.text("body"))

    reader.open("hostile.html")
    reader.shows("#findings", "Load imbalance: rank 5", "Slow link: </script><b>bold<!-- holds")
    reader.shows("#command", "</script><b>bold")
    reader.click("#links canvas")
    reader.tells("<b>bold")
    assert reader.value("document.querySelectorAll('b').length") == 0

    reader.open("large.html")
    reader.scroll_to("#timeline")
    reader.mouse("mouseMoved", reader.point(2000, 0.5))
    reader.tells(r"Ranks \d+–\d+", "100% computing")


def main() -> None:
    reader = Reader(Path("profile").resolve())
    try:
        reader.set_screen(*WIDE)
        for use in use_mouse, use_keys, use_fingers, explore_crowd, read_other_runs:
            use(reader)
    finally:
        reader.close()


main()
