// What `shmsim report` may replace, and what it reads besides the trace.
#include <csignal>
#include <filesystem>

#include "tests/support/expectations.h"
#include "tests/tools/report/sample.h"

namespace shmsim::test {
namespace {

namespace files = std::filesystem;

const std::pair<std::string, std::string> kReports[] = {
    {"--html", "report.html"},   {"--perfetto", "perfetto.json"},
    {"--lines", "lines.json"},   {"--instructions", "instructions.json"},
    {"--csv", "op_summary.csv"}, {"--insight", "visualize_data.bin"}};

TEST_F(Report, ReplacesOnlyAReportOfTheSameKind) {
  ASSERT_EQ(report({"--output", "."}).status, 0);
  folder.write("index.html", "<!doctype html>\n<title>mine</title>\n");
  files::create_symlink("my kernel.cpp", folder / "link");
  files::create_hard_link(path, folder / "the same trace");
  for (const auto& [flag, own] : kReports) {
    for (const std::string& name : names_in(folder.path())) {
      const std::string before = read_file(folder / name);
      EXPECT_EQ(report({flag, name}).status, name == own ? 0 : 2) << flag << ' ' << name;
      EXPECT_EQ(read_file(folder / name), before);
    }
  }
  folder.write("theirs/lines.json", "[1, 2]\n");
  expect_end(report({"--output", "theirs"}), 2, "would be lost");
  EXPECT_EQ(names_in(folder / "theirs"), Words{"lines.json"});
}

TEST_F(Report, TwoOutputsCannotShareAFile) {
  files::create_symlink("out", folder / "link");
  expect_end(report({"--html", "./out", "--lines", "link"}), 2, "--html writes that file too");
  expect_end(report({"--output", "new", "--html", "new/lines.json"}), 2, "writes that file too");
  EXPECT_EQ(report({"--html", "/dev/null", "--lines", "/dev/null"}).status, 0);
  EXPECT_EQ(names_in(folder.path()), (Words{"link", "my kernel.cpp", "run.trace"}));
}

TEST_F(Report, KeepsALinkAndTheModeOfItsFile) {
  const auto mode = files::perms::owner_read | files::perms::owner_write;
  files::permissions(folder.write("real/out", ""), mode);
  files::create_symlink("real/out", folder / "link");
  ASSERT_EQ(report({"--html", "link"}).status, 0);
  EXPECT_TRUE(files::is_symlink(folder / "link"));
  EXPECT_TRUE(contains(read_file(folder / "real/out"), "shmsim report"));
  EXPECT_EQ(files::status(folder / "real/out").permissions(), mode);
}

TEST_F(Report, AFailedWriteKeepsEveryOldFileAndLeavesNoNewOne) {
  ASSERT_EQ(report({"--output", "old"}).status, 0);
  const Words names = names_in(folder / "old");
  const std::string page = read_file(folder / "old/report.html");
  add_busy_pe(100);
  for (const char* output : {"old", "new/folder"}) {
    expect_end(run({.arguments = {build_path("bin/shmsim"), "report", path, "--output", output},
                    .directory = folder.path(),
                    .prepare = [] { limit_file_size(4096); }}),
               1, "File too large");
    expect_end(report({"--output", output, "--instructions", "/dev/full"}), 1, "No space left");
  }
  EXPECT_EQ(names_in(folder / "old"), names);
  EXPECT_EQ(read_file(folder / "old/report.html"), page);
  EXPECT_FALSE(files::exists(folder / "new"));
}

TEST_F(Report, ASignalLeavesNoNewFile) {
  add_busy_pe(10'000);  // More than the pipe holds, after the page has been written.
  run({.arguments = {"sh", "-c", "\"$0\" report run.trace --html a --perfetto /dev/stdout | true",
                     build_path("bin/shmsim")},
       .directory = folder.path(),
       .prepare = [] { std::signal(SIGPIPE, SIG_DFL); }});
  EXPECT_EQ(names_in(folder.path()), (Words{"my kernel.cpp", "run.trace"}));
}

TEST_F(Report, AnOutputHasStandardOutputToItself) {
  ASSERT_EQ(report({"--lines", "lines.json"}).status, 0);
  const auto in_shell = [&](const std::string& rest) {
    return run({.arguments = {"sh", "-c", "echo first; \"$0\" report run.trace " + rest,
                              build_path("bin/shmsim")},
                .directory = folder.path()});
  };
  for (const char* rest : {"--lines /dev/stdout", "--lines /dev/stdout | cat"}) {
    const Result result = in_shell(rest);
    EXPECT_EQ(result.out, "first\n" + read_file(folder / "lines.json"));
    expect_end(result, 0, "of simulated time");
  }
  expect_end(in_shell(">/dev/full"), 1, "cannot write to standard output");
}

// The sample keeps no text of its lines.
TEST_F(Report, QuotesNoSourceThatHasChangedSinceTheTrace) {
  ASSERT_TRUE(contains(report().out, "put(a < b);"));
  files::last_write_time(path, files::last_write_time(path) - std::chrono::seconds(1));
  folder.write("my kernel.cpp", "kernel() {\n  another();\n");
  const Result result = report();
  EXPECT_TRUE(contains(result.out, "my kernel.cpp:2")) << result;
  EXPECT_FALSE(contains(result.out, "another")) << result;
}

// shmsim 0.1.0 wrote both files, for two PEs of tests/observers/trace/relay.cpp started by hand.
TEST(StoredTrace, OfVersion1OpensWhole) {
  const Result result =
      run({{build_path("bin/shmsim"), "report", source_path("tests/tools/report/version1.trace")}});
  expect_quiet_success(result);
  // That release printed no profile.
  std::string summary = result.out;
  const std::size_t profile = summary.find("Profile of relay");
  ASSERT_NE(profile, summary.npos) << result;
  summary.erase(profile, summary.find("Pipe use") - profile);
  // It also divided the critical path otherwise, and left out the time of a signal's way.
  const auto without_path = [](std::string text) {
    const std::size_t rows = text.find('\n', text.find("Critical path"));
    return text.erase(rows, text.find("Source lines") - rows);
  };
  EXPECT_EQ(without_path(summary),
            without_path(read_file(source_path("tests/tools/report/version1.txt"))));
  for (const char* row : {"6.43 us   8.4%  loads and stores", "5.36 us   7.0%  aclshmem_int32_put",
                          "366 ns   0.5%  aclshmemx_signal_op"}) {
    EXPECT_TRUE(contains(summary, row)) << row << result;
  }
}

}  // namespace
}  // namespace shmsim::test
