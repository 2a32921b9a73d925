// Every put and get, of kernels and of the host, for every type and width.
#include "tests/runtime/aclshmem/transfer_forms.h"

namespace shmsim::test {
namespace {

#define ADD_ONE(Signal) reinterpret_cast<Signal*>(ring.signal), 1, ACLSHMEM_SIGNAL_ADD, right
#define UB_TENSOR scratch_tensor<Element>(kSliceBytes)

// clang-format off
#define COPIES(F, width, put, get)                         \
  F(kRun, width, put(dst, src, kCount, right))             \
  F(kRun, width, get(dst, src, kCount, left))              \
  F(kRun, width, put##_nbi(dst, src, kCount, right))       \
  F(kRun, width, get##_nbi(dst, src, kCount, left))
#define STRIDED(F, width, iput, iget)                                        \
  F(kElements, width, iput(dst, src, kDstStride, kSrcStride, kCount, right)) \
  F(kElements, width, iget(dst, src, kDstStride, kSrcStride, kCount, left))
#define SIGNALS(F, layout, width, put, Signal, ...)       \
  F(layout, width, put(__VA_ARGS__, ADD_ONE(Signal)))     \
  F(layout, width, put##_nbi(__VA_ARGS__, ADD_ONE(Signal)))
#define THROUGH_UB(F, width, put, get, ub, to, from, ...)                              \
  F(kRelayedRun, width, get(ub, from, kCount, left, ##__VA_ARGS__); complete();        \
    put(to, ub, kCount, right, ##__VA_ARGS__))                                         \
  F(kRelayedRows, width, get(ub, from, ROWS, left, ##__VA_ARGS__); complete();         \
    put(to, ub, ROWS_AGAIN, right, ##__VA_ARGS__))

#define COMMON_FORMS(F, stem, T, Signal)                                   \
  COPIES(F, sizeof(T), stem##_put, stem##_get)                             \
  STRIDED(F, sizeof(T), stem##_iput, stem##_iget)                          \
  SIGNALS(F, kRun, sizeof(T), stem##_put_signal, Signal, dst, src, kCount) \
  F(kRelayedOne, sizeof(T), stem##_p(dst, stem##_g(src, left), right))
#define KERNEL_FORMS(F, stem, T)                                                                   \
  COMMON_FORMS(F, stem, T, int32_t)                                                                \
  F(kRows, sizeof(T), stem##_put_nbi(dst, src, ROWS, right))                                       \
  F(kRows, sizeof(T), stem##_get_nbi(dst, src, ROWS, left))                                        \
  F(kRun, sizeof(T), stem##_put_nbi(tensor(dst), tensor(src), kCount, right))                      \
  F(kRun, sizeof(T), stem##_get_nbi(tensor(dst), tensor(src), kCount, left))                       \
  F(kRows, sizeof(T), stem##_put_nbi(tensor(dst), tensor(src), ROWS, right))                       \
  F(kRows, sizeof(T), stem##_get_nbi(tensor(dst), tensor(src), ROWS, left))                        \
  SIGNALS(F, kRows, sizeof(T), stem##_put_signal, int32_t, dst, src, ROWS)                         \
  SIGNALS(F, kRun, sizeof(T), stem##_put_signal, int32_t, tensor(dst), tensor(src), kCount)        \
  F(kRows, sizeof(T), stem##_put_signal_nbi(tensor(dst), tensor(src), ROWS, ADD_ONE(int32_t)))        \
  THROUGH_UB(F, sizeof(T), stem##_put_nbi, stem##_get_nbi, scratch<T>(), dst, src)                 \
  THROUGH_UB(F, sizeof(T), stem##_put_nbi, stem##_get_nbi, UB_TENSOR, tensor(dst), tensor(src))
#define HOST_FORMS(F, stem, T) COMMON_FORMS(F, stem, T, uint8_t)
#define SIZED_FORMS(F, bits, T)                                           \
  COPIES(F, bits / 8, aclshmem_put##bits, aclshmem_get##bits)             \
  STRIDED(F, bits / 8, aclshmem_iput##bits, aclshmem_iget##bits)          \
  SIGNALS(F, kRun, bits / 8, aclshmem_put##bits##_signal, int32_t, dst, src, kCount)

#define BYTE_FORMS(F, ...) COPIES(F, 1, aclshmem_putmem, aclshmem_getmem)
#define KERNEL_BYTE_FORMS(F, ...)                                         \
  BYTE_FORMS(F)                                                           \
  SIGNALS(F, kRun, 1, aclshmem_putmem_signal, int32_t, dst, src, kCount)  \
  F(kRun, 1, shmem_putmem_signal(dst, src, kCount, ADD_ONE(int32_t)))     \
  F(kRun, 1, aclshmemx_mte_put_nbi(dst, src, kCount, right, false))       \
  F(kRun, 1, aclshmemx_mte_get_nbi(dst, src, kCount, left, true))
#define HOST_BYTE_FORMS(F, ...)                                           \
  BYTE_FORMS(F)                                                           \
  SIGNALS(F, kRun, 1, aclshmemx_putmem_signal, void, dst, src, kCount)    \
  F(kRun, 1, aclshmemx_putmem_on_stream(dst, src, kCount, right, nullptr)) \
  F(kRun, 1, aclshmemx_getmem_on_stream(dst, src, kCount, left, pe.stream()); \
    aclshmemx_quiet_on_stream(pe.stream()))

// The buffer of 32 bytes takes a run in three chunks.
#define MTE_WAY(F, call, pe)                                                                      \
  F(kRun, 2, call(dst, src, scratch<Element>(), 32, kCount, pe, EVENT_ID1))                       \
  F(kRows, 2, call(dst, src, scratch<Element>(), kSliceBytes, ROWS, pe, EVENT_ID1))               \
  F(kRun, 2, call(tensor(dst), tensor(src), scratch_tensor<Element>(32), kCount, pe, EVENT_ID1))  \
  F(kRows, 2, call(tensor(dst), tensor(src), UB_TENSOR, ROWS, pe, EVENT_ID1))
#define MTE_FORMS(F, ...)                                                                         \
  MTE_WAY(F, aclshmemx_mte_put_nbi, right)                                                        \
  MTE_WAY(F, aclshmemx_mte_get_nbi, left)                                                         \
  THROUGH_UB(F, 2, aclshmemx_mte_put_nbi, aclshmemx_mte_get_nbi, scratch<Element>(), dst, src, 0) \
  THROUGH_UB(F, 2, aclshmemx_mte_put_nbi, aclshmemx_mte_get_nbi, UB_TENSOR, tensor(dst), tensor(src), 0)

#define SDMA_WAY(F, call, pe)                                                          \
  F(kRun, 2, call(dst, src, scratch<Element>(), 64, kCount, pe, 0);                    \
    aclshmemx_sdma_quiet(scratch<Element>(), 64, 0))                                   \
  F(kRun, 2, call(tensor(dst), tensor(src), UB_TENSOR, kCount, pe, 0);                 \
    aclshmemx_sdma_quiet(UB_TENSOR, 0))
#define SDMA_FORMS(F, ...)                                                             \
  F(kRun, 2, aclshmemx_set_sdma_config(kScratchAt, 64, 1); aclshmem_int16_put(dst, src, kCount, right)) \
  F(kRun, 2, aclshmem_int16_get_nbi(dst, src, kCount, left); aclshmemx_sdma_quiet(UB_TENSOR, 0)) \
  SDMA_WAY(F, aclshmemx_sdma_put_nbi, right)                                           \
  SDMA_WAY(F, aclshmemx_sdma_get_nbi, left)

#define RDMA_WAY(F, call, pe)                                                          \
  F(kRun, 2, call(dst, src, scratch<Element>(), kCount, pe))                           \
  F(kRun, 2, call(dst, src, scratch<Element>(), kCount, pe, 1))                        \
  F(kRun, 2, call(tensor(dst), tensor(src), UB_TENSOR, kCount, pe))                    \
  F(kRun, 2, call(tensor(dst), tensor(src), UB_TENSOR, kCount, pe, 1);                 \
    aclshmemx_roce_quiet(pe, scratch<Element>(), 1))
#define RDMA_FORMS(F, ...)                                                             \
  F(kRun, 2, aclshmemi_roce_write(static_cast<Element*>(aclshmem_roce_ptr(dst, right)), src, right, 0, \
                                  2 * kCount, scratch_tensor<uint64_t>(32), scratch_tensor<uint32_t>(32), 0)) \
  F(kRun, 2, aclshmemi_roce_read(dst, static_cast<Element*>(aclshmem_roce_ptr(src, left)), left, 0, \
                                 2 * kCount, scratch_tensor<uint64_t>(32), scratch_tensor<uint32_t>(32), 0); \
    aclshmemi_roce_quiet(left, 0, scratch_tensor<uint64_t>(32), scratch_tensor<uint32_t>(32), 0)) \
  RDMA_WAY(F, aclshmemx_roce_put_nbi, right)                                           \
  RDMA_WAY(F, aclshmemx_roce_get_nbi, left)
// clang-format on

#define HOST_TEST(name, FORMS, T, stem)                               \
  SHMSIM_TEST(HostTransfers, name, pes(3)) {                          \
    check_forms(pe, {FORMS(DESCRIBE_FORM, stem, T)}, [&](Ring ring) { \
      using Element = T;                                              \
      const int left = pe.left();                                     \
      const int right = pe.right();                                   \
      const auto complete = [] {};                                    \
      FORMS(RUN_FORM, stem, T)                                        \
    });                                                               \
  }

#define TYPED_KERNEL_TEST(name, T) KERNEL_TEST(Of_##name, KERNEL_FORMS, T, aclshmem_##name, pes(3))
#define SIZED_KERNEL_TEST(bits) KERNEL_TEST(Of##bits##Bits, SIZED_FORMS, void, bits, pes(3))
SHMSIM_DEVICE_RMA_TYPES(TYPED_KERNEL_TEST)
ACLSHMEM_SIZE_FUNC(SIZED_KERNEL_TEST)
KERNEL_TEST(OfBytes, KERNEL_BYTE_FORMS, int8_t, , pes(3))
KERNEL_TEST(ByMte, MTE_FORMS, int16_t, , pes(3))
KERNEL_TEST(BySdma, SDMA_FORMS, int16_t, , pes(3).engines(ACLSHMEM_DATA_OP_SDMA))
KERNEL_TEST(ByRdma, RDMA_FORMS, int16_t, , pes(3).engines(ACLSHMEM_DATA_OP_ROCE))

#define TYPED_HOST_TEST(name, T) HOST_TEST(Of_##name, HOST_FORMS, T, aclshmem_##name)
#define SIZED_HOST_TEST(bits) HOST_TEST(Of##bits##Bits, SIZED_FORMS, void, bits)
ACLSHMEM_TYPE_FUNC(TYPED_HOST_TEST)
ACLSHMEM_SIZE_FUNC(SIZED_HOST_TEST)
HOST_TEST(OfBytes, HOST_BYTE_FORMS, void, )

ACLSHMEM_GLOBAL_VECTOR void put_and_show_staging(GM_ADDR inbox, GM_ADDR outbox, uint32_t bytes,
                                                 GM_ADDR staged, uint32_t staging_bytes) {
  aclshmemx_set_mte_config(kScratchAt, staging_bytes, EVENT_ID2);
  aclshmem_putmem(inbox, outbox, bytes, right_pe());
  aclshmem_uint8_put_nbi(staged, scratch<uint8_t>(), staging_bytes, aclshmem_my_pe());
  aclshmem_quiet();
}

SHMSIM_TEST(Staging, HoldsTheLastChunkOverTheOneBefore, pes(2)) {
  constexpr uint32_t kChunk = 1024;
  constexpr uint32_t kTail = 96;
  constexpr uint32_t kBytes = 1500 * kChunk + kTail;
  const auto sent = pattern(pe.id(), kBytes);
  const auto outbox = pe.device(sent);
  const auto inbox = pe.symmetric<uint8_t>(kBytes);
  const auto staged = pe.symmetric<uint8_t>(kChunk);
  put_and_show_staging<<<1, nullptr, pe.stream()>>>(inbox.data(), outbox.data(), kBytes,
                                                    staged.data(), kChunk);
  pe.wait_all();

  std::vector<uint8_t> expected(sent.end() - kTail - kChunk, sent.end() - kTail);
  std::copy(sent.end() - kTail, sent.end(), expected.begin());
  EXPECT_TRUE(inbox.read() == pattern(pe.left(), kBytes));
  EXPECT_EQ(staged.read(), expected);
}

ACLSHMEM_GLOBAL_VECTOR void add_to_first(__gm__ int32_t* sums, __gm__ int32_t* values,
                                         uint32_t count) {
  AscendC::SetAtomicAdd<int32_t>();
  aclshmem_int32_put(sums, values, count, 0);
  AscendC::SetAtomicNone();
}

SHMSIM_TEST(Staging, APutAddsInTheCoresAtomicMode, pes(3)) {
  constexpr uint32_t kValues = 30000;
  const auto sums = pe.symmetric<int32_t>(kValues, 100);
  const auto values = pe.device<int32_t>(kValues, pe.id() + 1);
  add_to_first<<<1, nullptr, pe.stream()>>>(sums.data(), values.data(), kValues);
  pe.wait_all();
  EXPECT_TRUE(sums.read() == std::vector<int32_t>(kValues, pe.id() == 0 ? 106 : 100));
}

ACLSHMEM_GLOBAL_VECTOR void read_configuration(__gm__ int64_t* seen) {
  const __gm__ aclshmem_device_host_state_t* state = aclshmemi_get_state();
  for (const auto* config :
       {&state->mte_config, &state->sdma_config, &state->rdma_config, &state->udma_config}) {
    *seen++ = config->aclshmem_ub + config->ub_size + config->sync_id;
  }
}

SHMSIM_TEST(Staging, KernelsSeeWhatTheHostConfigures, pes(1)) {
  EXPECT_EQ(aclshmemx_set_mte_config(1000, 100, 1), 0);
  EXPECT_EQ(aclshmemx_set_sdma_config(2000, 200, 2), 0);
  EXPECT_EQ(aclshmemx_set_rdma_config(3000, 300, 3), 0);
  EXPECT_EQ(aclshmemx_set_udma_config(4000, 400, 4), 0);
  EXPECT_EQ(aclshmemx_set_rdma_config(0, 127, 0), ACLSHMEM_INVALID_VALUE);
  EXPECT_EQ(aclshmemx_set_udma_config(0, 127, 0), ACLSHMEM_INVALID_VALUE);
  const auto seen = pe.device<int64_t>(4);
  read_configuration<<<1, nullptr, pe.stream()>>>(seen.data());
  pe.wait();
  EXPECT_EQ(seen.read(), (std::vector<int64_t>{1101, 2202, 3303, 4404}));
}

ACLSHMEM_GLOBAL_VECTOR void store_through_pointers(__gm__ int32_t* slots,
                                                   __gm__ int32_t* from_host) {
  *static_cast<__gm__ int32_t*>(aclshmem_ptr(slots, right_pe())) = aclshmem_my_pe() + 10;
  from_host[kLineWords] = aclshmem_my_pe() + 20;
  aclshmem_fence();
}

SHMSIM_TEST(Pointers, ReachThePeersCopyInEitherHeap, pes(3)) {
  for (const auto side : {DEVICE_SIDE, HOST_SIDE}) {
    auto* slots = static_cast<int32_t*>(aclshmemx_calloc(2 * kLineWords, sizeof(int32_t), side));
    store_through_pointers<<<1, nullptr, pe.stream()>>>(
        slots, static_cast<int32_t*>(aclshmem_ptr(slots, pe.right())));
    pe.wait_all();
    EXPECT_EQ(aclshmem_int32_g(slots, pe.id()), pe.left() + 10);
    EXPECT_EQ(aclshmem_int32_g(slots + kLineWords, pe.id()), pe.left() + 20);
    EXPECT_EQ(aclshmem_ptr(slots, pe.count()), nullptr);
    EXPECT_EQ(aclshmem_ptr(&pe, 0), nullptr);
    aclshmemx_free(slots, side);
  }
}

// Each core takes the peer of its own number, and every second block of that one's memory.
ACLSHMEM_GLOBAL_VECTOR void fetch_from_own_peer(__gm__ int32_t* packed, __gm__ int32_t* lines,
                                                int peers) {
  const int peer = AscendC::GetBlockIdx();
  auto* remote = static_cast<__gm__ int32_t*>(aclshmem_ptr(lines, peer));
  auto* tile = reinterpret_cast<__ubuf__ int32_t*>(get_imm(0));
  if (peer < peers) {
    aclshmemi_copy_gm2ub(tile, remote, AscendC::DataCopyExtParams(2, 32, 32, 0, 0));
    AscendC::PipeBarrier<PIPE_ALL>();
    aclshmemi_copy_ub2gm(packed + 16 * peer, tile, 64);
  }
}

SHMSIM_TEST(Pointers, ToAPeBeyondTheJobMayGoUnused, pes(2)) {
  std::vector<int32_t> values(32, -1);
  std::fill_n(values.begin(), 8, pe.id());
  std::fill_n(values.begin() + 16, 8, pe.id());
  const auto lines = pe.symmetric(values);
  const auto packed = pe.device<int32_t>(32);
  fetch_from_own_peer<<<4, nullptr, pe.stream()>>>(packed.data(), lines.data(), 2);
  pe.wait_all();
  std::vector<int32_t> expected(16, 0);
  expected.resize(32, 1);
  EXPECT_EQ(packed.read(), expected);
}

SHMSIM_TEST(Pointers, ToAPeBeyondTheJobAreAnErrorOnceFollowed, pes(1).expect_finding("bad-pe")) {
  fetch_from_own_peer<<<2, nullptr, pe.stream()>>>(pe.device<int32_t>(32).data(),
                                                   pe.symmetric<int32_t>(32).data(), 2);
  pe.wait();
}

}  // namespace
}  // namespace shmsim::test
