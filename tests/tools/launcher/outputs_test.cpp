// What --findings and --trace may replace, and when.
#include <unistd.h>

#include <filesystem>
#include <map>

#include "tests/tools/launcher/scripts.h"

namespace shmsim::test {
namespace {

const std::string kOldFinding = R"({"kind":"race","message":"old","severity":"error"})"
                                "\n";

class Outputs : public testing::Test {
 protected:
  Result launch(const Words& options, const Words& program = pe_program(RELAY, {"misuse"})) const {
    Command command = job(2, program, options);
    command.directory = folder.path();
    return run(command);
  }

  Result by_hand(const Words& variables, const Words& more = {"misuse"}) const {
    return run_by_hand(1, {pe_program(RELAY, more), variables, folder.path()})[0];
  }

  // "$@" is a job of two PEs with one finding, to be written to `findings`.
  Result in_shell(const std::string& script, const std::string& findings) const {
    Words words = job(2, pe_program(RELAY, {"misuse"}), {"--findings", findings}).arguments;
    words.insert(words.begin(), {"sh", "-c", script, "sh"});
    return run({.arguments = words, .directory = folder.path()});
  }

  std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> files;
    for (const std::string& name : names_in(folder.path())) {
      files[name] = std::filesystem::exists(folder / name) ? read_file(folder / name) : "a link";
    }
    return files;
  }

  const TemporaryDirectory folder;
};

TEST_F(Outputs, LeaveOtherKindsOfFileAlone) {
  std::filesystem::copy_file(STAND_IN, folder / "program");
  folder.write("notes", "to do\n");
  folder.write("settings.json", "{\"kind\": \"of mine\"}\n");
  folder.write("annotated", kOldFinding + "this one is known\n");
  std::filesystem::create_symlink("notes", folder / "link");
  const auto before = contents();
  for (const auto& [name, text] : before) {
    expect_end(launch({"--findings", name}), 2, "something other than findings");
    expect_end(launch({"--trace", name}), 2, "something other than a trace");
    expect_end(by_hand({"SHMSIM_FINDINGS=" + name}), 2, "something other than findings");
    expect_end(by_hand({"SHMSIM_TRACE=" + name}), 2, "something other than a trace");
  }
  expect_end(launch({"--findings", "."}), 2, "not a regular file");
  EXPECT_EQ(contents(), before);
}

// These files are empty or absent, so only their use tells against them.
TEST_F(Outputs, AreNoInputAndNoOtherOutputByAnyName) {
  folder.write("empty", "");
  std::filesystem::create_hard_link(folder / "empty", folder / "hard");
  std::filesystem::create_symlink("empty", folder / "soft");
  std::filesystem::create_symlink("absent", folder / "dangling");
  const auto before = contents();
  for (const auto& [flag, variable] :
       {std::pair("--findings", "SHMSIM_FINDINGS="), std::pair("--trace", "SHMSIM_TRACE=")}) {
    for (const std::string name : {"./empty", "hard", "soft"}) {
      expect_end(launch({flag, name, "--suppressions", "empty"}), 2, "also the suppressions");
      expect_end(launch({flag, name}, {"./empty"}), 2, "also the program");
      expect_end(launch({flag, name}, {"cat", "empty"}), 2, "also an argument");
      expect_end(launch({flag, name}, {"true", "--input=empty"}), 2, "also an argument");
      expect_end(by_hand({variable + name, "SHMSIM_SUPPRESSIONS=empty"}), 2, "the suppressions");
      expect_end(by_hand({variable + name}, {"empty"}), 2, "also an argument");
    }
  }
  expect_end(launch({"--trace", "in1"}, {"cat", "in{pe}"}), 2, "also an argument");
  expect_end(launch({"--trace", "absent", "--findings", "dangling"}), 2, "also the trace");
  expect_end(by_hand({"SHMSIM_TRACE=dangling", "SHMSIM_FINDINGS=./absent"}), 2, "also the trace");
  EXPECT_EQ(contents(), before);
}

TEST_F(Outputs, OfAnEarlierRunOutliveARunThatNeverStarts) {
  const Words both = {"--trace", "trace", "--findings", "findings"};
  EXPECT_EQ(launch(both, {"./absent"}).status, 127);
  EXPECT_EQ(names_in(folder.path()), Words{});

  ASSERT_EQ(launch(both).status, 0);
  folder.write("bad rules", "no such rule\n");
  folder.write("bad.toml", "no such key\n");
  const auto before = contents();
  const auto with = [&](const std::string& flag, const std::string& value) {
    Words options = both;
    options.insert(options.end(), {flag, value});
    return launch(options);
  };
  EXPECT_EQ(launch(both, {"./absent"}).status, 127);
  EXPECT_EQ(launch(both, {"./bad rules"}).status, 126);
  const Result failed = launch(both, {"false"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(count(failed.err, "is still an earlier run's"), 2) << failed;
  EXPECT_EQ(with("--suppressions", "bad rules").status, 2);
  EXPECT_EQ(with("--chip", "bad.toml").status, 2);
  EXPECT_EQ(with("--trace", "bad rules").status, 2);
  EXPECT_EQ(with("--findings", "bad rules").status, 2);
  EXPECT_EQ(by_hand({"SHMSIM_TRACE=trace", "SHMSIM_CHIP=bad.toml"}).status, 2);
  EXPECT_EQ(contents(), before);
}

TEST_F(Outputs, ALaunchedRunReplacesTheFindingsAndPesStartedByHandAddToThem) {
  const std::string path = folder.write("findings", kOldFinding);
  EXPECT_EQ(by_hand({"SHMSIM_FINDINGS=findings"}).status, 0);
  EXPECT_TRUE(read_file(path).starts_with(kOldFinding));
  EXPECT_EQ(lines_of(read_file(path)).size(), 2U);

  EXPECT_EQ(launch({"--findings", "findings", "--explore", "3"}).status, 0);
  EXPECT_EQ(count(read_file(path), "api-misuse"), 3);
  EXPECT_EQ(lines_of(read_file(path)).size(), 3U);

  expect_quiet_success(launch({"--findings", "findings"}, {"true"}));
  EXPECT_EQ(read_file(path), "");
}

// The first rank's launcher finds the old findings, and the second's finds the new ones.
TEST_F(Outputs, ALateRankKeepsWhatAnotherHasFound) {
  const std::string path = folder.write("findings", kOldFinding);
  const auto rank = [&](int number, const char* mode) {
    Command command = shmsim_command(
        {"run", "--findings", path, "--", RELAY, "{npes}", "{pe}", "{ipport}", mode});
    command.environment = {"SLURM_JOB_ID=" + std::to_string(::getpid()), "SLURM_STEP_NUM_TASKS=2",
                           "SLURM_PROCID=" + std::to_string(number)};
    return Process(command);
  };
  Process first = rank(0, "misuse-first");
  ASSERT_TRUE(first.wait_for("joining"));
  EXPECT_EQ(rank(1, "").finish().status, 0);
  EXPECT_EQ(first.finish().status, 0);
  EXPECT_EQ(lines_of(read_file(path)).size(), 1U);
  EXPECT_TRUE(contains(read_file(path), "api-misuse"));
}

TEST_F(Outputs, FindingsMayGoToAStream) {
  const std::string mark = R"("kind":"api-misuse")";
  EXPECT_EQ(launch({"--findings", "/dev/null", "--trace", "/dev/null"}).status, 0);
  EXPECT_EQ(count(in_shell("\"$@\" | cat", "/dev/stdout").out, mark), 1);
  EXPECT_EQ(count(in_shell("\"$@\" 3>&1 >/dev/null | cat", "/dev/fd/3").out, mark), 1);
  EXPECT_EQ(count(in_shell("mkfifo pipe; cat pipe & \"$@\"; wait", "pipe").out, mark), 1);
  for (const char* name : {"/dev/stdout", "log"}) {
    EXPECT_EQ(in_shell("{ echo before; \"$@\"; echo after; } >log", name).status, 0);
    const Words lines = lines_of(read_file(folder / "log"));
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_TRUE(lines[0] == "before" && contains(lines[1], mark) && lines[2] == "after");
  }
}

TEST_F(Outputs, AFindingThatCannotBeWrittenFailsTheRun) {
  expect_end(launch({"--findings", "/dev/full"}), 66, "cannot write the findings");

  SKIP_UNLESS_ALLOWED([&] { mount_small_disk(folder.path(), 4096); });
  const Result result = Process([&] {
                          mount_small_disk(folder.path(), 4096);
                          std::string old;
                          while (old.size() + kOldFinding.size() < 4096) {
                            old += kOldFinding;
                          }
                          const std::string path = folder.write("findings", old);
                          const int status = by_hand({"SHMSIM_FINDINGS=findings"}).status;
                          return read_file(path) == old ? status : 0;
                        }).finish();
  EXPECT_EQ(result.status, 66) << "half a line may not stay\n" << result;
}

TEST(Commands, FailWhenTheirOutputCannotBeWritten) {
  for (const std::string command :
       {"chips", "chips 910C", "env", "--help", "--version", "run --help", "report --help"}) {
    for (const char* output : {" >/dev/full", " >&-"}) {
      expect_end(run({{"sh", "-c", "\"$0\" " + command + output, build_path("bin/shmsim")}}), 1,
                 "cannot write");
    }
  }
}

}  // namespace
}  // namespace shmsim::test
