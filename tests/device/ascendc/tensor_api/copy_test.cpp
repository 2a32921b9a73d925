#include "tensor_api/tensor.h"
#include "tests/device/ascendc/device_array.h"

namespace shmsim::test::copies {
namespace {

using namespace AscendC::Te;

struct Window {
  int rows;
  int columns;
  int ub_stride;
};

// Copies a window at (1, 2) of each of two 8 x 40 matrices, through two places in UB.
template <typename Pattern>
__global__ __vector__ void copy_window(int16_t* out, int16_t* in, Window window, bool via_second) {
  const auto gm = MakeFrameLayout<Pattern>(2, 8, 40);
  const auto corner = MakeCoord(0, MakeCoord(1, 2));
  const auto shape = MakeShape(2, MakeShape(window.rows, window.columns));
  const auto strides = std::is_same_v<Pattern, NDExtLayoutPtn> ? MakeStride(window.ub_stride, 1)
                                                               : MakeStride(1, window.ub_stride);
  const auto local = MakePatternLayout<Pattern, _1>(shape, MakeStride(1024, strides));
  const auto first = MakeTensor(MakeMemPtr<Location::UB, int16_t>(0), local);
  const auto second = MakeTensor(MakeMemPtr<Location::UB, int16_t>(4096), local);
  Copy(MakeCopy(CopyGM2UB{}), first, MakeTensor(MakeMemPtr(in), gm).Slice(corner, shape));
  drain();
  if (via_second) {
    Copy(MakeCopy(CopyUB2UB{}), second, first);
    drain();
  }
  Copy(MakeCopy(CopyUB2GM{}), MakeTensor(MakeMemPtr(out), gm).Slice(corner, shape),
       via_second ? second : first);
}

template <typename Pattern>
void expect_window(Window window, bool via_second) {
  const auto values = random_values<int16_t>(640, 1, 30000);
  std::vector<int16_t> expected(640);
  for (int at = 0; at < 640; ++at) {
    const bool by_rows = std::is_same_v<Pattern, NDExtLayoutPtn>;
    const int row = by_rows ? at % 320 / 40 : at % 8;
    const int column = by_rows ? at % 40 : at % 320 / 8;
    if (row >= 1 && row < 1 + window.rows && column >= 2 && column < 2 + window.columns) {
      expected[at] = values[at];
    }
  }
  DeviceArray in(values);
  DeviceArray<int16_t> out(640);
  copy_window<Pattern><<<1, 0, nullptr>>>(out.data(), in.data(), window, via_second);
  EXPECT_EQ(out.read(), expected) << window.rows << " x " << window.columns;
}

TEST(TensorCopy, AWindowMovesAndNothingElse) {
  expect_window<NDExtLayoutPtn>({5, 21, 48}, true);
  expect_window<NDExtLayoutPtn>({5, 21, 21}, false);
  expect_window<NDExtLayoutPtn>({1, 3, 3}, true);
  expect_window<DNExtLayoutPtn>({5, 21, 16}, true);
}

TEST(TensorCopy, RowsThatDoNotStartBlocksAreReported) {
  const Result result =
      run_alone([](int32_t*) { expect_window<NDExtLayoutPtn>({5, 21, 22}, false); });
  EXPECT_EQ(result.status, 66);
  EXPECT_TRUE(contains(result.err, "a layout in UB with a stride of 44 bytes")) << result;
}

// An operation of the program's own, which is given one more argument.
struct CopyOneElement {
  template <typename Trait, const Trait&, typename To, typename From, typename Place>
  __aicore__ static void Copy(const To& to, const From& from, const Place& coord) {
    to[coord] = from[coord];
  }
};

// The same, with traits that keep the argument themselves.
struct CopyKeptElement {};

}  // namespace
}  // namespace shmsim::test::copies

template <>
struct AscendC::Te::CopyTraits<shmsim::test::copies::CopyKeptElement> {
  __aicore__ constexpr CopyTraits with(int index) const { return {index}; }
  template <typename To, typename From>
  __aicore__ void CopyUnpack(const To& to, const From& from) const {
    to[kept] = from[kept];
  }

  int kept = 0;
};

template <>
struct AscendC::Te::CopyTraits<shmsim::test::copies::CopyOneElement>
    : CopyTraits<shmsim::test::copies::CopyOneElement, CopyGM2UBTraitDefault,
                 shmsim::test::copies::CopyOneElement, CopyGM2UBTraitDefault> {};

namespace shmsim::test::copies {
namespace {

__global__ __vector__ void copy_by_own_atom(int32_t* gm) {
  const auto from = MakeTensor(MakeMemPtr(gm), MakeShape(2, 2));
  const auto to = MakeTensor(MakeMemPtr(gm + 4), MakeShape(2, 2));
  const auto atom = MakeCopy(CopyOneElement{});
  atom.Call(to, from, MakeCoord(0, 1));
  Copy(atom.with(MakeCoord(1, 0)), to, from);
  Copy(MakeCopy(CopyKeptElement{}).with(3), to, from);
}

TEST(TensorCopy, AProgramAddsAnOperation) {
  DeviceArray<int32_t> gm({1, 2, 3, 4, 0, 0, 0, 0});
  copy_by_own_atom<<<1, 0, nullptr>>>(gm.data());
  EXPECT_EQ(gm.read(), (std::vector{1, 2, 3, 4, 0, 2, 3, 4}));
}

// A vector core turns ND into NZ on the way to L1, and the cube core hands that back as it lies,
// after it has filled the last two blocks of each fractal.
__global__ __mix__(1, 1) void copy_through_l1(half* out, half* in) {
  const auto rows = MakeFrameLayout<NDExtLayoutPtn>(16, 32);
  const auto fractals = MakeFrameLayout<NZLayoutPtn, half>(16, 32);
  const auto l1 = MakeTensor(MakeMemPtr<Location::L1, half>(0), fractals);
  const auto back = MakeTensor(MakeMemPtr<Location::UB, half>(2048), fractals);
  if ASCEND_IS_AIV {
    const auto ub = MakeTensor(MakeMemPtr<Location::UB, half>(0), rows);
    Copy(MakeCopy(CopyGM2UB{}), ub, MakeTensor(MakeMemPtr(in), rows));
    drain();
    Copy(MakeCopy(CopyUB2L1{}), l1, ub);
    AscendC::CrossCoreSetFlag<4, PIPE_MTE3>(0);
    AscendC::CrossCoreWaitFlag<4, PIPE_MTE3>(1);
    Copy(MakeCopy(CopyUB2GM{}), MakeTensor(MakeMemPtr(out), fractals), back);
  } else {
    AscendC::CrossCoreWaitFlag<4, PIPE_MTE2>(0);
    create_cbuf_matrix(l1.Data().Get() + 14 * 16, 2 | 2 << 16 | 14L << 32, 7);
    drain();
    Copy(MakeCopy(CopyL12UB{}), back, l1);
    AscendC::CrossCoreSetFlag<4, PIPE_MTE1>(1);
  }
}

TEST(TensorCopy, BetweenUbAndL1) {
  const auto values = random_values<half>(512, -1000, 1000);
  std::vector<half> expected(512);
  for (int at = 0; at < 512; ++at) {
    expected[at % 32 / 16 * 256 + at / 32 * 16 + at % 16] = at / 32 < 14 ? values[at] : half(7);
  }
  DeviceArray in(values);
  DeviceArray<half> out(512);
  copy_through_l1<<<1, 0, nullptr>>>(out.data(), in.data());
  EXPECT_EQ(as_doubles(out.read()), as_doubles(expected));
}

}  // namespace
}  // namespace shmsim::test::copies
