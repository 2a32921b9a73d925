// Every atomic, by every engine, and the rest of UDMA. These need dav-3510.
#include "tests/runtime/aclshmem/transfer_forms.h"

namespace shmsim::test {
namespace {

// `V(after, call, operands)` returns nothing, and `R` returns the value before. The target starts
// as 12 each time.
// clang-format off
#define ADD(V, R, stem) V(22, stem##_add, 10, )
#define SWAPS(V, R, stem) V(10, stem##_set, 10, ) R(10, stem##_swap, 10, )
#define COUNTERS(V, R, stem)                                                      \
  R(22, stem##_fetch_add, 10, ) V(13, stem##_inc, ) R(13, stem##_fetch_inc, )     \
  R(12, stem##_fetch, ) R(10, stem##_compare_swap, 12, 10, ) R(12, stem##_compare_swap, 11, 10, )
#define BITWISE(V, R, stem)                                                       \
  V(8, stem##_and, 10, ) V(14, stem##_or, 10, ) V(6, stem##_xor, 10, )            \
  R(8, stem##_fetch_and, 10, ) R(14, stem##_fetch_or, 10, ) R(6, stem##_fetch_xor, 10, )
#define ARITHMETIC(V, R, stem) ADD(V, R, stem) SWAPS(V, R, stem) COUNTERS(V, R, stem)
#define ALL(V, R, stem) ARITHMETIC(V, R, stem) BITWISE(V, R, stem)
// clang-format on

constexpr int kStart = 12;
constexpr std::size_t kSlotBytes = 64;

struct Expectation {
  const char* call;
  int after;
  int returned;
};

struct Slots {
  uint8_t* targets;
  int* after;
  int* returned;
};

__aicore__ void complete_all() {
  aclshmem_quiet();
  aclshmemx_roce_quiet(right_pe(), scratch<char>(), 0);
  aclshmemx_udma_quiet(right_pe());
}

template <typename T>
__aicore__ __gm__ T* prepare(Slots& slots) {
  auto* target = reinterpret_cast<__gm__ T*>(slots.targets += kSlotBytes);
  *static_cast<__gm__ T*>(aclshmem_ptr(target, right_pe())) =
      static_cast<T>(static_cast<float>(kStart));
  aclshmem_quiet();
  return target;
}

template <typename T>
__aicore__ void record(Slots& slots, T returned) {
  complete_all();
  *slots.after++ =
      static_cast<float>(*static_cast<__gm__ T*>(aclshmem_ptr(slots.targets, right_pe())));
  *slots.returned++ = static_cast<float>(returned);
}

void check_atomics(Pe& pe, const std::vector<Expectation>& expected,
                   const std::function<void(Slots)>& run) {
  const auto after = pe.device<int>(expected.size());
  const auto returned = pe.device<int>(expected.size());
  run({pe.symmetric<uint8_t>((expected.size() + 1) * kSlotBytes).data(), after.data(),
       returned.data()});
  pe.wait_all();
  for (std::size_t index = 0; index < expected.size(); ++index) {
    EXPECT_EQ(after.read()[index], expected[index].after) << expected[index].call;
    EXPECT_EQ(returned.read()[index], expected[index].returned) << expected[index].call;
  }
}

#define EXPECT_VOID(after, call, ...) {#call, after, 0},
#define EXPECT_RETURN(after, call, ...) {#call, after, kStart},
#define RUN_VOID(after, call, ...)                                  \
  call TYPE_ARGUMENT(prepare<Type>(slots), __VA_ARGS__ right_pe()); \
  record(slots, Type());
#define RUN_RETURN(after, call, ...) \
  record<Type>(slots, call TYPE_ARGUMENT(prepare<Type>(slots), __VA_ARGS__ right_pe()));
#define ATOMIC_TEST(name, CALLS, stem, T)                                                     \
  ACLSHMEM_GLOBAL_VECTOR void run_##name(Slots slots) {                                       \
    using Type = T;                                                                           \
    CALLS(RUN_VOID, RUN_RETURN, stem)                                                         \
  }                                                                                           \
  SHMSIM_TEST(Atomics, name, pes(2).engines(ACLSHMEM_DATA_OP_ROCE | ACLSHMEM_DATA_OP_UDMA)) { \
    check_atomics(pe, {CALLS(EXPECT_VOID, EXPECT_RETURN, stem)},                              \
                  [&](Slots slots) { run_##name<<<1, nullptr, pe.stream()>>>(slots); });      \
  }

#define TYPE_ARGUMENT
#define WORD_TEST(name, T) ATOMIC_TEST(Of_##name, ALL, aclshmem_##name##_atomic, T)
#define ADD_TEST(name, T) ATOMIC_TEST(Add_##name, ADD, aclshmem_##name##_atomic, T)
SHMSIM_WORD_TYPES(WORD_TEST)
SHMSIM_ATOMIC_ADD_TYPES(ADD_TEST)
ATOMIC_TEST(Swap_float, SWAPS, aclshmem_float_atomic, float)
#undef TYPE_ARGUMENT

#define TYPE_ARGUMENT <Type>
ATOMIC_TEST(ByMte, ARITHMETIC, aclshmemx_mte_atomic, uint64_t)
ATOMIC_TEST(ByRdma, ALL, aclshmemx_roce_atomic, int64_t)
ATOMIC_TEST(ByUdma, ALL, aclshmemx_udma_atomic, uint32_t)

constexpr int kCores = 6;
constexpr int kTickets = 20;

ACLSHMEM_GLOBAL_VECTOR void draw_tickets(__gm__ uint32_t* next, __gm__ int32_t* drawn) {
  for (int turn = 0; turn < kTickets; ++turn) {
    aclshmem_int32_atomic_add(drawn + aclshmem_uint32_atomic_fetch_inc(next, 0), 1, 0);
    aclshmem_quiet();
  }
}

SHMSIM_TEST(Atomics, GiveEachTicketOnce, pes(4)) {
  const auto drawn = pe.symmetric<int32_t>(4 * kCores * kTickets);
  draw_tickets<<<kCores, nullptr, pe.stream()>>>(pe.symmetric<uint32_t>(1).data(), drawn.data());
  pe.wait_all();
  EXPECT_EQ(drawn.read(), std::vector<int32_t>(drawn.size(), pe.id() == 0 ? 1 : 0));
}

// clang-format off
#define UB_TENSOR scratch_tensor<Element>(128)
#define UDMA_WAY(F, way, pe, relay)                                                                \
  F(kRun, 2, aclshmem_int16_##way(dst, src, kCount, pe))                                           \
  F(kRun, 2, aclshmemx_udma_##way##_nbi(dst, src, scratch<Element>(), kCount, pe))                 \
  F(kRun, 2, aclshmemx_udma_##way##_nbi<Element, PIPE_S>(dst, src, nullptr, kCount, pe))           \
  F(kRun, 2, aclshmemx_udma_##way##_nbi(tensor(dst), tensor(src), UB_TENSOR, kCount, pe, 0))       \
  F(kRun, 2, aclshmemx_udma_relay_##way##_nbi(dst, src, scratch<Element>(), kCount, pe, relay))    \
  F(kRun, 2, aclshmemx_udma_relay_##way##_nbi(tensor(dst), tensor(src), UB_TENSOR, kCount, pe, relay); \
    aclshmemx_udma_quiet(pe))
#define UDMA_FORMS(F, ...)                                                                         \
  F(kRun, 2, aclshmemx_set_udma_config(kScratchAt, 128, 1); aclshmem_int16_put_nbi(dst, src, kCount, right)) \
  UDMA_WAY(F, put, right, left)                                                                    \
  UDMA_WAY(F, get, left, right)
// clang-format on
KERNEL_TEST(ByUdma, UDMA_FORMS, int16_t, , pes(3).engines(ACLSHMEM_DATA_OP_UDMA))

constexpr uint64_t kWideSignal = 0x1234'5678'9abc;

ACLSHMEM_GLOBAL_VECTOR void put_and_await(GM_ADDR inbox, GM_ADDR outbox, __gm__ uint64_t* signal) {
  aclshmemx_udma_put_signal_nbi(inbox, outbox, kCount, signal, kWideSignal, right_pe());
  aclshmemx_udma_put_signal_nbi(inbox + kCount, outbox + kCount, kCount, signal + 8, 2, right_pe(),
                                scratch<uint8_t>());
  aclshmem_uint64_wait_until(signal, ACLSHMEM_CMP_EQ, kWideSignal);
  aclshmem_uint64_wait_until(signal + 8, ACLSHMEM_CMP_EQ, 2);
  aclshmemx_udma_quiet(right_pe());
}

SHMSIM_TEST(Udma, SignalsAfterItsData, pes(3).engines(ACLSHMEM_DATA_OP_UDMA)) {
  const auto inbox = pe.symmetric<uint8_t>(2 * kCount);
  put_and_await<<<1, nullptr, pe.stream()>>>(inbox.data(),
                                             pe.device(pattern(pe.id(), 2 * kCount)).data(),
                                             pe.symmetric<uint64_t>(16).data());
  pe.wait();
  EXPECT_EQ(inbox.read(), pattern(pe.left(), 2 * kCount));
}

}  // namespace
}  // namespace shmsim::test
