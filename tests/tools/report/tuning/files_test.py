"""The CSV and the container for Insight of real runs, as other readers see them."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import insight_reader as insight

HERE = Path(__file__).resolve().parent
SOURCE = HERE / "kernels.cpp"
STORED_TRACE = HERE.parent / "version1.trace"
TURNS = 2048
BLOCKS = 4


def shmsim(*arguments):
    command = [os.environ["SHMSIM"], *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def record(trace, turns):
    """Returns each kernel's time by ACL's events."""
    printed = shmsim("run", "-n", 1, "--trace", trace, "--", os.environ["KERNELS"], turns)
    return {name: float(time) for name, time in map(str.split, printed.splitlines())}


def report(trace, folder, *options):
    shmsim("report", trace, "--output", folder, *options)
    with (folder / "op_summary.csv").open(newline="") as file:
        rows = list(csv.DictReader(file, strict=True))
    return rows, insight.read_container((folder / "visualize_data.bin").read_bytes())


def line_with(text):
    lines = SOURCE.read_text("utf-8").splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


class Files(unittest.TestCase):
    folder: Path
    trace: Path
    times: dict[str, float]
    rows: list[dict[str, str]]
    container: insight.Container

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(" with blanks")))
        cls.trace = cls.folder / "run.trace"
        cls.times = record(cls.trace, TURNS)
        cls.rows, cls.container = report(cls.trace, cls.folder / "all")

    def test_each_launch_has_a_row_with_its_bound(self):
        columns = ("Op Name", "Task Type", "Block Num", "Mix Block Num", "Bound")
        self.assertEqual(
            [tuple(row[column] for column in columns) for row in self.rows],
            [
                ("loads", "AI_VECTOR_CORE", "4", "0", "aiv_mte2"),
                ("computes<1, float>", "AI_VECTOR_CORE", "4", "0", "aiv_vec"),
                ("waits", "MIX_AIC", "4", "8", "waiting"),
                ("idles", "AI_VECTOR_CORE", "4", "0", "launch"),
            ],
        )

    def test_the_task_duration_is_what_events_measure(self):
        for row, elapsed in zip(self.rows[:3], self.times.values(), strict=False):
            self.assertAlmostEqual(float(row["Task Duration(us)"]) / elapsed, 1, delta=0.05)

    def test_the_hit_rate_is_that_of_the_kernel(self):
        # It reads each of 64 tiles again and again, and the others read nothing.
        rates = [row["aiv_total_hit_rate(%)"] for row in self.rows]
        self.assertAlmostEqual(float(rates[0]), 100 * (1 - 64 / TURNS), places=2)
        self.assertEqual(rates[1], "N/A")

    def test_one_kernel_has_the_same_row_alone(self):
        rows, container = report(self.trace, self.folder / "one", "--kernel", "waits")
        self.assertEqual(rows, [self.rows[2]])
        details = container.sections[insight.DETAILS]
        self.assertEqual((details["op_type"], details["mix_block_dim"]), ("mix", "8"))
        table = details["mix_block_detail"]
        self.assertEqual(table["size"], [1 + BLOCKS, len(table["head_name"])])
        self.assertEqual([row["value"][0] for row in table["row"]], ["0", "1", "2", "3"])
        self.assertTrue(all(float(cell) >= 0 for row in table["row"] for cell in row["value"]))

    def test_insight_gets_the_details_of_the_longest_launch(self):
        longest = max(self.rows, key=lambda row: float(row["Task Duration(us)"]))
        details = self.container.sections[insight.DETAILS]
        self.assertEqual(details["name"], longest["Op Name"])
        self.assertAlmostEqual(details["duration"], float(longest["Task Duration(us)"]), places=2)
        bars = self.container.sections[insight.PIPE_CHART]["subblock_detail"]
        self.assertEqual({bar["block_id"] for bar in bars}, {"0", "1", "2", "3"})
        self.assertGreater(max(bar["value"] for bar in bars), 80)

    def test_insight_gets_the_source_with_figures_on_its_lines(self):
        self.assertEqual(self.container.sources[str(SOURCE)], SOURCE.read_text("utf-8").split("\n"))
        profile = self.container.sections[insight.LINES]
        lines = next(file["Lines"] for file in profile["Files"] if file["Source"] == str(SOURCE))
        copy = next(line for line in lines if line["Line"] == line_with("DataCopy("))
        self.assertEqual(len(copy["Cycles"]), len(profile["Cores"]))
        self.assertEqual(sum(copy["Instructions Executed"]), BLOCKS * TURNS)
        [[first, last]] = copy["Address Range"]
        instructions = self.container.sections[insight.INSTRUCTIONS]["Instructions"]
        self.assertIn(
            "MTE2", [one["Pipe"] for one in instructions if first <= one["Address"] <= last]
        )

    def test_insight_gets_every_operation_on_its_core_and_pipe(self):
        events = self.container.sections[insight.TIMELINE]["traceEvents"]
        place = f"{SOURCE}:{line_with('DataCopy(')}"
        copies = [one for one in events if one["args"]["code"] == place and one["tid"] == "MTE2"]
        self.assertEqual(len(copies), BLOCKS * TURNS)
        self.assertEqual(
            {one["pid"] for one in copies},
            {f"core{pair}.veccore{core}" for pair in (0, 1) for core in (0, 1)},
        )
        # For an operator, Insight reads only complete events, and only text as their names.
        self.assertEqual({(one["ph"], type(one["tid"])) for one in events}, {("X", str)})
        start, duration = (float(self.rows[0][f"Task {x}(us)"]) for x in ("Start Time", "Duration"))
        self.assertGreater(min(one["ts"] for one in copies), start)
        self.assertLess(max(one["ts"] + one["dur"] for one in copies), start + duration + 0.002)

    def test_a_changed_source_gives_only_the_lines_that_ran(self):
        older = self.folder / "older.trace"
        older.write_bytes(self.trace.read_bytes())
        os.utime(older, (0, 0))
        lines = report(older, self.folder / "older")[1].sources[str(SOURCE)]
        self.assertIn("DataCopy(", lines[line_with("DataCopy(") - 1])
        self.assertEqual(lines[0], "")

    def test_a_comparison_names_the_line_that_got_faster(self):
        record(self.folder / "half.trace", TURNS // 2)
        text = shmsim("report", "--compare", self.trace, self.folder / "half.trace")
        self.assertRegex(text, r"\n  loads .* faster, ")
        self.assertRegex(text, r"\n  idles .* the same ")
        self.assertRegex(text, rf"\n  kernels.cpp:{line_with('Exp(')} +[\d.]+ us +-[\d.]+ us ")

    def test_a_trace_of_the_first_release_gives_all_that_it_holds(self):
        rows, container = report(STORED_TRACE, self.folder / "stored")
        # The durations are those in version1.txt.
        self.assertEqual(
            [(row["PE"], row["Op Name"]) for row in rows], [("0", "relay"), ("1", "relay")]
        )
        self.assertAlmostEqual(float(rows[1]["Task Duration(us)"]), 13.7, places=1)
        self.assertEqual(container.sections.keys(), set(range(2, 7)))
        self.assertIn("pe1.core0.veccore1", container.sections[insight.LINES]["Cores"])

    def test_a_file_from_a_card_is_not_replaced(self):
        theirs = self.folder / "visualize_data.bin"
        contents = insight.HEAD.pack(16, insight.DETAILS, 3, insight.MARK) + b'{"advice":[]}\0\0\0'
        theirs.write_bytes(contents)
        with self.assertRaises(subprocess.CalledProcessError):
            shmsim("report", self.trace, "--insight", theirs)
        self.assertEqual(theirs.read_bytes(), contents)


if __name__ == "__main__":
    unittest.main()
