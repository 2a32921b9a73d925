#include "tests/tools/project.h"

namespace shmsim::test {
namespace {

using Encoding = Project;

// Both mistakes stand behind a comment that is 12 columns wide.
std::string mistaken_source(const std::string& word, const std::string& line_end) {
  return "/* " + word + " */  __global__ __vector__ void kernel() { aclshmem_my_pe(); }" +
         line_end + "// " + word + line_end +  //
         "void launch(int* words) {" + line_end + "/* " + word + " */  aclrtFree(words + 1);" +
         line_end +  //
         "kernel<<<1>>>(); }" + line_end;
}

TEST_F(Encoding, LeavesTheLineTheColumnAndTheQuoteOfAFindingRight) {
  const struct {
    const char* name;
    const char* mark;
    std::string word;
    const char* line_end;
  } cases[] = {{"crlf and bom.asc", "\xEF\xBB\xBF", "同步", "\r\n"},
               {"gbk.asc", "", "\xCD\xAC\xB2\xBD", "\n"}};
  write_main();
  build({"-c", "main.cpp"});
  for (const auto& [name, mark, word, line_end] : cases) {
    write(name, mark + mistaken_source(word, line_end));
    build({"-Wall", "-Werror", "-include", "shmem.h", name, "main.o", "-o", "app"});
    const Result result = execute({folder() + "/app"});

    const auto position = [&](int line, std::size_t after_word) {
      return folder() + "/" + name + ":" + std::to_string(line) + ":" +
             std::to_string(std::string("/*  */  ").size() + word.size() + after_word + 1) + ": ";
    };
    const std::string kernel = "__global__ __vector__ void kernel() { ";
    EXPECT_TRUE(contains(result.err, position(1, kernel.size()))) << result;
    EXPECT_TRUE(contains(result.err, "    1 | /* 同步 */  " + kernel +
                                         "aclshmem_my_pe(); }\n      | " +
                                         std::string(12 + kernel.size(), ' ') + "^~~~~~~~~~~~~~\n"))
        << result;
    EXPECT_TRUE(contains(result.err, position(4, 0))) << result;
    EXPECT_TRUE(contains(result.err,
                         "    4 | /* 同步 */  aclrtFree(words + 1);\n"
                         "      |             ^~~~~~~~~\n"))
        << result;
  }
}

}  // namespace
}  // namespace shmsim::test
