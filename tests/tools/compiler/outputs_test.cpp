#include <filesystem>
#include <map>

#include "tests/tools/project.h"

namespace shmsim::test {
namespace {

class Outputs : public Project {
 protected:
  Outputs() {
    write("main.cpp", "int main() {}\n");
    write("other.cpp", "int other() { return 1; }\n");
  }

  std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> files;
    for (const std::string& name : names_in(folder())) {
      files[name] = read(name);
    }
    return files;
  }
};

TEST_F(Outputs, NeverDestroyAnInputOrAFileOfAnotherKind) {
  write("notes.txt", "Note: keep this\n");
  write("rules.mk", "app: main.cpp\n");
  write("other.d", "module other;\n");
  write("other.s", "\t.text\nby_hand: ret\n");
  write("flags.i", "-E -P main.cpp -o flags.i\n");
  build({"-c", "other.cpp", "-o", "made.o"});
  build({"-shared", "made.o", "-o", "libmade.so"});
  std::filesystem::create_symlink("main.cpp", folder() + "/soft");
  std::filesystem::create_hard_link(folder() + "/made.o", folder() + "/hard.o");
  const auto before = contents();

  const char* const kInput = "would replace the input";
  const char* const kOtherKind = "would replace a file that is not";
  const std::pair<Words, const char*> cases[] = {
      {{"main.cpp", "-o", "main.cpp"}, kInput},
      {{"-c", "main.cpp", "--output=../my project/./main.cpp"}, kInput},
      {{"-c", "main.cpp", "-MD", "-MFsoft"}, kInput},
      {{"-r", "made.o", "-o", "hard.o"}, kInput},
      {{"-shared", "main.cpp", "-L", ".", "-lmade", "-o", "libmade.so"}, kInput},
      {{"-shared", "main.cpp", "-Wl,libmade.so", "-o", "libmade.so"}, kInput},
      {{"@flags.i"}, kInput},
      {{"-o", "other.cpp", "main.cpp"}, kOtherKind},
      {{"-o", "made.o", "main.cpp"}, kOtherKind},
      {{"-c", "main.cpp", "-o", "libmade.so"}, kOtherKind},
      {{"-lib", "made.o", "-o", "notes.txt"}, kOtherKind},
      {{"-E", "main.cpp", "-o", "other.cpp"}, kOtherKind},
      {{"-E", "-P", "main.cpp", "-o", "notes.txt"}, kOtherKind},
      {{"-S", "other.cpp"}, kOtherKind},
      {{"-c", "-MMD", "other.cpp"}, kOtherKind},
      {{"-M", "main.cpp", "-MF", "notes.txt"}, kOtherKind},
      {{"-M", "main.cpp", "-o", "rules.mk"}, kOtherKind},
      {{"-c", "main.cpp", "-Wp,-MD,other.cpp"}, kOtherKind},
      {{"-c", "main.cpp", "-MJ", "notes.txt"}, kOtherKind},
      {{"-c", "main.cpp", "--serialize-diagnostics", "made.o"}, kOtherKind},
      {{"main.cpp", "-Wl,-Map=notes.txt"}, kOtherKind},
      {{"main.cpp", "-Xlinker", "-o", "-Xlinker", "other.cpp"}, kOtherKind},
      {{"-c", "main.cpp", "-MD", "-MF", "new", "-o", "./new"}, "two different files"},
  };
  for (const auto& [arguments, message] : cases) {
    const Result result = compile(arguments);
    EXPECT_EQ(result.status, 2) << testing::PrintToString(arguments);
    EXPECT_TRUE(contains(result.err, message)) << testing::PrintToString(arguments) << result;
    ASSERT_TRUE(contents() == before) << testing::PrintToString(arguments);
  }
}

TEST_F(Outputs, ReplaceTheirOwnEarlierResults) {
  const std::string long_name(90, 'x');
  write("empty", "");
  const Words commands[] = {
      {"-c", "main.cpp", "-MD", "-MJ", "entry.json", "--serialize-diagnostics", "main.dia"},
      {"-c", "other.cpp", "-MMD", "-MP", "-MT", long_name + " second(2)", "-MF", "other.dep"},
      {"main.o", "-o", "empty", "-Wl,-Map,map"},
      {"-shared", "other.o", "-Wl,-soname,libother.so", "-o", "libother.so"},
      {"-lib", "other.o", "-o", "libother.a"},
      {"-E", "main.cpp", "-o", "seen.cpp"},
      {"-E", "-P", "main.cpp", "-o", "main.ii"},
      {"-S", "main.cpp"},
      {"-c", "main.cpp", "-o", "/dev/null", "-MD", "-MF", "/dev/null"},
  };
  for (const Words& command : commands) {
    build(command);
    build(command);
  }
}

TEST_F(Outputs, AreNotLeftByAFailedCommand) {
  write("host.asc", "int broken(");
  write("device.asc", "__global__ void k() { missing(); }");
  write("lowering.asc", "__aicore__ void f(); __global__ void k() { f(); }");
  write("joining.asc", "#ifdef __NPU_HOST__\n__global__ void k() {}\n#endif");
  write("preprocessor.asc", "int seen;\n#include \"missing.h\"");
  const Words before = names_in(folder());
  const Words commands[] = {{"-c", "host.asc"},
                            {"-c", "device.asc"},
                            {"-S", "lowering.asc"},
                            {"-c", "joining.asc"},
                            {"other.cpp", "-oapp"},
                            {"-lib", "device.asc", "-o", "lib.a"},
                            {"-E", "preprocessor.asc", "-o", "half.ii"}};
  for (const Words& command : commands) {
    EXPECT_EQ(compile(command).status, 1) << testing::PrintToString(command);
    EXPECT_EQ(names_in(folder()), before);
  }
}

}  // namespace
}  // namespace shmsim::test
