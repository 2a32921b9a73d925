"""Types commands into a real gdb that `shmsim run --gdb 1` has started, and reads its answers."""

import os
import pathlib
import re
import subprocess
import unittest

BUILD = pathlib.Path(os.environ["SHMSIM_BUILD"])
SOURCE = pathlib.Path(__file__).with_name("debuggee.cpp").read_text().splitlines()
FAULT = "shmsim has stopped this PE at a fault"


def at(mark):
    line = next(number for number, text in enumerate(SOURCE, 1) if text.endswith("// at: " + mark))
    return f"debuggee.cpp:{line}"


class Session:
    """Runs to its end at once. `session[command]` is what a command printed the last time."""

    def __init__(self, starter, commands, environment=None):
        typed = "".join(f"echo \\n@@\\n\n{command}\n" for command in commands)
        result = subprocess.run(
            starter,
            input="set prompt\nset width 0\n" + typed + "echo \\n@@\\n\n",
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=300,
            check=False,
            env=os.environ | {"DEBUGINFOD_URLS": ""} | (environment or {}),
        )
        self.status = result.returncode
        self.output = result.stdout
        of_gdb = re.sub(r"\[PE 0\] .*\n", "", result.stdout)
        self.answers = dict(zip(commands, of_gdb.split("\n@@\n")[1:], strict=False))
        assert "Python Exception" not in self.output, self.output

    def __getitem__(self, command):
        return re.sub(r"^\$\d+ = ", "", self.answers[command].strip())


def debug(kernel, *commands, options=()):
    return Session(
        [
            BUILD / "bin/shmsim",
            "run",
            "-n",
            "2",
            "--gdb",
            "1",
            "--tag-output",
            *options,
            "--",
            BUILD / "tests/tools/gdb/gdb_debuggee",
            "{npes}",
            "{pe}",
            "{ipport}",
            kernel,
        ],
        commands,
    )


def frames(backtrace):
    """Each frame as "function file:line", or as its name alone if it has no source."""
    pattern = r"#\d+ +(?:0x\w+ in )?(.*?) \(.*?\)(?: at (?:.*/)?(.*))?$"
    return [" ".join(filter(None, re.findall(pattern, line)[0])) for line in backtrace.splitlines()]


class GdbTest(unittest.TestCase):
    def test_the_others_wait_for_longer_than_any_timeout_or_warning(self):
        session = debug(
            "meet",
            "break main",
            "break meet",
            "run",
            "shell sleep 2",
            "continue",
            "shell sleep 11",
            "continue",
        )
        self.assertIn("exited normally", session["continue"])
        self.assertNotRegex(session.output, r"shmsim: |PE \d: |\[deadlock\]")
        self.assertEqual(session.status, 0)

    def test_a_kernels_name_stops_in_its_body_on_the_chosen_core(self):
        session = debug(
            "inspect",
            "break inspect if $core() == 1",
            "run",
            "backtrace",
            "next",
            "print core",
            "print count",
            "continue",
        )
        self.assertEqual(
            frames(session["backtrace"]), ["inspect " + at("starts"), "<start of core 1>"]
        )
        self.assertEqual((session["print core"], session["print count"]), ("1", "16"))
        self.assertIn("exited normally", session["continue"])
        self.assertRegex(session["continue"], r"desc=7.*position=UB.*\n\[-0.50*, 0.50*, 1.50*\]")

    def test_next_stays_on_its_core_while_others_run(self):
        session = debug(
            "inspect",
            f"tbreak {at('waits')} if wanted == 2",
            "run",
            "next",
            "print wanted",
            "print $core()",
        )
        self.assertEqual((session["print wanted"], session["print $core()"]), ("2", "1"))

    def test_tensors_and_pointers_show_their_elements(self):
        ramp = "{" + ", ".join(str(index - 0.5) for index in range(16)) + "}"
        floors = "{" + ", ".join(str(index - 1) for index in range(16)) + "}"
        in_function = {
            "print tile": "LocalTensor<half> of 16 elements in UB at 0x100 = " + ramp,
            "print elements": "UB at 0x100 = {-0.5, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5}",
            "print $elements(elements, 2)": "{-0.5, 0.5}",
            "print first": "0.5",
        }
        in_kernel = {
            "print source": "GlobalTensor<float> of 16 elements in GM at ADDRESS = " + ramp,
            "print input": "GM at ADDRESS = {-0.5, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5}",
            "print brains": "LocalTensor<bfloat16_t> of 16 elements in UB at 0x200 = " + ramp,
            "print bytes": "LocalTensor<signed char> of 16 elements in UB at 0x300 = " + floors,
            "print $elements(tile)[3]@2": "{2.5, 3.5}",
            "print/x $elements(halves)[1]": "0x3800",
            "print $elements(eighths)[9]": "0.015625",  # Code 8 is the least normal number.
            "print brain": "1.5",
        }
        for options in ([], ["--check"]):
            session = debug(
                "inspect",
                "break first_of",
                "run",
                "next",
                "next",
                "backtrace",
                *in_function,
                "tbreak " + at("signals"),
                "continue",
                *in_kernel,
                "print nibbles",
                options=options,
            )
            self.assertEqual(
                frames(session["backtrace"]),
                [
                    "first_of<_Float16> " + at("first"),
                    "inspect " + at("calls"),
                    "<start of core 2>",
                ],
            )
            for command, expected in (in_function | in_kernel).items():
                self.assertEqual(re.sub(r"0x\w{8,}", "ADDRESS", session[command]), expected)
            self.assertIn(
                "<int4b_t> of 32 elements in UB at 0x300 = {-1, -1, 0, 0, 1, 0, 2, 0,",
                session["print nibbles"],
            )

    def test_cores_that_wait_are_listed_and_can_be_looked_into(self):
        session = debug(
            "inspect",
            "break " + at("signals"),
            "run",
            "info cores",
            "on-core 1",
            "on-core 0 print mine",
            "on-core 1 frame function inspect",
            "on-core 2 bt",
            "on-core 3",
            "print count",
            "thread 1",
            "on-core 1 print mine",
            "continue",
        )
        waiting = "waiting in aclshmem_signal_wait_until for the word to be >= {}, but it is 0"
        self.assertEqual(
            [re.split(r"  +", row.strip()) for row in session["info cores"].split("\n")],
            [
                ["Id", "Core", "Kernel", "Line", "State"],
                ["0", "core 0", "inspect", at("waits"), waiting.format(1)],
                ["1", "core 1", "inspect", at("waits"), waiting.format(2)],
                ["*", "2", "core 2", "inspect", at("signals"), "running"],
            ],
        )
        self.assertEqual(
            frames(session["on-core 1"]),
            ["await_turn " + at("waits"), "inspect " + at("awaits"), "<start of core 1>"],
        )
        self.assertEqual(
            frames(session["on-core 2 bt"]), ["inspect " + at("signals"), "<start of core 2>"]
        )
        self.assertIn("= {1, -1}", session["on-core 0 print mine"])
        self.assertIn("= {2, -2}", session["on-core 1 print mine"])
        self.assertIn("count=16", session["on-core 1 frame function inspect"])
        self.assertIn("Usage: on-core ID", session["on-core 3"])
        self.assertEqual(session["print count"], "16")
        self.assertIn("exited normally", session["continue"])

    def test_a_mixed_kernel_has_both_types_of_core(self):
        session = debug("mixed", "break " + at("vector sets"), "run", "info cores", "on-core 1")
        self.assertRegex(session["info cores"], r"\n +1 +cube core 0 +mixed .* waiting")
        self.assertEqual(
            frames(session["on-core 1"]), ["mixed " + at("cube waits"), "<start of cube core 0>"]
        )

    def test_a_fault_stops_at_its_line(self):
        for kernel, core, words in (
            ("asserts", "2", "GetBlockIdx() != 2' failed"),
            ("traps", "0", "PE 1 core 0 called Trap at "),
            ("races", "1", "[race]"),
        ):
            with self.subTest(kernel):
                session = debug(
                    kernel, "run", "frame", "print $core()", "continue", options=["--check"]
                )
                self.assertIn(FAULT, session["run"])
                self.assertIn(at(kernel), session["frame"])
                self.assertEqual(session["print $core()"], core)
                self.assertIn(words, session.output)

    def test_a_deadlock_stops_with_the_cores_in_place(self):
        session = debug("hangs", "run", "frame", "on-core 1 print wanted", "continue")
        self.assertIn(FAULT, session["run"])
        self.assertIn(at("host waits"), session["frame"])
        self.assertEqual(session["on-core 1 print wanted"], "5")
        self.assertEqual(session.status, 66, session.output)

    def test_one_pe_of_a_googletest_test_can_be_followed(self):
        session = Session(
            [
                "gdb",
                "-quiet",
                "-x",
                BUILD / "share/shmsim/shmsim-gdb.py",
                "--args",
                BUILD / "tests/tools/testing/testing_specimens",
                "--gtest_filter=*.AssertsInAKernel",
            ],
            [
                "tcatch fork",
                "ignore $bpnum 1",
                "run",
                "set follow-fork-mode child",
                "continue",
                "info cores",
            ],
            {"SHMSIM_PATIENT": "1"},
        )
        self.assertIn(FAULT, session["continue"])
        self.assertIn("compiled without -g", session["continue"])
        self.assertRegex(session["info cores"], r"core 0 +insist_on_first +specimens.* running")


if __name__ == "__main__":
    unittest.main()
