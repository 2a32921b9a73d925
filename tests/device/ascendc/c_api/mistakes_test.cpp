// What a run says of a wrong use of the C API.
#include "tests/device/ascendc/c_api/buffer.h"

namespace shmsim::test {
namespace {

enum class Slip : uint8_t { none, no_flag, scalar_barrier, odd_stride, open_lock };

__global__ __vector__ void round_trip(__gm__ int32_t* gm, Slip slip) {
  __ubuf__ int32_t ub[64];
  asc_copy_gm2ub(ub, gm, sizeof ub);
  if (slip != Slip::no_flag) {
    asc_sync_notify(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
    asc_sync_wait(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
  }
  asc_copy_ub2gm(gm, ub, sizeof ub);
  asc_sync_pipe(slip == Slip::scalar_barrier ? PIPE_S : PIPE_ALL);
#if SHMSIM_ARCH == 3510
  if (slip == Slip::odd_stride) {
    asc_copy_gm2ub(ub, gm, 2, 8, 8, 16);
  } else if (slip == Slip::open_lock) {
    asc_lock(PIPE_V, 0, ASC_LOCK_NON_BLOCK);
  }
#endif
}

Result run_with(Slip slip) {
  return run_alone([slip](int32_t* gm) { round_trip<<<1, 0, nullptr>>>(gm, slip); }, true);
}

void expect_error(Slip slip, const char* words) {
  const Result result = run_with(slip);
  EXPECT_EQ(result.status, 66) << result;
  EXPECT_TRUE(contains(result.err, words)) << result;
}

TEST(CMistakes, AreNamed) {
  const Result sound = run_with(Slip::none);
  EXPECT_EQ(sound.status, 0) << sound;
  expect_error(Slip::no_flag, "asc_copy_ub2gm");
  expect_error(Slip::scalar_barrier, "has no PipeBarrier with PIPE_S");
#if SHMSIM_ARCH == 3510
  expect_error(Slip::odd_stride, "gives asc_copy_gm2ub a stride of 16 bytes");
  expect_error(Slip::open_lock, "calls asc_lock with ASC_LOCK_NON_BLOCK");
#endif
}

}  // namespace
}  // namespace shmsim::test
