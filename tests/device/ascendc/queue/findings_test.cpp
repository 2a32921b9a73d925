// What shmsim says about kernels that misuse their buffers.
#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kUbBytes = 192 * 1024;
constexpr int kErrorFound = 66;

enum class Act {
  leak,
  free_twice,
  free_foreign,
  dequeue_empty,
  overfill,
  starve,
  use_after_reset,
  exhaust_ub,
  exhaust_events,
  misalign,
  overrun_buffer,
  overrun_ub,
  misalign_atomic,
};

__global__ __vector__ void act(int32_t* gm, Act what) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  TBuf<> plain;
  pipe.InitBuffer(queue, 2, 64);
  pipe.InitBuffer(plain, what == Act::exhaust_ub ? kUbBytes : 64);
  const LocalTensor<int32_t> tensor = queue.AllocTensor<int32_t>();
  const LocalTensor<int32_t> last(TPosition::VECIN, kUbBytes - 32, 8);
  switch (what) {
    case Act::leak:
      return;
    case Act::free_twice:
      queue.FreeTensor(tensor);
      break;
    case Act::free_foreign:
      queue.FreeTensor(plain.Get<int32_t>());
      break;
    case Act::dequeue_empty:
      queue.DeQue<int32_t>();
      break;
    case Act::overfill: {
      const LocalTensor<int32_t> second = queue.AllocTensor<int32_t>();
      queue.EnQue(second);
      queue.EnQue(tensor);
      queue.FreeTensor(queue.DeQue<int32_t>());
      break;
    }
    case Act::starve:
      queue.AllocTensor<int32_t>();
      queue.AllocTensor<int32_t>();
      break;
    case Act::use_after_reset:
      pipe.Reset();
      break;
    case Act::exhaust_ub:
      break;
    case Act::exhaust_events:
      for (int taken = 0; taken < 9; ++taken) {
        pipe.AllocEventID<HardEvent::V_S>();
      }
      break;
    case Act::misalign:
      DataCopy(tensor[1], global(gm), 8);
      break;
    case Act::overrun_buffer:
      DataCopy(tensor, global(gm), 24);
      break;
    case Act::overrun_ub:
      DataCopy(last, global(gm), 24);
      printf("kept %d\n", last.GetValue(7));
      break;
    case Act::misalign_atomic:
      AtomicAdd(reinterpret_cast<int64_t*>(gm + 1), 1);
      break;
  }
  queue.FreeTensor(tensor);
}

Result run_act(Act what) {
  return run_alone([what](int32_t* gm) { act<<<1, 0, nullptr>>>(gm, what); });
}

TEST(Findings, NameTheMisuseAtTheUsersLine) {
  const struct {
    Act what;
    int status;
    const char* text;
    const char* kind;
  } cases[] = {
      {Act::leak, 0, "FreeTensor does not return it", "[api-misuse]"},
      {Act::free_twice, 0, "already been freed", "[api-misuse]"},
      {Act::free_foreign, 0, "did not give out", "[api-misuse]"},
      {Act::dequeue_empty, kErrorFound, "empty queue", "[api-misuse]"},
      {Act::overfill, 0, "its depth is 1", "[api-misuse]"},
      {Act::starve, kErrorFound, "none of the queue's 2 buffers is free", "[deadlock]"},
      {Act::use_after_reset, kErrorFound, "has been reset", "[api-misuse]"},
      {Act::exhaust_ub, 0, "runs out of UB", "[out-of-bounds]"},
      {Act::exhaust_events, kErrorFound, "all 8 are taken", "[api-misuse]"},
      {Act::misalign, kErrorFound, "not a multiple of 32", "[misaligned]"},
      {Act::misalign_atomic, kErrorFound, "not a multiple of its size", "[misaligned]"},
      {Act::overrun_buffer, 0, "32 bytes past the end", "[out-of-bounds]"},
      {Act::overrun_ub, 0, "the excess is dropped", "[out-of-bounds]"},
  };
  for (const auto& [what, status, text, kind] : cases) {
    const Result result = run_act(what);
    EXPECT_EQ(result.status, status) << result;
    EXPECT_EQ(count(result.err, text), 1) << result;
    EXPECT_EQ(count(result.err, kind), 1) << result;
    EXPECT_TRUE(contains(result.err, "findings_test.cpp:")) << result;
  }
}

TEST(Findings, ACopyPastUbKeepsWhatFits) {
  EXPECT_EQ(run_act(Act::overrun_ub).out, "[AIV Block 0/1] kept 7\n");
}

}  // namespace
}  // namespace shmsim::test
