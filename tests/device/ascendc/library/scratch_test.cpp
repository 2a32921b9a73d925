// What high-level calls do with their scratch, what they cost, and how mistakes are reported.
#include "tests/device/ascendc/compile_errors.h"
#include "tests/device/ascendc/library/bench.h"

namespace shmsim::test {
namespace {

// Whether it takes --check, the finding, and the code.
// clang-format off
#define MISTAKES(X)                                                                              \
  X(false, "gives Tanh a scratch tensor of 224 bytes, but it needs at least 256",                \
    Tanh(f(1), f(0), scratch(224), 64))                                                          \
  X(false, "leaves Gelu 0 bytes of UB as scratch", TBuf<> rest; LocalTensor<uint8_t> stack;      \
    PopStackBuffer<uint8_t, TPosition::LCM>(stack); GetTPipePtr()->InitBuffer(rest, stack.GetSize()); \
    Gelu(f(1), f(0), 64))                                                                        \
  X(false, "a scratch tensor of 256 bytes, but its tiling counts on at least 2048",              \
    constexpr SoftMaxShapeInfo kShape{8, 64, 8, 64};                                             \
    SoftMax(f(1), f(0), scratch(256), SoftMaxFlashV2TilingFunc(kShape, 4, 4, 8192), kShape))     \
  X(false, "gives Erf an operand that overlaps its scratch", Erf(f(1), f(0), slot<uint8_t>(0), 64)) \
  X(false, "gives Sin a source that overlaps a destination", Sin(f(0)[8], f(0), 64))             \
  X(false, "gives Silu a source that overlaps a destination; they must be apart", Silu(f(0), f(0), 64)) \
  X(false, "gives RmsNorm an empty shape, or a tiling that nothing has filled in",               \
    RmsNorm(f(1), f(0), f(2), 0.0F, {}))                                                         \
  X(false, "gives SoftMax rows of 12 elements of float", SoftMax(f(1), f(0), SoftMaxTiling{}, {2, 12, 2, 12})) \
  X(false, "gives TopK a k that is not between 1 and the length of a row",                       \
    TopK(f(1), slot<int32_t>(2), f(0), {}, {}, 9, {}, {1, 32, 8}))                               \
  X(false, "gives Sort a scratch tensor of 256 bytes, but it needs at least 512",                \
    Sort<float, true>(f(1), f(0), slot<uint32_t>(2), slot<float>(3, 64), 2))                     \
  X(false, "gives Sum a scratch tensor of 16 bytes", Sum(f(1), f(0), scratch(16), {1, 72, 72}))  \
  X(false, "gives Broadcast a scratch tensor of 16 bytes", const uint32_t to[] = {8, 16};        \
    const uint32_t from[] = {8, 1}; Broadcast<float, 2, 1>(f(1), f(0), to, from, scratch(16)))   \
  X(false, "[out-of-bounds]", Sigmoid(f(1), f(0), 1 << 20))                                      \
  X(true, "uses UB that holds the program's data as scratch",                                    \
    Tanh(f(1), f(0), slot<uint8_t>(2), 64); Abs(f(3), f(2), 64))                                 \
  X(true, "[pipe-hazard]", Sigmoid(f(1), f(0), 64); DataCopy(global(given.gm), slot<int32_t>(1), 64))
// clang-format on

struct Choice {
  int chosen;
  int32_t* gm;
};

#define COMMIT(checks, finding, ...) \
  if (given.chosen-- == 0) {         \
    __VA_ARGS__;                     \
  }
BENCH_KERNEL(Mistaken, MISTAKES(COMMIT));

TEST(Mistakes, AreReportedAtTheirLine) {
#define DESCRIBE(checks, finding, ...) {checks, finding},
  const std::pair<bool, const char*> mistakes[] = {MISTAKES(DESCRIBE)};
  int index = 0;
  for (const auto& [checks, finding] : mistakes) {
    const Result result =
        run_alone([&](int32_t* gm) { Bench().run<Mistaken>(Choice{index, gm}); }, checks);
    EXPECT_TRUE(contains(result.err, finding)) << finding << result;
    EXPECT_TRUE(contains(result.err, "scratch_test.cpp:")) << result;
    ++index;
  }
}

TEST(Mistakes, OfTypeOrChipStopTheCompiler) {
  expect_refusals(R"(#include "kernel_operator.h"
                     using namespace AscendC;
                     __global__ __vector__ void use() {
                       LocalTensor<float> x; LocalTensor<int> n; LocalTensor<bfloat16_t> b;)",
                  {{"Tanh(n, n);", "kChipHas<Tanh, int>': dav-2201 lacks this call for this type"},
                   {"RmsNorm(b, b, b, 0, {});", "kChipHas<RmsNorm, __bf16>"},
                   {"Rint(x, x, 8);", "kChipHas<Rint>': dav-2201 lacks this call"}},
                  "}", "dav-2201");
}

BENCH_KERNEL(
    Timed, const int64_t start = GetSystemCycle();
    for (int round = 0; round < 8; ++round) { Tanh(f(1), f(0), scratch(given), 1024); } drain();
    f(2).SetValue(0, GetSystemCycle() - start););

TEST(Scratch, WithinTheHostsBoundsSavesTime) {
  uint32_t most = 0;
  uint32_t least = 0;
  GetTanhMaxMinTmpSize(TensorShape({1024}), sizeof(float), false, most, least);
  const auto cycles_with = [](uint32_t bytes) {
    Bench bench;
    bench.run<Timed>(bytes);
    return bench.get<float>(2, 1)[0];
  };
  const double quickest = cycles_with(most);
  EXPECT_GT(quickest, 0);
  EXPECT_GT(cycles_with(least), 2 * quickest);
  EXPECT_NEAR(cycles_with(2 * most), quickest, 1);
}

}  // namespace

BEGIN_TILING_DATA_DEF(HostRecord)
TILING_DATA_FIELD_DEF(uint16_t, count);
TILING_DATA_FIELD_DEF_ARR(float, 2, weights);
TILING_DATA_FIELD_DEF_STRUCT(optiling::UnPadTiling, unpad);
END_TILING_DATA_DEF;

TEST(Tilings, OfTheHostAreSavedAsKernelsDeclareThem) {
  struct {
    uint16_t count;
    float weights[2];
    UnPadTiling unpad;
  } plain{};
  HostRecord record;
  const float weights[] = {1, 2};
  record.set_count(7);
  record.set_weights(weights);
  UnPadTilingFunc(TensorShape({4, 24}), 0, sizeof(float), record.unpad);
  ASSERT_EQ(record.GetDataSize(), 44U);
  record.SaveToBuffer(&plain, sizeof plain);
  EXPECT_EQ(plain.count, 7);
  EXPECT_EQ(plain.weights[1], 2);
  EXPECT_EQ(plain.unpad.srcWidth, 24U);
  EXPECT_EQ(record.unpad.get_srcHeight(), 4U);
}

}  // namespace shmsim::test
