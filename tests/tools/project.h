// A folder in which a test builds and runs programs, as a user would.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {

class Project : public testing::Test {
 protected:
  Project() { write(".folder", ""); }

  void write(const std::string& name, const std::string& text) const {
    directory_.write("my project/" + name, text);
  }
  std::string read(const std::string& name) const { return read_file(folder() + "/" + name); }
  Result execute(Words command) const {
    return run({.arguments = std::move(command), .directory = folder()});
  }
  // Returns its standard output.
  std::string succeed(Words command) const {
    const Result result = execute(std::move(command));
    EXPECT_EQ(result.status, 0) << result;
    return result.out;
  }
  Result compile(Words arguments) const {
    arguments.insert(arguments.begin(), build_path("bin/shmsim-c++"));
    return execute(std::move(arguments));
  }
  void build(Words arguments) const {
    const Result result = compile(std::move(arguments));
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.err, "");
  }
  // Runs ./app.
  std::string output() const { return succeed({folder() + "/app"}); }

  // Writes main.cpp, which prints the first two words that `launch(words)` leaves in GM.
  void write_main() const {
    write("main.cpp", R"(
      #include <stdio.h>
      #include "acl/acl.h"
      void launch(int* words);
      int main() {
        void* words = nullptr;
        int result[2];
        aclrtSetDevice(0);
        aclrtMalloc(&words, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemset(words, 1024, 0, 1024);
        launch(static_cast<int*>(words));
        aclrtSynchronizeDevice();
        aclrtMemcpy(result, sizeof(result), words, sizeof(result), ACL_MEMCPY_DEVICE_TO_HOST);
        printf("%d %d", result[0], result[1]);
      })");
  }

  std::string folder() const { return directory_ / "my project"; }

 private:
  TemporaryDirectory directory_;
};

}  // namespace shmsim::test
