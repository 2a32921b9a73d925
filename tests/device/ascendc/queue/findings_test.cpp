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
  overrun_last_buffer,
  exhaust_buffers,
  exhaust_queue_events,
  exhaust_pool,
  use_unplaced,
  release_untaken,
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
    case Act::overrun_last_buffer:
      DataCopy(plain.Get<int32_t>(), global(gm), 24);
      break;
    case Act::exhaust_buffers: {
      TQue<TPosition::VECOUT, 1> many;
      pipe.InitBuffer(many, 62, 32);
      break;
    }
    case Act::exhaust_queue_events: {
      TQue<TPosition::VECOUT, 1> many;
      pipe.InitBuffer(many, 9, 32);
      for (int used = 0; used < 9; ++used) {
        many.FreeTensor(many.AllocTensor<int32_t>());
      }
      break;
    }
    case Act::exhaust_pool: {
      TBufPool<TPosition::VECCALC> pool;
      pipe.InitBufPool(pool, 32);
      pool.InitBuffer(plain, 64);
      break;
    }
    case Act::use_unplaced:
      TBuf<>().Get<int32_t>();
      break;
    case Act::release_untaken:
      pipe.ReleaseEventID<HardEvent::V_S>(3);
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
      {Act::overfill, kErrorFound, "its depth is 1", "[api-misuse]"},
      {Act::starve, kErrorFound, "none of the queue's 2 buffers is free", "[deadlock]"},
      {Act::use_after_reset, kErrorFound, "has been reset", "[api-misuse]"},
      {Act::exhaust_ub, 0, "runs out of UB", "[out-of-bounds]"},
      {Act::exhaust_events, kErrorFound, "all 8 are taken", "[api-misuse]"},
      {Act::misalign, kErrorFound, "not a multiple of 32", "[misaligned]"},
      {Act::overrun_buffer, kErrorFound, "gave what follows to another buffer", "[out-of-bounds]"},
      {Act::overrun_last_buffer, 0, "32 bytes past the end", "[out-of-bounds]"},
      {Act::exhaust_buffers, kErrorFound, "more than 64 buffers", "[api-misuse]"},
      {Act::exhaust_queue_events, kErrorFound, "the 8 event ids of MTE3_V", "[api-misuse]"},
      {Act::exhaust_pool, 0, "TBufPool of 32 bytes", "[out-of-bounds]"},
      {Act::use_unplaced, 0, "has given no memory", "[api-misuse]"},
      {Act::release_untaken, 0, "has not given out", "[api-misuse]"},
      {Act::overrun_ub, kErrorFound, "the excess is dropped", "[out-of-bounds]"},
  };
  for (const auto& [what, status, text, kind] : cases) {
    const Result result = run_act(what);
    EXPECT_EQ(result.status, status) << result;
    EXPECT_EQ(count(result.err, text), 1) << result;
    EXPECT_EQ(count(result.err, kind), 1) << result;
    EXPECT_TRUE(contains(result.err, "findings_test.cpp:")) << result;
  }
}

__global__ __cube__ void reserve_as_matmul_libraries_do() {
  TPipe pipe;
  TBuf<TPosition::A1> l1;
  TBuf<TPosition::C2PIPE2GM> scales;
  pipe.InitBuffer(l1, 512 * 1024);
  pipe.InitBuffer(scales, 7 * 1024);
}

TEST(Findings, SpareWholeBuffersThatAreOnlyReserved) {
  const Result result =
      run_alone([](int32_t*) { reserve_as_matmul_libraries_do<<<1, 0, nullptr>>>(); }, true);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_FALSE(contains(result.err, "[out-of-bounds]")) << result;
}

TEST(Findings, ACopyPastUbKeepsWhatFits) {
  EXPECT_EQ(run_act(Act::overrun_ub).out, "[AIV Block 0/1] kept 7\n");
}

}  // namespace
}  // namespace shmsim::test
