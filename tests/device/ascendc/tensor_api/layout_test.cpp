#include "tensor_api/tensor.h"
#include "tests/device/ascendc/checks.h"

namespace shmsim::test::layouts {
namespace {

using namespace AscendC::Te;
namespace Std = AscendC::Std;

// 40 rows and 48 columns, with a C0 of 8 where the pattern has one.
template <typename Pattern, typename Trait = float>
void expect_offsets(int (*offset)(int row, int column)) {
  const auto layout = MakeFrameLayout<Pattern, Trait>(40, 48);
  const auto batch = MakeFrameLayout<Pattern, Trait>(3, 40, 48);
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 48; ++column) {
      ASSERT_EQ(layout(MakeCoord(row, column)), offset(row, column)) << row << ", " << column;
      ASSERT_EQ(batch(MakeCoord(2, MakeCoord(row, column))),
                2 * static_cast<int>(layout.Capacity()) + offset(row, column));
    }
  }
}

TEST(TensorLayout, EachPatternPlacesItsElements) {
  for (const auto expect : {expect_offsets<NDLayoutPtn>, expect_offsets<NDExtLayoutPtn>,
                            expect_offsets<ScaleANDLayoutPtn>}) {
    expect([](int r, int c) { return r * 48 + c; });
  }
  for (const auto expect : {expect_offsets<DNLayoutPtn>, expect_offsets<DNExtLayoutPtn>,
                            expect_offsets<ScaleBDNLayoutPtn>}) {
    expect([](int r, int c) { return c * 40 + r; });
  }
  expect_offsets<NZLayoutPtn>([](int r, int c) { return c / 8 * 48 * 8 + r * 8 + c % 8; });
  expect_offsets<ZNLayoutPtn>([](int r, int c) { return r / 8 * 48 * 8 + c * 8 + r % 8; });
  expect_offsets<ZZLayoutPtn>(
      [](int r, int c) { return (r / 16 * 6 + c / 8) * 128 + r % 16 * 8 + c % 8; });
  expect_offsets<NNLayoutPtn, fp8_e8m0_t>(
      [](int r, int c) { return (c / 16 * 20 + r / 2) * 32 + c % 16 * 2 + r % 2; });
  expect_offsets<ScaleADNLayoutPtn>([](int r, int c) { return c / 2 * 80 + r * 2 + c % 2; });
  expect_offsets<ScaleBNDLayoutPtn>([](int r, int c) { return r / 2 * 96 + c * 2 + r % 2; });
}

TEST(TensorLayout, Measures) {
  const auto layout = MakeLayout(MakeShape(10, 20, 30), MakeStride(1, 10, 250));
  EXPECT_EQ(Size(layout), 6000);
  EXPECT_EQ(Capacity(layout), 7500);
  EXPECT_EQ((Capacity<0, 1>(layout)), 200);
  EXPECT_EQ(Cosize(layout), 9 + 190 + 29 * 250 + 1U);
  EXPECT_EQ(Coshape<1>(layout), 191U);
  EXPECT_EQ(Rank(layout), 3U);
  EXPECT_EQ(Rank<0>(layout), 1U);
  EXPECT_EQ((GetShape<0, 2>(layout)), MakeShape(10, 30));
  EXPECT_EQ((Select<2, 0>(layout).Stride()), MakeStride(250, 1));
  EXPECT_EQ(MakeLayout(MakeShape(8, 16, 32)).Stride(), MakeStride(512U, 32U, 1U));
  EXPECT_EQ(Get<1>(MakeFrameLayout<NZLayoutPtn>(32, 64)).Stride(), MakeStride(1U, 512U));
  EXPECT_EQ(MakeFrameLayout<NDLayoutPtn>(1U << 20, 1U << 20)(MakeCoord(1U << 19, 0U)), 1L << 39);
}

TEST(TensorLayout, TheBasicInterfaceHasItToo) {
  const AscendC::Layout layout =
      AscendC::MakeLayout(AscendC::MakeShape(MakeShape(2, 4), MakeShape(3, 5)),
                          AscendC::MakeStride(MakeStride(3, 6), MakeStride(1, 24)));
  static_assert(AscendC::is_layout<decltype(layout)>::value);
  EXPECT_EQ(Std::get<1>(layout.GetStride()), MakeStride(1, 24));
  EXPECT_EQ(AscendC::Crd2Idx(AscendC::MakeCoord(7, 13), layout), 1 * 3 + 3 * 6 + 1 * 1 + 4 * 24);
}

TEST(TensorLayout, ASliceEndsWithTheWholeAndGrowsToFractals) {
  const auto rows = MakeTensor(MakeMemPtr<Location::GM, float>(0), MakeShape(10, 20));
  EXPECT_EQ(rows.Slice(MakeCoord(8, 4), MakeShape(4, 8)).Shape(), MakeShape(2U, 8U));
  EXPECT_EQ(rows(3, 5).Shape(), MakeShape(7, 15));
  EXPECT_EQ(rows(3, 5).Data(), rows.Data() + 65);

  const auto nibbles = MakeTensor(MakeMemPtr<Location::GM, fp4x2_e2m1_t>(0),
                                  MakeFrameLayout<NZLayoutPtn, fp4x2_e2m1_t>(64, 256));
  const auto part = Slice(nibbles, MakeCoord(16, 64), MakeShape(17, 65));
  EXPECT_EQ(part.Shape(), MakeShape(MakeShape(16U, 2U), MakeShape(64U, 2U)));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(part.Data().Get()), (64U + 16) * 32);
}

TEST(TensorLayout, SqueezeDropsModesOfOne) {
  constexpr auto kLayout = MakeLayout(MakeShape(_1{}, _4{}, _1{}), MakeStride(9, 3, 7));
  EXPECT_EQ((Squeeze<0, 1, 2>(kLayout).Stride()), MakeStride(3));
  EXPECT_EQ(Squeeze(kLayout, MakeCoord(_1{}, _, _)).Stride(), MakeStride(3, 7));
  static_assert(std::is_same_v<decltype(Squeeze<0>(MakeFrameLayout<NZLayoutPtn>(1, 32, 64))),
                               decltype(MakeFrameLayout<NZLayoutPtn>(32, 64))>);
}

template <typename Pattern, typename Trait = half>
constexpr bool is_known_by_its_types() {
  const auto named = MakeFrameLayout<Pattern, Trait>(32, 64);
  using Bare = decltype(MakeLayout(named.Shape(), named.Stride()));
  return std::is_same_v<GetLayoutPattern<Bare>, Pattern>;
}
static_assert(is_known_by_its_types<NDLayoutPtn>() && is_known_by_its_types<DNExtLayoutPtn>() &&
              is_known_by_its_types<NZLayoutPtn>() && is_known_by_its_types<ZNLayoutPtn>() &&
              is_known_by_its_types<ZZLayoutPtn>() && is_known_by_its_types<NNLayoutPtn, _2>() &&
              is_known_by_its_types<ScaleADNLayoutPtn>());
static_assert(
    std::is_same_v<GetLayoutPattern<Layout<Shape<int, int>, Stride<int, int>>>, Std::ignore_t>);
static_assert(decltype(Size(MakeFrameLayout<NZLayoutPtn>(Std::Int<17>{}, _16{})))::value == 512);
static_assert(decltype(Std::ceil_align(Std::Int<17>{}, _16{}))::value == 32);

SCALAR_TEST(TensorLayout, ElementsOfGmAndUb) {
  __ubuf__ int32_t local[24];
  auto ub = MakeTensor(MakeMemPtr(local), MakeFrameLayout<DNLayoutPtn>(4, 6));
  ub[MakeCoord(1, 2)] = 7;
  CHECK(local[9], 7);
  auto gm = MakeTensor(MakeMemPtr(checks.gm), MakeFrameLayout<NDExtLayoutPtn>(4, 6));
  gm.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  gm(1, 1)[MakeCoord(1, 2)] = 5;
  CHECK(checks.gm[15], 5);
  CHECK(gm(1, 1).Engine().GetCacheMode(), 4);
  gm = MakeTensor(gm.Data() + 1, MakeFrameLayout<NDExtLayoutPtn>(2L, 7UL));
  CHECK(gm[MakeCoord(2, 0)], 5);
}

}  // namespace
}  // namespace shmsim::test::layouts
