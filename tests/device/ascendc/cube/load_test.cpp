// Loads into the cube unit's buffers. A product shows what has reached L0A.
#include <algorithm>

#include "tests/device/ascendc/cube/product.h"

namespace shmsim::test {
namespace {

constexpr uint8_t kPadLists[] = {9, 1, 2, 3, 4};
static_assert(LoadData3DParamsV2<int8_t>(kPadLists + 1, 1, 1, 32, 32, 16, 0, 0, 1, 1, 1, 1, 1, 1,
                                         false, false, 0)
                  .padList[3] == 4);

using namespace AscendC;

// A 3 by 2 window, with a stride of 2 across, over a 5 by 6 map of 32 channels padded with 3s.
constexpr Sizes kUnfolded = {5 * 4, 16, 3 * 2 * 32};

__global__ __cube__ void convolve(half* map, half* weights, float* c) {
  LoadData(at<half>(TPosition::A2), stage(0, map, 30, 32, 30),
           LoadData3DParamsV2<half>({1, 1, 1, 1}, 5, 6, 32, kUnfolded.k, kUnfolded.m, 0, 0, 2, 1, 2,
                                    3, 1, 1, false, false, 3));
  load_right(weights, kUnfolded);
  Fixpipe(global(c), multiply<half>(kUnfolded), row_major(kUnfolded));
}

TEST(LoadData, UnfoldsAFeatureMap) {
  const auto map = random_values<half>(30 * 32, -4, 4);
  const auto weights = random_values<half>(std::size_t{kUnfolded.k} * kUnfolded.n, -4, 4, 2);
  std::vector<half> unfolded;
  for (int place = 0; place < kUnfolded.m; ++place) {
    for (int step = 0; step < kUnfolded.k; ++step) {
      const int y = place / 4 + step % 96 / 32 - 1;
      const int x = place % 4 * 2 + step / 16 % 2 - 1;
      const bool inside = y >= 0 && y < 5 && x >= 0 && x < 6;
      unfolded.push_back(inside ? map[(y * 6 + x) * 32 + step / 96 * 16 + step % 16] : half(3));
    }
  }
  DeviceArray device_map(map), device_weights(weights);
  DeviceArray<float> c(std::size_t{kUnfolded.m} * kUnfolded.n);
  convolve<<<1, 0, nullptr>>>(device_map.data(), device_weights.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(unfolded, weights, kUnfolded));
}

// With a window of one place, a map of 8 by 12 with 64 channels unfolds to a matrix of 96 by 64.
struct Pieces {
  LoadDataRepeatParam repeat;
  uint16_t rows;  // Of one piece.
  uint16_t columns;
  Sizes sizes;
  uint16_t loads = 1;  // Each takes the next rows of the matrix, and of the result.
};

constexpr IsResetLoad3dConfig kAsSet = {false, false};

__global__ __cube__ void multiply_pieces(half* map, half* weights, float* c, Pieces pieces) {
  const uint8_t pads[4] = {};
  const LocalTensor<half> l1 = stage(0, map, 96, 64, 96);
  SetFmatrix(8, 12, pads, FmatrixMode::FMATRIX_LEFT);
  SetLoadDataRepeat(pieces.repeat);
  for (uint16_t load = 0; load < pieces.loads; ++load) {
    LoadData<half, kAsSet>(
        at<half>(TPosition::A2)[load * pieces.rows * 16], l1,
        LoadData3DParamsV2<half>({}, 0, 0, 64, pieces.columns, pieces.rows, 0, load * pieces.rows,
                                 1, 1, 1, 1, 1, 1, false, false, 0));
  }
  load_right(weights, pieces.sizes);
  Fixpipe(global(c), multiply<half>(pieces.sizes), row_major(pieces.sizes));
}

TEST(LoadData, RepeatsDownOrAcrossTheUnfoldedMatrix) {
  const struct {
    Pieces pieces;
    int (*source)(int row, int column);
  } cases[] = {
      {{{2, 3, 0, 3}, 16, 64, {48, 16, 64}},
       [](int row, int column) { return (row / 16 * 32 + row % 16) * 64 + column; }},
      {{{3, 2, 1, 2}, 32, 16, {32, 16, 32}},
       [](int row, int column) { return row * 64 + column / 16 * 48 + column % 16; }},
#if SHMSIM_ARCH == 3510  // Its target has a stride, which leaves room for further loads.
      {{{0, 1, 0, 6}, 32, 64, {96, 16, 64}, 3},
       [](int row, int column) { return row * 64 + column; }},
#endif
  };
  const auto map = random_values<half>(96 * 64, -4, 4);
  const auto weights = random_values<half>(64 * 16, -4, 4, 2);
  DeviceArray device_map(map), device_weights(weights);
  for (const auto& [pieces, source] : cases) {
    const Sizes sizes = pieces.sizes;
    std::vector<half> taken;
    for (int index = 0; index < sizes.m * sizes.k; ++index) {
      taken.push_back(map[source(index / sizes.k, index % sizes.k)]);
    }
    DeviceArray<float> c(std::size_t{sizes.m} * sizes.n);
    multiply_pieces<<<1, 0, nullptr>>>(device_map.data(), device_weights.data(), c.data(), pieces);
    EXPECT_EQ(as_doubles(c.read()), product_of(taken, weights, sizes)) << sizes.m << " rows";
  }
}

// A is two fractals, side by side, which go from GM through L1 and arrive in the other order.
constexpr Sizes kTwoTiles = {16, 16, 32};

__global__ __cube__ void multiply_descending(half* tiles, half* b, float* c) {
  LoadData(at<half>(TPosition::A1), global(tiles), LoadData2DParams(0, 2, 1, 0, 0, false, 0));
  drain();
  LoadData(at<half>(TPosition::A2), at<half>(TPosition::A1),
           LoadData2DParams(1, 2, 1, 0, 0, false, 1));
  load_right(b, kTwoTiles);
  Fixpipe(global(c), multiply<half>(kTwoTiles), row_major(kTwoTiles));
}

TEST(LoadData, TakesFractalsFromGmAndInDescendingOrder) {
  const auto tiles = random_values<half>(512, -4, 4);
  const auto b = random_values<half>(512, -4, 4, 2);
  std::vector<half> a(512);
  for (int index = 0; index < 512; ++index) {
    a[index % 256 / 16 * 32 + (1 - index / 256) * 16 + index % 16] = tiles[index];
  }
  DeviceArray device_tiles(tiles), device_b(b);
  DeviceArray<float> c(256);
  multiply_descending<<<1, 0, nullptr>>>(device_tiles.data(), device_b.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(a, b, kTwoTiles));
}

template <typename T, typename Params>
__global__ __cube__ void multiply_by_turned(T* a, T* b, SumOf<T>* c, Sizes sizes, Params params) {
  load_left(a, sizes);
  LoadDataWithTranspose(at<T>(TPosition::B2), stage(8192, b, sizes.k, sizes.n, sizes.k), params);
  Fixpipe(global(c), multiply<T>(sizes), row_major(sizes));
}

template <typename T, typename Params>
void expect_turned_square(uint16_t side, Params params) {
  const Sizes sizes = {16, side, side};
  const auto a = random_values<T>(std::size_t{16} * side, -4, 4);
  const auto b = random_values<T>(std::size_t{side} * side, -4, 4, 2);
  DeviceArray device_a(a), device_b(b);
  DeviceArray<SumOf<T>> c(a.size());
  multiply_by_turned<<<1, 0, nullptr>>>(device_a.data(), device_b.data(), c.data(), sizes, params);
  EXPECT_EQ(as_doubles(c.read()), product_of(a, b, sizes));
}

TEST(LoadData, TransposesASquareOfEachWidth) {
  expect_turned_square<half>(16, LoadData2dTransposeParams(0, 1, 1, 0, 0));
  expect_turned_square<float>(16, LoadData2dTransposeParams(0, 1, 1, 0, 0));
#if SHMSIM_ARCH == 3510
  expect_turned_square<int8_t>(32, LoadData2dTransposeParamsV2(0, 1, 1, 0, 0, 0));
#endif
}

// The map has 64 rows of 32 channels, and `start` is the address of its row 48.
__global__ __cube__ void load_last_rows(uint32_t start) {
  LoadData(
      at<half>(TPosition::A2), at<half>(TPosition::A1, start),
      LoadData3DParamsV2<half>({}, 1, 64, 32, 32, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, 0));
}

TEST(LoadData, NeedsOnlyThePixelsThatItReadsToLieInL1) {
  constexpr uint32_t kLastStart = 512 * 1024 - (64 + 16) * 32;
  for (const uint32_t start : {kLastStart, kLastStart + 32}) {
    const Result result = run_alone([&](int32_t*) { load_last_rows<<<1, 0, nullptr>>>(start); });
    EXPECT_EQ(contains(result.err, "[out-of-bounds]"), start != kLastStart) << result;
  }
}

__global__ __cube__ void load_with_small_k() {
  LoadData(at<half>(TPosition::A2), at<half>(TPosition::A1),
           LoadData3DParamsV2<half>({}, 4, 4, 16, 16, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, true, 0));
}

TEST(LoadData, RefusesSmallKByName) {
  const Result result = run_alone([](int32_t*) { load_with_small_k<<<1, 0, nullptr>>>(); });
  EXPECT_TRUE(contains(result.err, "enSmallK") && contains(result.err, "[unsupported]")) << result;
}

#if SHMSIM_ARCH == 2201

__global__ __cube__ void fill_and_read(int16_t* out) {
  const auto l1 = at<int16_t>(TPosition::A1);
  Fill(l1, {1, 8, 0, 1});
  drain();
  Fill(l1, {2, 2, 3, 7});
  drain();
  DataCopy(global(out), l1, 128);
}

// A map of 16 places with 16 channels, under a window of one place and a column of padding. It
// starts 8 places before the boundary, and so goes on at the start of L1.
__global__ __cube__ void sum_wrapped_map(half* map, float* c) {
  const uint8_t pads[4] = {1, 0, 0, 0};
  const LocalTensor<half> l1 = stage(0, map, 32, 16, 32);
  SetFmatrix(1, 15, pads, FmatrixMode::FMATRIX_LEFT);
  SetLoadDataPaddingValue(half(3));
  SetLoadDataBoundary(1024);
  LoadData3DParamsV2Pro params;
  params.channelSize = 16;
  params.extConfig = 16 << 16 | 16;
  LoadData(at<half>(TPosition::A2), l1[24 * 16], params);
  Fill(at<half>(TPosition::B2), {1, 1, 0, 2});
  Fixpipe(global(c), multiply<half>({16, 16, 16}), row_major({16, 16, 16}));
}

TEST(LoadData, WrapsAtTheBoundaryAndPadsWithTheSetValue) {
  const auto map = random_values<half>(32 * 16, -4, 4);
  std::vector<half> a(256, 3);
  for (int index = 16; index < 256; ++index) {
    a[index] = map[(23 * 16 + index) % 512];
  }
  DeviceArray device_map(map);
  DeviceArray<float> c(256);
  sum_wrapped_map<<<1, 0, nullptr>>>(device_map.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(a, std::vector<half>(256, 2), {16, 16, 16}));
}

TEST(Fill, LeavesGapsInL1) {
  std::vector<int16_t> expected(128, 1);
  std::fill_n(&expected[0], 32, 7);
  std::fill_n(&expected[80], 32, 7);
  DeviceArray<int16_t> out(128);
  fill_and_read<<<1, 0, nullptr>>>(out.data());
  EXPECT_EQ(out.read(), expected);
}

#else

// This chip has no path from L1 to GM but through a vector core.
template <bool kSmallC0, typename Params>
__global__ __mix__(1, 1) void show_nz_in_l1(int16_t* in, int16_t* out, uint32_t count,
                                            Params params) {
  if ASCEND_IS_AIC {
    DataCopy<int16_t, kSmallC0>(at<int16_t>(TPosition::A1), global(in), params);
    drain();
    DataCopyL1ToUB(at<int16_t>(TPosition::VECIN), at<int16_t>(TPosition::A1), count);
    CrossCoreSetFlag<2, PIPE_MTE1>(0);
  } else {
    CrossCoreWaitFlag(0);
    DataCopy(global(out), at<int16_t>(TPosition::VECIN), count);
  }
}

__global__ __cube__ void load_with_gap(int32_t* gm) {
  const LocalTensor<half> l1 = at<half>(TPosition::A1);
  Fill(l1, {1, 32, 0, 1});
  drain();
  LoadData(at<half>(TPosition::A2), l1, LoadData2DParams(0, 2, 1, 0, 5, false, 0));
  LoadData(at<half>(TPosition::B2), l1, LoadData2DParams(0, 2, 1, 0, 0, false, 0));
  float* sums = reinterpret_cast<float*>(gm);
  Fixpipe(global(sums), multiply<half>(kTwoTiles), row_major({1, 16, 0}));
  drain();
  printf("%d\n", static_cast<int>(global(sums).GetValue(0)));
}

TEST(LoadData, IgnoresItsGapAndSaysSo) {
  const Result result = run_alone([](int32_t* gm) { load_with_gap<<<1, 0, nullptr>>>(gm); });
  EXPECT_TRUE(contains(result.out, "] 32\n") && contains(result.err, "dav-3510 ignores")) << result;
}

TEST(Copy, TurnsDnIntoNz) {
  const auto values = random_values<int16_t>(9 * 23, 1, 999);
  std::vector<int16_t> expected(2 * 5 * 16);
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 23; ++column) {
      expected[16 * (5 * (column / 16) + row) + column % 16] = values[9 * column + row];
    }
  }
  DeviceArray in(values);
  DeviceArray<int16_t> out(expected.size());
  show_nz_in_l1<false><<<1, 0, nullptr>>>(in.data(), out.data(), expected.size(),
                                          Dn2NzParams{1, 5, 23, 0, 9, 5, 1, 0});
  EXPECT_EQ(out.read(), expected);
}

// 12 rows of 3 elements, stored by rows or by columns.
TEST(SmallC0, PadsRowsToFourElementsInsteadOfABlock) {
  const auto values = random_values<int16_t>(64, 1, 999);
  std::vector<int16_t> from_rows(48), from_columns(48);
  for (int index = 0; index < 36; ++index) {
    const int row = index / 3, column = index % 3;
    from_rows[4 * row + column] = values[5 * row + column];
    from_columns[4 * row + column] = values[14 * column + row];
  }
  DeviceArray in(values);
  DeviceArray<int16_t> out(48);
  show_nz_in_l1<true>
      <<<1, 0, nullptr>>>(in.data(), out.data(), 48, Nd2NzParams(1, 12, 3, 0, 5, 12, 1, 0));
  EXPECT_EQ(out.read(), from_rows);
  show_nz_in_l1<true>
      <<<1, 0, nullptr>>>(in.data(), out.data(), 48, Dn2NzParams{1, 12, 3, 0, 14, 12, 1});
  EXPECT_EQ(out.read(), from_columns);
}

#endif

}  // namespace
}  // namespace shmsim::test
