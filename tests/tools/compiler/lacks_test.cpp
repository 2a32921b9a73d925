// A name of the vendor's that shmsim lacks fails in one line, and no other error changes.
#include <gtest/gtest.h>

#include <string>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

// In place of the real list, which shrinks as shmsim grows.
constexpr const char* kLackingList = R"([the test's API]
#define
  REGISTER_OWL
#include
  birds/owl.h
::
  asc_hoot
AscendC
  Add Hoot OwlParams Owls Perch Relux
AscendC::RoundMode
  CAST_OWL
AscendC::TQueBind
  Roost
)";

// What the compiler prints, without the folder and the count of errors.
std::string errors_in(const std::string& source, const char* list = kLackingList) {
  const TemporaryDirectory folder;
  if (list != nullptr) {
    folder.write("shmsim/lacking.txt", list);
  }
  const Result result = run({{build_path("bin/shmsim-c++"), "-I", folder / "", "-c", "-o",
                              folder / "k.o", folder.write("k.asc", source)}});
  EXPECT_NE(result.status, 0);
  std::string text = result.err.substr(0, result.err.rfind('\n', result.err.size() - 2) + 1);
  const std::string prefix = folder / "";
  for (std::size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at)) {
    text.erase(at, prefix.size());
  }
  return text;
}

TEST(Lacks, EachNameGetsOneLine) {
  EXPECT_EQ(errors_in(R"(#include "kernel_operator.h"
template <typename T>
__aicore__ void late(AscendC::LocalTensor<T> x) { Perch<T>(x); }
__global__ __vector__ void kernel() {
  AscendC::LocalTensor<half> x;
  AscendC::Hoot<half, 3>(x, x);
  AscendC::Hoot(x);
  AscendC::Relux(x, x, 8);
  AscendC::TQue<AscendC::TPosition::VECIN, 1>().Roost();
  Cast(x, x, AscendC::RoundMode::CAST_OWL, asc_hoot());
  AscendC::Owls::Barn<int> barn;
  using namespace AscendC;
  OwlParams params{1, 2};
  late(x);
})"),
            "k.asc:6:12: error: shmsim lacks 'AscendC::Hoot' of the test's API\n"
            "k.asc:8:12: error: shmsim lacks 'AscendC::Relux' of the test's API\n"
            "k.asc:9:49: error: shmsim lacks 'AscendC::TQueBind::Roost' of the test's API\n"
            "k.asc:10:34: error: shmsim lacks 'AscendC::RoundMode::CAST_OWL' of the test's API\n"
            "k.asc:10:44: error: shmsim lacks 'asc_hoot' of the test's API\n"
            "k.asc:11:12: error: shmsim lacks 'AscendC::Owls' of the test's API\n"
            "k.asc:13:3: error: shmsim lacks 'AscendC::OwlParams' of the test's API\n"
            "k.asc:3:51: error: shmsim lacks 'AscendC::Perch' of the test's API\n");
}

TEST(Lacks, SoDoMacrosAndHeaders) {
  EXPECT_EQ(errors_in("REGISTER_OWL(Barn, 3);\n#include \"birds/owl.h\"\n"),
            "k.asc:1:1: error: shmsim lacks the macro 'REGISTER_OWL' of the test's API\n"
            "k.asc:2:10: error: shmsim lacks the header 'birds/owl.h' of the test's API\n");
}

TEST(Lacks, AProgramsOwnMistakesStayAsTheyAre) {
  const std::string errors = errors_in(R"(
    namespace AscendC { void Add(int); }
    namespace own {}
    struct TQueBind {};
    int Hoot(int);
    int main() { own::Perch(Hoot(1)); TQueBind().Roost(); Add(1); return OwlParams; }
    #include "birds/hen.h"
  )");
  EXPECT_FALSE(contains(errors, "shmsim lacks")) << errors;
  for (const char* words : {"no member named 'Perch'", "no member named 'Roost'",
                            "did you mean 'AscendC::Add'", "undeclared identifier 'OwlParams'"}) {
    EXPECT_TRUE(contains(errors, words)) << errors;
  }
}

TEST(Lacks, TheInstalledListIsFound) {
  EXPECT_EQ(errors_in("long version = asc_get_smmu_tag_version();", nullptr),
            "k.asc:1:16: error: shmsim lacks 'asc_get_smmu_tag_version' of the C API\n");
}

}  // namespace
}  // namespace shmsim::test
