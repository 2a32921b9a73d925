// The host's tilings, against the limits that the vendor documents for a TCubeTiling.
#include "tests/device/ascendc/matmul/matrices.h"

// Programs repeat this declaration, which an alias of that name would clash with.
namespace AscendC::tiling {
struct TCubeTiling;
}

namespace shmsim::test::tilings {
namespace {

namespace host = matmul_tiling;

host::MultiCoreMatmulTiling chooser_for(int m, int n, int k, int cores,
                                        host::DataType type = host::DataType::DT_FLOAT16) {
  host::MultiCoreMatmulTiling chooser;
  chooser.SetDim(cores);
  chooser.SetAType(host::TPosition::GM, host::CubeFormat::ND, type);
  chooser.SetBType(host::TPosition::GM, host::CubeFormat::ND, type);
  chooser.SetOrgShape(m, n, k);
  chooser.SetShape(m, n, k);
  chooser.EnableBias(true);
  return chooser;
}

TEST(MatmulTiling, CoversTheProductAndFitsTheBuffers) {
  using AscendC::Ceil;
  const std::vector<int> sizes = random_values<int>(900, 1, 5000);
  for (size_t at = 0; at < sizes.size(); at += 3) {
    const int m = sizes[at] >> at % 5, n = sizes[at + 1] >> at % 7, k = sizes[at + 2];
    const int cores = 1 + at % 47;
    const bool is_float = at % 2 == 0;
    const int size = is_float ? 4 : 1;
    auto chooser = chooser_for(m + 1, n + 1, k, cores,
                               is_float ? host::DataType::DT_FLOAT : host::DataType::DT_INT8);
    chooser.EnableMultiCoreSplitK(at % 4 == 0);
    TCubeTiling t;
    ASSERT_EQ(chooser.GetTiling(t), 0);
    EXPECT_EQ(Ceil(t.M, t.singleCoreM) * Ceil(t.N, t.singleCoreN) * Ceil(k, t.singleCoreK),
              t.usedCoreNum);
    EXPECT_LE(t.usedCoreNum, cores);
    EXPECT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK % (32 / size), 0);
    EXPECT_LE(t.baseM * t.baseK * size * t.dbL0A, int{ASC_L0A_SIZE});
    EXPECT_LE(t.baseN * t.baseK * size * t.dbL0B, int{ASC_L0B_SIZE});
    EXPECT_LE(t.baseM * t.baseN * 4 * t.dbL0C, int{ASC_L0C_SIZE});
    EXPECT_LE(t.baseN * 4, int{ASC_BT_SIZE});
    EXPECT_LE((t.depthA1 * t.baseM + t.depthB1 * t.baseN) * t.baseK * size + t.baseN * 4,
              int{ASC_L1_SIZE});
    EXPECT_EQ(t.depthA1 % (t.stepM * t.stepKa) + t.depthB1 % (t.stepN * t.stepKb), 0);
  }
}

TEST(MatmulTiling, KeepsToWhatItIsTold) {
  auto chooser = chooser_for(128, 1000, 512, 8);
  chooser.SetFixSplit(64, -1, -1);
  chooser.SetAlignSplit(-1, 160, -1);
  chooser.SetTraverse(host::MatrixTraverse::FIRSTN);
  chooser.SetBufferSpace(100 * 1024);
  optiling::TCubeTiling tiling;
  ASSERT_EQ(chooser.GetTiling(tiling), 0);
  TCubeTiling t;
  tiling.SaveToBuffer(&t, tiling.GetDataSize());
  EXPECT_EQ(t.baseM, 64);
  EXPECT_EQ(t.singleCoreN % 160, 0);
  EXPECT_EQ(t.iterateOrder, 1);
  EXPECT_LE((t.depthA1 * t.baseM + t.depthB1 * t.baseN) * t.baseK * 2, 100 * 1024);
}

TEST(MatmulTiling, SaysWhyItFails) {
  const Result result = run_alone([](int32_t*) {
    auto chooser = chooser_for(1024, 1024, 64, 1);
    chooser.SetFixSplit(512, 256);
    TCubeTiling tiling;
    std::exit(chooser.GetTiling(tiling) == -1 ? 0 : 1);
  });
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_TRUE(contains(result.err, "512 by 256 does not fit L0C")) << result;
}

}  // namespace
}  // namespace shmsim::test::tilings
