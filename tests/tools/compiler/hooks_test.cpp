#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

// "LINE WORD" for each word of a comment that follows code.
std::set<std::string> expected_reports() {
  std::set<std::string> reports;
  int number = 0;
  for (const std::string& line :
       lines_of(read_file(source_path("tests/tools/compiler/programs/hooks.cpp")))) {
    ++number;
    const std::size_t comment = line.find("  // ");
    if (comment != std::string::npos && line.starts_with(' ')) {
      std::istringstream words(line.substr(comment + 5));
      for (std::string word; words >> word;) {
        reports.insert(std::to_string(number) + " " + word);
      }
    }
  }
  return reports;
}

TEST(Hooks, NameTheLineTheKindOfEachLoadAndTheStateOfEachLoop) {
  for (const std::string level : {"O0", "O2"}) {
    const Result result = run({{build_path("tests/tools/compiler/compiler_hooks_" + level)}});
    ASSERT_EQ(result.status, 0) << result;
    const Words reports = lines_of(result.out);
    EXPECT_EQ(std::set(reports.begin(), reports.end()), expected_reports()) << level;
  }
}

}  // namespace
}  // namespace shmsim::test
