// The compiler's own calls, in kernels that order their pipes as a card needs.
#include <cmath>

#include "tests/device/ascendc/cube/product.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

__aicore__ inline void hand_over(pipe_t from, pipe_t to) {
  set_flag(from, to, EVENT_ID0);
  wait_flag(from, to, EVENT_ID0);
}

static_assert(SizeOfBits<int4b_t>::value == 4 && SizeOfBits<const half>::value == 16);

#if SHMSIM_ARCH == 3510

__simd_vf__ inline void triple(__ubuf__ int32_t* values) {
  Reg::RegTensor<int32_t> lanes;
  const Reg::MaskReg all = Reg::CreateMask<int32_t>();
  Reg::LoadAlign(lanes, values);
  Reg::Muls(lanes, lanes, 3, all);
  Reg::StoreAlign(values, lanes, all);
}

__global__ __vector__ void add_in_scope(int32_t* data) {
  const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 64);
  auto* values = reinterpret_cast<__ubuf__ int32_t*>(tile.GetPhyAddr());
  DataCopy(tile, global(data), 64);
  hand_over(PIPE_MTE2, PIPE_V);
  triple(values);
  pipe_barrier(PIPE_V);
  __VEC_SCOPE__ {
    Reg::RegTensor<int32_t> lanes;
    Reg::UnalignReg pending;
    Reg::LoadAlign(lanes, values);
    Reg::Adds(lanes, lanes, 100, Reg::CreateMask<int32_t>());
    Reg::StoreUnAlign(values, lanes, pending, 3);
    vstas(pending, values, 0, POST_UPDATE);
  }
  hand_over(PIPE_V, PIPE_MTE3);
  DataCopy(global(data), tile, 64);
}

TEST(Intrinsics, AVectorScopeAndAVectorFunctionCalledByNameRunOnTheVectorPipe) {
  DeviceArray data(std::vector<int32_t>(64, 1));
  add_in_scope<<<1, 0, nullptr>>>(data.data());
  std::vector<int32_t> expected(64, 3);
  std::fill_n(expected.begin(), 3, 103);
  EXPECT_EQ(data.read(), expected);
  const Result checked = run_alone([](int32_t* gm) { add_in_scope<<<1, 0, nullptr>>>(gm); }, true);
  EXPECT_EQ(checked.status, 0) << checked;
}

#else

// Of 64 halves x and y = 2 x + 1: y y - max(x, 0), its sum, and its largest element.
__global__ __vector__ void by_pointers(half* in, float* out) {
  const auto ub = [](uint64_t slot) { return reinterpret_cast<__ubuf__ float*>(256 * slot); };
  auto* halves = reinterpret_cast<__ubuf__ half*>(ub(0));
  copy_gm_to_ubuf(halves, in, 0, 1, 4, 0, 0);
  hand_over(PIPE_MTE2, PIPE_V);
  set_vector_mask(0, ~uint64_t{0});
  vconv_f162f32(ub(1), halves, 1, 1, 1, 8, 4);
  vector_dup(ub(2), 1, 1, 1, 1, 8, 8);
  pipe_barrier(PIPE_V);
  vmuls(ub(3), ub(1), 2, 1, 1, 1, 8, 8);
  vrelu(ub(4), ub(1), 1, 1, 1, 8, 8);
  pipe_barrier(PIPE_V);
  vadd(ub(3), ub(3), ub(2), 1, 1, 1, 1, 8, 8, 8);
  pipe_barrier(PIPE_V);
  vmul(ub(3), ub(3), ub(3), 1, 1, 1, 1, 8, 8, 8);
  pipe_barrier(PIPE_V);
  vsub(ub(3), ub(3), ub(4), 1, 1, 1, 1, 8, 8, 8);
  pipe_barrier(PIPE_V);
  vcadd(ub(4), ub(3), 1, 1, 1, 8, false);
  vcmax(ub(4) + 8, ub(3), 1, 1, 1, 8, ONLY_VALUE);
  hand_over(PIPE_V, PIPE_MTE3);
  copy_ubuf_to_gm(out, ub(3), 0, 1, 8, 0, 0);
  copy_ubuf_to_gm_align_b32(out + 64, ub(4), 0, 2, sizeof(float), 0, 0, 0, 0);
}

TEST(Intrinsics, ComputeOnPointersIntoUb) {
  const std::vector<half> values = random_values<half>(64, -9, 9);
  std::vector<double> expected;
  for (const double x : as_doubles(values)) {
    expected.push_back(std::pow(2 * x + 1, 2) - std::max(x, 0.0));
  }
  const double largest = *std::max_element(expected.begin(), expected.end());
  expected.insert(expected.end(),
                  {std::accumulate(expected.begin(), expected.end(), 0.0), largest});
  DeviceArray in(values);
  DeviceArray<float> out(66);
  by_pointers<<<1, 0, nullptr>>>(in.data(), out.data());
  EXPECT_EQ(as_doubles(out.read()), expected);
}

// 16 x 32 by 32 x 16.
__global__ __cube__ void multiply_by_pointers(half* a, half* b, float* c) {
  auto* l1 = reinterpret_cast<__cbuf__ half*>(get_imm(0));
  auto* left = reinterpret_cast<__ca__ half*>(get_imm(0));
  auto* right = reinterpret_cast<__cb__ half*>(get_imm(0));
  auto* sums = reinterpret_cast<__cc__ float*>(get_imm(0));
  copy_gm_to_cbuf_multi_nd2nz_b16(l1, a, 0, 1, 16, 32, 0, 32, 16, 1, 0);
  copy_gm_to_cbuf(l1 + 512, b, 0, 1, 32, 0, 0, PAD_NONE);
  hand_over(PIPE_MTE2, PIPE_MTE1);
  load_cbuf_to_ca(left, l1, 0, 2, 1, 0, 0, false, inc);
  load_cbuf_to_cb(right, l1, 2, 2, 1, 0, 0, true, inc);
  hand_over(PIPE_MTE1, PIPE_M);
  mad(sums, left, right, 16, 32, 16, 0, false, false, true);
  hand_over(PIPE_M, PIPE_FIX);
  set_nd_para(1);
  copy_matrix_cc_to_gm(c, sums, 0, 16, 16, 16, 16, 0, NoQuant, 0, false, true);
}

TEST(Intrinsics, MultiplyMatrices) {
  const std::vector<half> a = random_values<half>(512, -4, 4, 1);
  const std::vector<half> b = random_values<half>(512, -4, 4, 2);
  DeviceArray left(a), right(b);
  DeviceArray<float> c(256);
  multiply_by_pointers<<<1, 0, nullptr>>>(left.data(), right.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), product_of(a, b, {16, 16, 32}));
}

// The left matrix is unfolded as an image of one row, and the right one is filled with the bits
// of two halves.
__global__ __cube__ void multiply_by_words(half* a, float* c) {
  auto* l1 = reinterpret_cast<__cbuf__ half*>(get_imm(0));
  auto* left = reinterpret_cast<__ca__ half*>(get_imm(0));
  auto* right = reinterpret_cast<__cb__ half*>(get_imm(0));
  auto* sums = reinterpret_cast<__cc__ float*>(get_imm(0));
  copy_gm_to_cbuf_multi_nd2nz_b16(l1, a, 0, 1, 32, 32, 0, 32, 32, 1, 0);
  create_cbuf_matrix(l1 + 1024, 32 << 16 | 1, uint32_t{0x4000'3C00});
  hand_over(PIPE_MTE2, PIPE_MTE1);
  set_fmatrix(1 << 16 | 32);
  img2colv2_cbuf_to_ca(left, l1, 32, 16, 0, 16, 1, 1, 1, 1, 1, 1, false, false, false, false, 32);
  load_cbuf_to_cb(right, l1, 4, 2, 1, 0, 0, true, inc);
  hand_over(PIPE_MTE1, PIPE_M);
  mad(sums, left, right, 16, 32, 16, 0, false, false, true);
  hand_over(PIPE_M, PIPE_FIX);
  set_nd_para(1);
  constexpr uint64_t kRelu = uint64_t{1} << 39;
  constexpr uint64_t kIntoRows = uint64_t{1} << 43;
  copy_matrix_cc_to_gm(c, sums, uint64_t{16} << 32 | 16 << 16 | 16 << 4, kIntoRows | kRelu | 16);
}

TEST(Intrinsics, TakeTheirArgumentsPackedInWords) {
  const std::vector<half> a = random_values<half>(1024, -4, 4);
  std::vector<double> expected;
  for (int row = 16; row < 32; ++row) {
    const double sum = std::accumulate(&a[32 * row], &a[32 * row] + 32, 0.0);
    for (int column = 0; column < 16; ++column) {
      expected.push_back(std::max(sum * (1 + column % 2), 0.0));
    }
  }
  DeviceArray left(a);
  DeviceArray<float> c(256);
  multiply_by_words<<<1, 0, nullptr>>>(left.data(), c.data());
  EXPECT_EQ(as_doubles(c.read()), expected);
}

// Rows of 256 bytes in UB.
template <typename T = float>
__aicore__ __ubuf__ T* row(uint64_t number) {
  return reinterpret_cast<__ubuf__ T*>(256 * number);
}

// Runs `steps` on a copy of eight rows, with a barrier after each, and copies them back.
template <typename... Steps>
__aicore__ void on_rows(void* gm, Steps... steps) {
  copy_gm_to_ubuf(row(0), gm, 0, 1, 64, 0, 0);
  hand_over(PIPE_MTE2, PIPE_V);
  set_vector_mask(0, ~uint64_t{0});
  ((steps(), pipe_barrier(PIPE_ALL)), ...);
  set_vector_mask(~uint64_t{0}, ~uint64_t{0});
  copy_ubuf_to_gm(gm, row(0), 0, 1, 64, 0, 0);
}

__global__ __vector__ void convert_rows(float* gm) {
  on_rows(
      gm, [] { vconv_f322f32f(row(1), row(0), 1, 1, 1, 8, 8); },
      [] { vconv_f322s16z(row<int16_t>(7), row(0), 1, 1, 1, 4, 8); },
      [] { vconv_s162f32(row(2), row<int16_t>(7), 1, 1, 1, 8, 4); },
      [] { vconv_f322s32c(row<int32_t>(7), row(0), 1, 1, 1, 8, 8); },
      [] { vshl(row<int32_t>(7), row<int32_t>(7), 3, 1, 1, 1, 8, 8); },
      [] { vshr(row<int32_t>(7), row<int32_t>(7), 1, 1, 1, 1, 8, 8, false); },
      [] { set_deqscale(half(0.5)); },
      [] { vconv_deq(row<half>(6), row<int32_t>(7), 1, 1, 1, 4, 8); },
      [] { vconv_f162f32(row(3), row<half>(6), 1, 1, 1, 8, 4); },
      [] { vcopy(row<uint32_t>(4), row<uint32_t>(0), 1, 1, 1, 8, 8); },
      [] { vaxpy(row(4), row(1), 3, 1, 1, 1, 8, 8); },
      // Bit 59 makes a cast to an integer wrap round.
      [] { vector_dup(row<int32_t>(7), 0x10005, 1, 1, 1, 8, 8); },
      [] { set_ctrl(sbitset1(get_ctrl(), 59)); },
      [] { vconv_s322s16(row<int16_t>(6), row<int32_t>(7), 1, 1, 1, 4, 8); },
      [] { set_ctrl(sbitset0(get_ctrl(), 59)); },
      [] { vconv_s162f32(row(5), row<int16_t>(6), 1, 1, 1, 8, 4); });
}

TEST(Intrinsics, ConvertAndShift) {
  std::vector<float> values = random_values<float>(512, -40, 40);
  std::for_each(values.begin(), values.end(), [](float& value) { value /= 4; });
  DeviceArray gm(values);
  convert_rows<<<1, 0, nullptr>>>(gm.data());
  const std::vector<float> out = gm.read();
  for (int lane = 0; lane < 64; ++lane) {
    const float x = values[lane];
    const float expected[] = {
        x, std::floor(x), std::trunc(x), 2 * std::ceil(x), x + 3 * std::floor(x), 5};
    for (int at = 0; at < 6; ++at) {
      EXPECT_EQ(out[64 * at + lane], expected[at]) << "row " << at << " of " << x;
    }
  }
}

__global__ __vector__ void choose_from_rows(float* gm) {
  on_rows(
      gm, [] { vcmp_gt(row(0), row(1), 1, 1, 1, 1, 8, 8, 8); },
      [] { vsel(row(2), row(0), row(1), 1, 1, 1, 1, 8, 8, 8, 0); },
      [] { vcmpv_le(row<uint8_t>(7), row(0), row(1), 1, 1, 1, 1, 8, 8, 8); },
      [] { vector_dup(row(6), 99, 1, 1, 1, 8, 8); }, [] { set_cmpmask(row(6)); },
      [] { vsel(row(3), row(0), row<uint8_t>(7), 1, 1, 1, 1, 8, 8, 8, 1); },
      [] { vcmpvs_lt(row<uint8_t>(7), row(0), 0, 2, 1, 1, 8, 8); },
      [] {
        set_mask_count();
        set_vector_mask(0, 100);
        vreducev2(row<uint32_t>(4), row<uint32_t>(0), row<uint32_t>(7), 1, 1, 0, 8, 0);
      },
      // The mask still counts.
      [] {
        set_vector_mask(0, 3);
        vector_dup(row(6), get_rsvd_cnt(), 1, 1, 1, 8, 8);
        set_mask_norm();
      });
}

TEST(Intrinsics, CompareAndChoose) {
  const std::vector<float> values = random_values<float>(512, -9, 9);
  DeviceArray gm(values);
  choose_from_rows<<<1, 0, nullptr>>>(gm.data());
  const std::vector<float> out = gm.read();
  for (int lane = 0; lane < 64; ++lane) {
    EXPECT_EQ(out[128 + lane], std::max(values[lane], values[64 + lane]));
    EXPECT_EQ(out[192 + lane], values[lane] <= values[64 + lane] ? values[lane] : 99);
  }
  std::vector<float> negative;
  std::copy_if(&values[0], &values[100], std::back_inserter(negative),
               [](float value) { return value < 0; });
  EXPECT_EQ(std::vector(&out[256], &out[256] + negative.size()), negative);
  EXPECT_EQ(out[384 + 2], negative.size());
  EXPECT_EQ(out[384 + 3], 99);
}

// Row 1 holds the offsets of row 0's elements.
__global__ __vector__ void sort_rows(float* gm) {
  on_rows(
      gm, [] { vbitsort(row(2), row(0), row<uint32_t>(1), 2); },
      [] {
        __ubuf__ float* lists[] = {row(2), row(3)};
        vmrgsort4(row(4), lists, 32 << 16 | 32, 0b0011 << 8 | 1);
      },
      [] { vreducev2(row<uint32_t>(6), row<uint32_t>(4), row<uint32_t>(4), 2, 1, 2, 8, 0); },
      [] { vgather(row<uint32_t>(7), row<uint32_t>(6), 0, 8, 1); });
}

TEST(Intrinsics, SortAndGather) {
  std::vector<float> values = random_values<float>(512, -99, 99);
  for (uint32_t lane = 0; lane < 64; ++lane) {
    values[64 + lane] = __builtin_bit_cast(float, 4 * lane);
  }
  DeviceArray gm(values);
  sort_rows<<<1, 0, nullptr>>>(gm.data());
  const std::vector<float> out = gm.read();
  values.resize(64);
  std::sort(values.rbegin(), values.rend());
  EXPECT_EQ(std::vector(out.begin() + 448, out.end()), values);
}

__global__ __vector__ void transpose_rows(uint16_t* gm) {
  on_rows(
      gm,
      [] {
        uint64_t blocks[32];
        for (int block = 0; block < 32; ++block) {
          blocks[block] = 32 * block;
        }
        for (const ub_addr8_t address_register : {VA0, VA1, VA2, VA3}) {
          set_va_reg_sb(address_register, blocks + 8 * address_register);
        }
        scatter_vnchwconv_b16(VA2, VA0, 1, 0, 0);
      },
      [] { vtranspose(row<uint16_t>(4), row<uint16_t>(0)); });
}

TEST(Intrinsics, Transpose) {
  const std::vector<uint16_t> values = random_values<uint16_t>(1024, 0, 9999);
  DeviceArray gm(values);
  transpose_rows<<<1, 0, nullptr>>>(gm.data());
  const std::vector<uint16_t> out = gm.read();
  for (int at = 0; at < 512; ++at) {
    EXPECT_EQ(out[256 + at], values[at % 16 * 16 + at % 256 / 16]) << at;
  }
}

__global__ __vector__ void store_atomically(int32_t* gm) { st_atomic<int32_t>(1, gm); }

TEST(Intrinsics, AnAtomicStoreFailsByName) {
  const Result result = run_alone([](int32_t* gm) { store_atomically<<<1, 0, nullptr>>>(gm); });
  EXPECT_NE(result.status, 0);
  EXPECT_TRUE(contains(result.err, "calls st_atomic")) << result;
}

__global__ __vector__ void sum_and_send(int32_t* gm, bool counts) {
  const LocalTensor<float> terms(TPosition::VECCALC, 0, 64);
  Duplicate(terms, 1, 64);
  pipe_barrier(PIPE_V);
  counts ? ReduceSum(terms, terms, terms, 64) : ReduceSum(terms, terms, terms, 64, 1, 8);
  DataCopy(global(gm), terms.ReinterpretCast<int32_t>(), 8);
}

TEST(Intrinsics, OnlyTheSumOfACountHasFlagsOfItsOwn) {
  for (const bool counts : {true, false}) {
    const Result result =
        run_alone([&](int32_t* gm) { sum_and_send<<<1, 0, nullptr>>>(gm, counts); }, true);
    EXPECT_EQ(contains(result.err, "[pipe-hazard]"), !counts) << result;
  }
}

__global__ __vector__ void flag_by_number(int32_t* gm, int32_t id) {
  const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 8);
  DataCopy(tile, global(gm), 8);
  set_flag(PIPE_MTE2, PIPE_MTE3, id);
  wait_flag(PIPE_MTE2, PIPE_MTE3, id);
  DataCopy(global(gm + 8), tile, 8);
}

TEST(Intrinsics, AnEventIdThatNothingHasSetIsOnlyAWarning) {
  for (const int32_t id : {-1, 8}) {
    const Result result =
        run_alone([&](int32_t* gm) { flag_by_number<<<1, 0, nullptr>>>(gm, id); }, true);
    EXPECT_EQ(result.status, id == -1 ? 0 : 66) << result;
    EXPECT_TRUE(contains(result.err, "uses event id")) << result;
  }
}

#endif

}  // namespace
}  // namespace shmsim::test
