// What the vendor's headers declare and its library lacks cannot be built for cards.
#include "tests/support/expectations.h"
#include "tests/support/files.h"

namespace shmsim::test {
namespace {

TEST(OnlyDeclared, StopsTheCompilerInKernelsAlone) {
  const TemporaryDirectory folder;
  const std::string source = folder.write("use.cpp", R"(#include "shmem.h"
    __global__ __aicore__ void use(__gm__ int32_t* signal) {
      AscendC::GlobalTensor<float> tensor;
      aclshmem_sync_all();
      aclshmem_sync(ACLSHMEM_TEAM_WORLD);
      aclshmem_float_put_signal(tensor, tensor, non_contiguous_copy_param{}, signal, 1, 0, 0);
    }
    void on_the_host() { aclshmem_sync_all(); })");
  const Result result = run({{build_path("bin/shmsim-c++"), "-fsyntax-only", source}});
  for (const char* line : {"use.cpp:4:", "use.cpp:5:", "use.cpp:6:"}) {
    EXPECT_TRUE(says(result, {line, "error", "never defines it; use "}));
  }
  EXPECT_FALSE(contains(result.err, "use.cpp:8:")) << result;
}

}  // namespace
}  // namespace shmsim::test
