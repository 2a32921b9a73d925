// Runs the programs in twins/, and compares the findings with what their lines expect.
#include <fmt/core.h>
#include <glob.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

struct Twin {
  std::string name;
  std::string program;
  Words options;
  std::set<std::string> findings = {};                          // "FILE:LINE error KIND".
  std::vector<std::pair<std::string, std::string>> notes = {};  // "FILE:LINE:" and text.
};

std::ostream& operator<<(std::ostream& stream, const Twin& twin) { return stream << twin.name; }

Words split(const std::string& text, const std::string& separator) {
  Words parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + separator.size();
  }
  return parts;
}

// Compilers spell the folders in different ways.
std::string without_folders(const std::string& place) { return split(place, "/").back(); }

void read_expectations(const std::string& comment, const std::string& place, Twin& twin) {
  for (const std::string& expectation : split(comment, "; ")) {
    const Words parts = split(expectation, ": ");
    if (parts[0] == "error" || parts[0] == "warning") {
      twin.findings.insert(fmt::format("{} {} {}", place, parts[0], parts.at(1)));
    } else if (parts[0] == "note") {
      twin.notes.emplace_back(place + ":", parts.at(1));
    }
  }
}

void read_twins(const std::string& path, std::vector<Twin>& twins) {
  std::string program = build_path("tests/observers/checker/checker_twins");
  for (const std::string suffix : {"_950", "_bare", "_foreign", "_mpi", "_openmp"}) {
    program += path.ends_with(suffix + ".cpp") ? suffix : "";
  }
  int number = 0;
  for (const std::string& line : split(read_file(path), "\n")) {
    ++number;
    if (const std::string start = "// twin "; line.starts_with(start)) {
      const Words parts = split(line.substr(start.size()), ": ");
      twins.push_back({parts[0], program, split(parts.size() > 1 ? parts[1] : "-n 2", " ")});
    } else if (const Words parts = split(line, "  // "); parts.size() > 1 && !twins.empty()) {
      read_expectations(parts.back(), fmt::format("{}:{}", without_folders(path), number),
                        twins.back());
    }
  }
}

std::vector<Twin> all_twins() {
  glob_t found{};
  glob(source_path("tests/observers/checker/twins/*.cpp").c_str(), 0, nullptr, &found);
  std::vector<Twin> twins;
  for (std::size_t index = 0; index < found.gl_pathc; ++index) {
    read_twins(found.gl_pathv[index], twins);
  }
  globfree(&found);
  return twins;
}

std::set<std::string> findings_in(const Result& result) {
  std::set<std::string> findings;
  for (const std::string& line : lines_of(result.err)) {
    const Words parts = split(line, ": ");
    if (parts.size() > 2 && (parts[1] == "error" || parts[1] == "warning")) {
      const std::string kind = split(line, " [").back();
      findings.insert(fmt::format("{} {} {}",
                                  without_folders(parts[0].substr(0, parts[0].rfind(':'))),
                                  parts[1], kind.substr(0, kind.size() - 1)));
    }
  }
  return findings;
}

Result run_twin(const Twin& twin, const char* form, const Words& more = {"--check"}) {
  Words options(twin.options.begin() + 2, twin.options.end());
  options.insert(options.end(), more.begin(), more.end());
  const int pes = std::stoi(twin.options[1]);
  const Words program = pe_program(twin.program, {twin.name, form});
  if (!twin.program.ends_with("_mpi")) {
    return run_job(pes, program, options);
  }
  options.insert(options.begin(), {build_path("bin/shmsim"), "run"});
  options.push_back("--");
  options.insert(options.end(), program.begin(), program.end());
  return run(mpi_job(MPIRUN, pes, options));
}

class Twins : public testing::TestWithParam<Twin> {
  void SetUp() override {
    if (GetParam().program.ends_with("_mpi") && std::string_view(MPIRUN).empty()) {
      GTEST_SKIP() << "MPICH is not installed";
    }
  }
};

TEST_P(Twins, CorrectFormIsSilent) {
  for (const Words& schedule : {Words{"--check"}, Words{"--check", "--seed", "1"}}) {
    const Result result = run_twin(GetParam(), "correct", schedule);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(findings_in(result), std::set<std::string>()) << result;
  }
}

TEST_P(Twins, FaultyFormGetsItsFindings) {
  const Twin& twin = GetParam();
  const Result result = run_twin(twin, "faulty");
  EXPECT_EQ(findings_in(result), twin.findings) << result;
  const bool has_error = std::ranges::any_of(
      twin.findings, [](const std::string& finding) { return contains(finding, " error "); });
  EXPECT_EQ(result.status, has_error ? 66 : 0) << result;
  for (const auto& note : twin.notes) {
    EXPECT_TRUE(std::ranges::any_of(lines_of(result.err),
                                    [&](const std::string& line) {
                                      return contains(line, note.first) &&
                                             contains(line, " note: ") &&
                                             contains(line, note.second);
                                    }))
        << note.first << " has no note with: " << note.second << "\n"
        << result;
  }
}

INSTANTIATE_TEST_SUITE_P(Checker, Twins, testing::ValuesIn(all_twins()),
                         [](const auto& twin) { return twin.param.name; });

TEST(PlainRun, FailsWhereACardWouldStopOrLoseData) {
  const std::vector<Twin> twins = all_twins();
  for (const char* name :
       {"host_pointer_in_a_kernel", "host_put_of_4_gib", "rule1_unequal_allocations",
        "rule6_private_signal_word", "rule8_no_such_pe", "rule9_misaligned_staging",
        "rule18_atomic_that_the_chip_ignores", "rule20_ub_transfer_past_its_end"}) {
    const auto twin = std::ranges::find(twins, name, &Twin::name);
    ASSERT_NE(twin, twins.end()) << name;
    const Result faulty = run_twin(*twin, "faulty", {});
    EXPECT_EQ(faulty.status, 66) << faulty;
    EXPECT_EQ(findings_in(faulty), twin->findings) << faulty;
    const Result correct = run_twin(*twin, "correct", {});
    EXPECT_EQ(correct.status, 0) << correct;
  }
}

TEST(TwinFiles, CoverEveryRuleOfShmem) {
  const std::vector<Twin> twins = all_twins();
  for (int rule = 1; rule <= 26; ++rule) {
    EXPECT_TRUE(std::ranges::any_of(twins, [&](const Twin& twin) {
      return twin.name.starts_with(fmt::format("rule{}_", rule)) && !twin.findings.empty();
    })) << rule;
  }
}

}  // namespace
}  // namespace shmsim::test
