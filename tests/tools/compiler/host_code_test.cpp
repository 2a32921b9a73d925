// Host code means what it means to plain clang.
#include <algorithm>
#include <regex>

#include "tests/tools/project.h"

namespace shmsim::test {
namespace {

class HostCode : public Project {
 protected:
  static Words with_source(Words flags) {
    flags.insert(flags.end(),
                 {"-std=c++20", "-w", source_path("tests/tools/compiler/programs/host_code.cpp")});
    return flags;
  }

  // Without metadata. CUDA mode has other names for the lambdas that only their own file can name.
  Words code_in(const std::string& file) const {
    const std::regex lambda(R"("?_Z\w*(\$_|UlvE)[\w$]*"?)");
    Words lines;
    for (const std::string& whole : lines_of(read(file))) {
      const std::string line = whole.substr(0, whole.find('!'));
      if (contains(line, "$_") || contains(line, "UlvE")) {
        lines.push_back(std::regex_replace(line, lambda, "lambda"));
      } else if (!line.empty()) {
        lines.push_back(line);
      }
    }
    return lines;
  }
};

TEST_F(HostCode, RunsBesideAKernel) {
  build(with_source({"-O0", "-DWITH_KERNEL", "-o", "app"}));
  EXPECT_EQ(output(), "unmarked message 7\n2 3 1\n1 4 5\n1 1 0 0\n8 9 16\n1 2 5\n");
}

// Before any pass, and so before the hooks of --check.
TEST_F(HostCode, BecomesTheCodeThatPlainClangMakes) {
  const auto emit = [](const std::string& file) {
    return with_source({"-O0", "-fPIC", "-gline-tables-only", "-fno-optimize-sibling-calls",
                        "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", file});
  };
  build(emit("ours.ll"));
  Words plain = emit("plain.ll");
  plain.insert(plain.begin(), SHMSIM_CLANG);
  succeed(plain);
  const Words ours = code_in("ours.ll");
  const Words theirs = code_in("plain.ll");
  ASSERT_GT(theirs.size(), 1000U);
  const auto [our_line, their_line] = std::ranges::mismatch(ours, theirs);
  ASSERT_EQ(our_line == ours.end(), their_line == theirs.end());
  EXPECT_TRUE(our_line == ours.end()) << *our_line << '\n' << *their_line;
}

}  // namespace
}  // namespace shmsim::test
