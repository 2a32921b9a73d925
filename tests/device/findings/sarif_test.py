"""The SARIF of real runs, by the rules of the standard and of GitHub's code scanning."""

import json
import os
import re
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote, urlsplit

BIN = Path(os.environ["SHMSIM_BUILD"]) / "bin"
SOURCE = """#include <csignal>
#include <cstdlib>
#include <cstring>
#include "acl/acl.h"
#include "kernel_operator.h"
#include "shmem.h"
__aicore__ inline void send(__gm__ int* to) {
  /* 发送 */ aclshmem_int32_p(to, AscendC::GetBlockIdx(), 0);
}
__global__ __vector__ void all_send(__gm__ int* to) { send(to); }
int main(int, char** argv) {
  aclshmemx_init_attr_t job{};
  job.n_pes = std::atoi(argv[1]);
  job.my_pe = std::atoi(argv[2]);
  job.local_mem_size = 1 << 24;
  std::strncpy(job.ip_port, argv[3], sizeof job.ip_port - 1);
  aclrtSetDevice(job.my_pe);
  aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &job);
  int* to = static_cast<int*>(aclshmem_malloc(64));
  if (std::strchr(argv[4], 'r')) all_send<<<2, nullptr, nullptr>>>(to);
  aclrtSynchronizeDevice();
  void* pinned = nullptr;
  aclrtMallocHost(&pinned, 8);
  if (std::strchr(argv[4], 'f')) aclrtFree(pinned);
  if (std::strchr(argv[4], 'k')) std::raise(SIGKILL);
  return aclshmem_finalize();
}
"""
LINK = re.compile(r"\[((?:[^][\\]|\\[][\\])*)\]\((\d+)\)")
URI = re.compile(r"(file://)?([A-Za-z0-9._~/-]|%[0-9A-F]{2})+")


def path_of(location):
    return Path(unquote(urlsplit(location["physicalLocation"]["artifactLocation"]["uri"]).path))


def text_at(location):
    region = location["physicalLocation"]["region"]
    line = path_of(location).read_text("utf-8").splitlines()[region["startLine"] - 1]
    return line[region["startColumn"] - 1 : region["endColumn"] - 1]


class Sarif(unittest.TestCase):
    folder: Path
    source: Path

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        (cls.folder / "my 源 #1").mkdir()
        (cls.folder / "link").symlink_to("my 源 #1")
        cls.source = cls.folder / "my 源 #1" / "k[0]{1}.cpp"
        cls.source.write_text(SOURCE, "utf-8")
        command = [str(BIN / "shmsim-c++"), f"link/{cls.source.name}", "-o", "app"]
        subprocess.run(command, cwd=cls.folder, check=True)

    def setUp(self):
        self.log = self.folder / f"{self.id()}.sarif"

    def launch(self, faults, *options, program="app", **more):
        command = [BIN / "shmsim", "run", "-n", "2", "--findings", self.log, *options, "--"]
        command += [self.folder / program, "{npes}", "{pe}", "{ipport}", faults]
        return subprocess.run(command, capture_output=True, text=True, check=False, **more)

    def results(self):
        """Also checks all that every log must have."""
        log = json.loads(self.log.read_text("utf-8"))
        self.assertEqual(log["version"], "2.1.0")
        self.assertIn("2.1.0", log["$schema"])
        [run] = log["runs"]
        self.assertEqual(run["tool"]["driver"]["name"], "shmsim")
        self.assertEqual(run["columnKind"], "unicodeCodePoints")
        rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
        for rule in rules.values():
            for part in ("shortDescription", "fullDescription", "help"):
                self.assertIn(len(rule[part]["text"]), range(1, 1025))
        for result in run["results"]:
            self.assertIn(result["ruleId"], rules)
            self.assertEqual(len(result["locations"]), 1)
            message, related = result["message"]["text"], result["relatedLocations"]
            self.assertNotRegex(message.replace("{{", "").replace("}}", ""), "[{}]")
            self.assertEqual(
                [int(to) for _, to in LINK.findall(message)], [at["id"] for at in related]
            )
            for location in result["locations"] + related:
                place = location["physicalLocation"]
                self.assertTrue(URI.fullmatch(place["artifactLocation"]["uri"]), place)
                for part in ("startLine", "startColumn", "endLine", "endColumn"):
                    self.assertGreaterEqual(place["region"][part], 1)
        return run["results"]

    def test_a_race_stands_on_its_call_and_links_to_its_caller(self):
        self.assertEqual(self.launch("r", "--check").returncode, 66)
        race = next(result for result in self.results() if result["ruleId"] == "race")
        self.assertEqual(race["level"], "error")
        self.assertEqual(path_of(race["locations"][0]), self.source)
        self.assertEqual(
            text_at(race["locations"][0]), "aclshmem_int32_p(to, AscendC::GetBlockIdx(), 0);"
        )
        self.assertEqual(text_at(race["relatedLocations"][0]), "send(to); }")
        self.assertIn(r"[k\[0\]{{1}}.cpp:10](1): in 'send'", race["message"]["text"])

    def test_a_new_run_replaces_the_last_and_a_clean_one_has_no_results(self):
        self.launch("f", "--explore", "3")
        self.assertEqual([result["level"] for result in self.results()], ["warning"] * 3)
        self.launch("f")
        self.assertEqual(len(self.results()), 1)
        self.assertEqual(self.launch("-").returncode, 0)
        self.assertEqual(self.results(), [])

    def test_the_log_is_whole_after_a_kill(self):
        self.assertEqual(self.launch("fk").returncode, 128 + signal.SIGKILL)
        self.assertEqual([result["ruleId"] for result in self.results()], ["api-misuse"])

    def test_a_finding_without_a_line_still_has_a_place(self):
        subprocess.run(["strip", "app", "-o", "stripped"], cwd=self.folder, check=True)
        self.launch("f", program="stripped")
        self.assertEqual(path_of(self.results()[0]["locations"][0]), self.folder / "stripped")

    def test_a_host_call_names_its_file_wherever_it_was_compiled(self):
        self.launch("f")
        self.assertEqual(path_of(self.results()[0]["locations"][0]), self.source)
        self.assertEqual(text_at(self.results()[0]["locations"][0]), "aclrtFree(pinned);")

    def test_the_log_is_whole_after_a_failed_write(self):
        self.launch("-")
        room = self.log.stat().st_size + 20

        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        failed = self.launch("f", preexec_fn=limit_files, restore_signals=False)
        self.assertIn("cannot write the findings", failed.stderr)
        self.assertEqual(failed.returncode, 66)
        self.assertEqual(self.results(), [])

    def test_another_tools_log_and_a_pipe_are_refused(self):
        theirs = '{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"x"}},"results":[\n]}]}\n'
        self.log.write_text(theirs)
        self.assertEqual(self.launch("f").returncode, 2)
        self.assertEqual(self.log.read_text(), theirs)
        self.log.unlink()
        os.mkfifo(self.log)
        self.assertIn("SARIF needs a regular file", self.launch("f", timeout=60).stderr)


if __name__ == "__main__":
    unittest.main()
