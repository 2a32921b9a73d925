"""Uses the page with a real pointer and keyboard, and judges it by its pixels and its text.

The page's own code is asked only where a time and a row are on the screen.
"""

import functools
import json
import os
import pathlib
import re
import struct
import subprocess
import tempfile
import unittest
import zlib

import browsers

BUILD = pathlib.Path(os.environ["SHMSIM_BUILD"])
HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[2]
PATH, SELECTED, FINDING = [213, 18, 60], [0, 51, 255], [224, 0, 224]
WAIT = "aclshmem_signal_wait_until"

folder: pathlib.Path
browser: browsers.Browser


def setUpModule():
    global folder, browser  # noqa: PLW0603
    folder = pathlib.Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(" page")))
    program = os.environ["BROWSER"]
    kind = browsers.Firefox if "firefox" in pathlib.Path(program).name else browsers.Chromium
    browser = kind(program, folder / "profile")
    unittest.addModuleCleanup(browser.close)


def shmsim(*arguments):
    return subprocess.run([BUILD / "bin/shmsim", *arguments], capture_output=True, check=False)


def page_of(trace):
    page = trace.with_suffix(".html")
    result = shmsim("report", trace, "--html", page)
    assert result.returncode == 0, result
    return page


@functools.cache
def recorded(program, pes, *more):
    trace = folder / f"{pathlib.Path(program).name}-{pes}-{'-'.join(more)}.trace"
    checks = "faulty" in program
    result = shmsim(
        *["run", "-n", str(pes), "--trace", trace, *["--check"] * checks, "--"],
        *[BUILD / program, "{npes}", "{pe}", "{ipport}", *more],
    )
    assert result.returncode == 66 * checks, result
    return page_of(trace)


def ring(pes):
    return recorded("examples/all_reduce", pes)


def faulty(pes, mode):
    return recorded("tests/tools/report/report_faulty", pes, mode)


def source_at(mark):
    lines = (HERE / "programs/faulty.cpp").read_text().splitlines()
    return next(
        (n, text.strip()) for n, text in enumerate(lines, 1) if text.endswith(f"at: {mark}")
    )


@functools.cache
def relay():
    """Three PEs, in ns. PE n waits until 1000 n, then adds for 700, and signals for
    10. That lands 290 later, while its core polls. On PE 0 three copies overlap."""

    def event(kind, track, label, start, end, more=""):
        times = f"start: {start * 1000} duration: {(end - start) * 1000}"
        return f"events {{kind: {kind} track: {track} label: {label} {times} {more}}}"

    frames = b""
    for pe in range(3):
        at = 1000 * pe
        names = ["kernel", "wait", "add", "signal", "poll", "long", "short", "late"]
        parts = [
            f'process: {pe} identity {{pe: {pe} program: "relay" cycle: 1000}} last: true',
            "tracks {kind: STREAM} tracks {kind: PIPE} tracks {kind: PIPE pipe: PIPE_MTE2}",
            "tracks {kind: PIPE index: 1}",
            *(f'labels {{name: "{name}"}}' for name in names),
            *(event("BEGIN", track, 0, 0, 0) for track in (0, 1)),
            event("BEGIN", 3, 0, 0, 0, "amount: 1"),
            event("WAIT", 1, 1, 0, at, f"cause_writer {{pe: {pe - 1} track {{kind: PIPE}}}}")
            * (pe > 0),
            event("OPERATION", 1, 2, at, at + 700),
            event("OPERATION", 1, 3, at + 700, at + 710, "landing {first: 300000}"),
            event("OPERATION", 1, 4, at + 710, at + 1100),
            event("OPERATION", 2, 5, 100, 600) * (pe == 0),
            event("OPERATION", 2, 6, 200, 300) * (pe == 0),
            event("OPERATION", 2, 7, 400, 900) * (pe == 0),
            *(event("END", track, 0, at + 1100, at + 1100) for track in (0, 1, 3)),
        ]
        chunk = subprocess.run(
            [os.environ["PROTOC"], "--encode=shmsim.trace.wire.Chunk", "proto/trace.proto"],
            input=" ".join(parts).encode(),
            stdout=subprocess.PIPE,
            cwd=ROOT,
            check=True,
        ).stdout
        frames += struct.pack("<II", len(chunk), zlib.crc32(chunk)) + chunk
    trace = folder / "relay.trace"
    trace.write_bytes(
        struct.pack("<8sIIQQII", b"SHMSIMTR", 1, 0, 40 + len(frames), 0, 3, 0) + frames
    )
    return page_of(trace)


def call(function, *arguments):
    return browser.evaluate(f"({function})(...{json.dumps(arguments)})")


def text(selector):
    return call("s => document.querySelector(s).innerText", selector)


def tooltip():
    return call("() => document.querySelector('#tooltip:not([hidden])')?.innerText ?? ''")


def element(selector):
    """A point in it, once it is in the window."""
    return call(
        """s => {
          const element = document.querySelector(s);
          element.scrollIntoView({block: 'center'});
          const box = element.getBoundingClientRect();
          return [box.left + Math.min(box.width / 2, 60), box.top + Math.min(box.height / 2, 8)];
        }""",
        selector,
    )


def click(selector):
    point = element(selector)
    browser.settle()
    browser.click(point)


def point(row, ns=None):
    """Without a time, the point is on the PE's name."""
    return call(
        """(name, ns) => {
          const {left, top} = canvas.getBoundingClientRect();
          const y = view.middleOf(run.rows.find(row => nameOf(row) === name));
          return [left + (ns === null ? 20 : view.x(ns * 1000)), top + y];
        }""",
        row,
        ns,
    )


def pixels(color):
    """The points of the timeline, right of the names, that have this very colour."""
    return call(
        """color => {
          const {left, top} = canvas.getBoundingClientRect(), {width, height} = canvas, found = [];
          const {data} = canvas.getContext('2d').getImageData(0, 0, width, height);
          for (let i = 0; i < data.length; i += 4) {
            if (i / 4 % width >= GUTTER && color.every((part, n) => data[i + n] === part)) {
              found.push([left + i / 4 % width, top + Math.floor(i / 4 / width)]);
            }
          }
          return found;
        }""",
        color,
    )


def bounds(points):
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def names_drawn():
    """With where each is, when the timeline is drawn once more."""
    return call("""() => {
      const pen = canvas.getContext('2d'), drawn = [];
      pen.fillText =
          (text, x, y) => x < GUTTER && y > AXIS && y < view.height && drawn.push([text, y]);
      redraw();
      delete pen.fillText;
      return drawn;
    }""")


def shown_ns():
    units = {"ps": 1e-3, "ns": 1, "us": 1e3}
    return [float(n) * units[unit] for n, unit in re.findall(r"([\d.]+) (\ws)", text("#range"))]


def choose_core(index):
    call("() => cores.focus()")
    browser.press("ArrowDown " * (index + 1))


def top_pe():
    return next(name[2:] for name, _ in names_drawn() if "PE" in name)


def scroll_rows_to(row):
    while (off := point(row)[1] - element("#viewport")[1] - 200) > 150:
        x, y = element("#viewport")
        before = call("() => view.viewport.scrollTop")
        browser.wheel((x + 400, y + 100), round(min(off, 400)))
        browser.until(f"view.viewport.scrollTop > {before}")


class PageTest(unittest.TestCase):
    def open(self, page, size=(1300, 800)):
        browser.resize(*size)
        browser.open(page)

    def tearDown(self):
        self.assertEqual(browser.evaluate("errors"), [])

    def assert_marked(self, row, start, end):
        """The box of the selection is around these times, and in the window."""
        (left, y), (right, _) = point(row, start), point(row, end)
        near = [p for p in pixels(SELECTED) if abs(p[1] - y) < 3]
        self.assertTrue(near, f"{row} has no mark")
        self.assertAlmostEqual(bounds(near)[0], left, delta=7)
        self.assertAlmostEqual(bounds(near)[2], right, delta=7)
        self.assertTrue(0 < y < browser.evaluate("innerHeight"))


class Hovering(PageTest):
    def test_an_operation_has_its_true_duration(self):
        self.open(relay())
        for at, name, start, length in [
            (150, "long", 100, 500),
            (250, "short", 200, 100),
            (500, "long", 100, 500),
            (800, "late", 400, 500),
        ]:
            browser.hover(point("PE 0 core 0 MTE2", at))
            self.assertEqual(tooltip(), f"{name}\nPE 0 core 0 MTE2\n{length} ns from {start} ns")

    def test_a_sliver_can_be_hit(self):
        self.open(relay())
        browser.hover(point("PE 1 core 0 S", 1705))
        self.assertRegex(tooltip(), "^signal\n.*\n10.0 ns")

    def test_no_tooltip_outlasts_a_move_of_the_view(self):
        for move in [
            lambda at: browser.press("w"),
            lambda at: browser.press("d"),
            lambda at: browser.wheel(at, -120, control=True),
            lambda at: browser.wheel(at, 120),
        ]:
            self.open(ring(16))
            at = point("PE 0 stream 0", sum(shown_ns()) / 2)
            browser.hover(at)
            before = tooltip()
            self.assertIn("PE 0 stream 0", before)
            move(at)
            browser.until(f"tooltip.hidden || tooltip.innerText !== {json.dumps(before)}")


class Marking(PageTest):
    def test_a_wait_is_marked_and_leads_to_the_write_that_ended_it(self):
        self.open(relay())
        browser.click(point("PE 1 core 0 S", 500))
        self.assertIn("waited for signal on PE 0 core 0 S", text("#selected"))
        click("#cause")
        self.assertRegex(text("#selected"), "^signal PE 0 core 0 S · 10.0 ns from 700 ns")
        self.assert_marked("PE 0 core 0 S", 700, 710)

    def test_an_arrow_starts_on_the_write(self):
        self.open(relay())
        browser.click(point("PE 2 core 0 S", 500))
        wait, write = point("PE 2 core 0 S", 2000), point("PE 1 core 0 S", 1710)
        line = [p for p in pixels(SELECTED) if write[1] + 14 < p[1] < wait[1] - 14]
        self.assertGreater(len(line), 10)
        for x, y in line:
            share = (y - write[1]) / (wait[1] - write[1])
            self.assertAlmostEqual(x, write[0] + share * (wait[0] - write[0]), delta=4)

    def test_the_longest_waits_have_a_next_and_a_previous(self):
        self.open(relay())
        self.assertEqual(pixels(SELECTED), [])
        click("#waits .link")
        self.assert_marked("PE 2 core 0 S", 0, 2000)
        click("#next")
        self.assert_marked("PE 1 core 0 S", 0, 1000)
        self.assertIn("PE 1 core 0 S", text("#waits [aria-current]"))
        click("#previous")
        self.assert_marked("PE 2 core 0 S", 0, 2000)
        browser.press("Escape")
        self.assertEqual(pixels(SELECTED), [])

    def test_the_path_can_be_walked_from_any_step(self):
        self.open(relay())
        click("#path-route tr:nth-child(3)")
        self.assert_marked("PE 1 core 0 S", 1000, 1700)
        browser.press("n")
        self.assert_marked("PE 1 core 0 S", 1700, 1710)
        browser.press("n")
        self.assertIn("290 ns on its way", text("#selected"))
        browser.press("n")
        self.assert_marked("PE 2 core 0 S", 2000, 2700)
        self.assertIn("PE 2", text("#path-route [aria-current]"))
        browser.press("p p p p p p p p")
        self.assert_marked("PE 0 core 0 S", 0, 700)
        self.assertEqual(text("#position"), "Step of the critical path: 1 of 9")
        click("#show-all")
        browser.click(point("PE 2 core 0 S", 2900))
        self.assertEqual(text("#position"), "Step of the critical path: 9 of 9")

    def test_a_long_wait_of_a_ring_leads_to_the_signal_of_the_left_pe(self):
        self.open(ring(16))
        click("#fold")
        rows = call("() => [...document.querySelectorAll('#waits tr')].map(row => row.innerText)")
        number, row = next((n, row) for n, row in enumerate(rows, 1) if WAIT in row)
        pe, core = map(int, re.findall(r"PE (\d+) core (\d)", row)[0])
        click(f"#waits tr:nth-child({number})")
        self.assertIn("all_reduce.cpp:26", text("#selected"))
        marked = [y for _, y in pixels(SELECTED)]
        self.assertTrue(any(abs(y - point(f"PE {pe} core {core} S")[1]) < 3 for y in marked))
        browser.press("c")
        self.assertRegex(
            text("#selected"), f"^aclshmemx_signal_op.* PE {(pe - 1) % 16} core {core} S"
        )
        self.assertIn("all_reduce.cpp:25", text("#selected"))

    def test_the_path_of_a_ring_leads_back_to_the_start(self):
        self.open(ring(4))
        click("#show-all")
        browser.press("p")
        at, count = map(int, re.findall(r"\d+", text("#position")))
        self.assertEqual(at, count)
        browser.press("p " * count)
        self.assertRegex(text("#selected"), "PE . host · .* from 0 ns")
        self.assertTrue(pixels(SELECTED))

    def test_a_double_click_zooms_to_a_slice(self):
        self.open(relay())
        browser.double_click(point("PE 1 core 0 S", 1300))
        self.assertEqual(shown_ns(), [986, 1714])


class Findings(PageTest):
    def assert_parties(self, *parties):
        """Each is a row, a mark in the source, and which turn of its line it is."""
        marks = pixels(FINDING)
        for row, _, _ in parties:
            y = point(row)[1]
            self.assertTrue(any(abs(p[1] - y) < 3 for p in marks), row)
            self.assertLess(y, browser.evaluate("innerHeight"), row)
        for row, mark, turn in parties:
            line, source = source_at(mark)
            self.assertIn(f"{line} | {source}", text("#findings"))
            number = 1 if text(".remark").startswith(f"faulty.cpp:{line}:") else 2
            click(f".remark.party:nth-child({number})")
            self.assertIn(f" {row} · ", text("#selected"))
            self.assertIn(f"faulty.cpp:{line}", text("#selected"))
            earlier = call("""() => {
              const {row, slice, start} = selection.mark, starts = new Set();
              for (let i = row.first; i < row.last; ++i) {
                if (!isWait(i) && labelOf(i) === labelOf(slice) && markOf(i).start < start) {
                  starts.add(markOf(i).start);
                }
              }
              return starts.size;
            }""")
            self.assertEqual(earlier, turn, row)

    def test_a_race_marks_both_accesses_although_their_pes_are_far_apart(self):
        self.open(faulty(16, "race"))
        self.assert_parties(("PE 15 core 0 MTE2", "read", 0), ("PE 0 core 0 MTE3", "put", 1))

    def test_a_hazard_marks_the_turn_of_the_loop_that_it_means(self):
        self.open(faulty(1, "hazard"))
        self.assert_parties(("PE 0 core 0 MTE2", "load", 1), ("PE 0 core 0 V", "add", 0))

    def test_a_fault_that_ends_the_run_has_its_source(self):
        self.open(faulty(1, "fatal"))
        self.assertIn("{} | {}".format(*source_at("overrun")), text("#findings"))


class Layout(PageTest):
    def test_rows_have_names_however_many_pes_there_are(self):
        self.open(ring(32))
        names = [name for name, _ in names_drawn()]
        for name in ["▾ PE 1", "host", "stream 0", "core 1 S", "core 1 MTE3"]:
            self.assertIn(name, names)

    def test_a_fold_keeps_the_place(self):
        for pe, page in [(7, ring(16)), (2, relay())]:
            self.open(page)
            scroll_rows_to(f"PE {pe} stream 0")
            browser.press("w w")
            times, y = shown_ns(), dict(names_drawn())[f"▾ PE {pe}"]
            at = call("y => [40, canvas.getBoundingClientRect().top + y]", y)
            for sign in "▸▾":
                browser.click(at)
                self.assertAlmostEqual(dict(names_drawn())[f"{sign} PE {pe}"], y, delta=1)
                self.assertEqual(shown_ns(), times)

    def test_a_change_of_layout_keeps_the_place(self):
        self.open(ring(32))
        scroll_rows_to("PE 20 stream 0")
        browser.press("w w")
        times = shown_ns()
        place = top_pe()
        for change in [
            lambda: click("#fit"),
            lambda: click("#fit"),
            lambda: choose_core(0),
            lambda: click("#fold"),
            lambda: click("#fold"),
            lambda: browser.resize(1000, 700),
        ]:
            change()
            self.assertEqual((top_pe(), shown_ns()), (place, times))
        self.assertIn("other cores", dict(names_drawn()))

    def test_a_change_of_layout_keeps_the_marked_row_where_it_is(self):
        self.open(ring(32))
        scroll_rows_to("PE 20 stream 0")
        at = point("PE 20 stream 0", sum(shown_ns()) / 2)
        browser.click(at)
        for _ in range(2):
            browser.click(call("() => (({x, y}) => [x + 5, y + 5])(fit.getBoundingClientRect())"))
            self.assertAlmostEqual(point("PE 20 stream 0")[1], at[1], delta=8)

    def test_a_drag_moves_and_neither_folds_nor_marks(self):
        self.open(relay())
        browser.press("w w w")
        start, end = shown_ns()
        x, y = point("PE 1 core 0 S", 1500)
        name = point("PE 1 core 0 S")
        browser.drag((x, y), (x - 20, y), (x - 100, y))
        width = point("PE 1 core 0 S", end)[0] - point("PE 1 core 0 S", start)[0]
        self.assertAlmostEqual(shown_ns()[0], start + (end - start) * 100 / width, delta=3)
        browser.drag((x, y), (x - 50, y), name)
        browser.drag(name, (name[0] + 30, y), name)
        self.assertIn("▾ PE 1", dict(names_drawn()))
        self.assertEqual(pixels(SELECTED), [])

    def test_keys_work_at_once_and_after_any_control(self):
        self.open(relay())
        for focus in ["", "#arrows", "#zoom-in"]:
            if focus:
                click(focus)
            start, end = shown_ns()
            browser.press("w")
            self.assertAlmostEqual(shown_ns()[1] - shown_ns()[0], 0.8 * (end - start), delta=3)
        choose_core(0)
        start, _ = shown_ns()
        browser.press("a")
        self.assertLess(shown_ns()[0], start)
        self.assertEqual(call("() => cores.value"), "core 0")

    def test_hidden_rows_show_only_hand_overs_that_happened(self):
        for hide in [
            lambda: browser.click(point("PE 1 stream 0")),
            lambda: click("#fold"),
            lambda: choose_core(1),
        ]:
            self.open(relay())
            hide()
            red = pixels(PATH)
            for pe in range(3):
                for ns in (100, 600):
                    x, y = point(f"PE {pe} core 0 S", 1000 * pe + ns)
                    here = [p for p in red if abs(p[0] - x) < 2]
                    self.assertTrue(here and all(abs(p[1] - y) < 12 for p in here), (pe, ns, here))

    def test_no_column_is_cut_off(self):
        self.open(ring(16))
        for width in (1900, 1300, 1100, 640):
            browser.resize(width, 800)
            cut = call("""() => [...document.querySelectorAll('td, th')].filter(cell => {
              const box = cell.closest('.scroller'), {right} = cell.getBoundingClientRect();
              return right > box.getBoundingClientRect().left + box.clientWidth + 1 ||
                  right > innerWidth || cell.scrollWidth > cell.clientWidth + 1;
            }).map(cell => cell.closest('section').id)""")
            self.assertEqual(set(cut), set(), width)


class OtherRuns(PageTest):
    def test_a_trace_of_the_first_release(self):
        trace = folder / "version1.trace"
        trace.write_bytes((HERE / "version1.trace").read_bytes())
        self.open(page_of(trace))
        self.assertIn("aclrtFree", text("#selected"))
        click("#waits tr:nth-child(3)")
        self.assertIn("waited for aclshmemx_signal_op on PE 0 core 1 S", text("#selected"))

    def test_an_empty_trace(self):
        trace = folder / "empty.trace"
        self.assertEqual(shmsim("run", "-n", "1", "--trace", trace, "--", "true").returncode, 0)
        self.open(page_of(trace))
        browser.press("n w c")
        click("#timeline")
        self.assertIn("The trace is empty", text("#notices"))
        self.assertIn("Showing", text("#range"))


if __name__ == "__main__":
    unittest.main()
