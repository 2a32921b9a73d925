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
