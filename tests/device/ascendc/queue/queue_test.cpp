// Queues and allocators. When operations run late, a missing wait gives wrong data.
#include "tests/device/ascendc/checks.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kTile = 64;
constexpr uint32_t kTiles = 9;

__global__ __vector__ void double_buffered(int32_t* in, int32_t* out) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 2, kTile * sizeof(int32_t));
  pipe.InitBuffer(outputs, 2, kTile * sizeof(int32_t));
  for (uint32_t tile = 0; tile < kTiles; ++tile) {
    LocalTensor<int32_t> input = inputs.AllocTensor<int32_t>();
    DataCopy(input, global(in)[tile * kTile], kTile);
    inputs.EnQue(input);
    input = inputs.DeQue<int32_t>();
    LocalTensor<int32_t> output = outputs.AllocTensor<int32_t>();
    DataCopy(output, input, kTile);
    inputs.FreeTensor(input);
    outputs.EnQue(output);
    output = outputs.DeQue<int32_t>();
    DataCopy(global(out)[tile * kTile], output, kTile);
    outputs.FreeTensor(output);
  }
}

// Two pools share their memory, one after the other.
__global__ __vector__ void through_shared_pools(int32_t* in, int32_t* out) {
  TPipe pipe;
  TBufPool<TPosition::VECCALC> pools[2];
  pipe.InitBufPool(pools[0], kTile * sizeof(int32_t));
  pipe.InitBufPool(pools[1], kTile * sizeof(int32_t), pools[0]);
  for (uint32_t tile = 0; tile < kTiles; ++tile) {
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pools[tile % 2].InitBuffer(queue, 1, kTile * sizeof(int32_t));
    const LocalTensor<int32_t> buffer = queue.AllocTensor<int32_t>();
    DataCopy(buffer, global(in)[tile * kTile], kTile);
    queue.EnQue(buffer);
    DataCopy(global(out)[tile * kTile], queue.DeQue<int32_t>(), kTile);
    queue.FreeTensor(buffer);
    pools[tile % 2].Reset();
  }
}

// No flag stands between the copies and the elements: the compiler's own order them.
__global__ __vector__ void by_elements(int32_t* in, int32_t* out) {
  LocalMemAllocator<> allocator;
  const LocalTensor<int32_t> input = allocator.Alloc<int32_t>(kTile);
  const LocalTensor<int32_t> output = allocator.Alloc<int32_t, kTile>();
  for (uint32_t tile = 0; tile < kTiles; ++tile) {
    DataCopy(input, global(in)[tile * kTile], kTile);
    for (uint32_t index = 0; index < kTile; ++index) {
      if (tile % 2 == 0) {
        output.SetValue(index, input.GetValue(index));
      } else {
        output(index) = input(index);
      }
    }
    DataCopy(global(out)[tile * kTile], output, kTile);
  }
}

#define EXPECT_COPIES(kernel)                                          \
  const auto values = random_values<int32_t>(kTiles * kTile, 1, 9999); \
  DeviceArray in(values);                                              \
  DeviceArray<int32_t> out(values.size());                             \
  kernel<<<1, 0, nullptr>>>(in.data(), out.data());                    \
  EXPECT_EQ(out.read(), values)

TEST(Queue, OrdersItsBuffersInBothDirections) { EXPECT_COPIES(double_buffered); }
TEST(Queue, IsDoneWithAPoolOnceThatIsReset) { EXPECT_COPIES(through_shared_pools); }
TEST(Tensor, OrdersAccessToItsElements) { EXPECT_COPIES(by_elements); }

SCALAR_TEST(Pipe, HandsOutWholeBlocksAndTheLowestEvent) {
  TPipe pipe;
  TBuf<> first, second;
  pipe.InitBuffer(first, 40);
  pipe.InitBuffer(second, 64);
  CHECK(second.Get<half>()[8].GetPhyAddr(), 80);
  CHECK(second.Get<half>()[8].GetSize(), 24);
  CHECK(second.GetWithOffset<float>(4, 32).GetPhyAddr(), 96);
  CHECK(second.GetWithOffset<float>(4, 32).GetLength(), 16);
  LocalTensor<float> rest;
  CHECK((PopStackBuffer<float, TPosition::LCM>(rest)), true);
  CHECK(rest.GetPhyAddr(), 128);

  CHECK(pipe.AllocEventID<HardEvent::V_S>(), 0);
  CHECK(GetTPipePtr()->FetchEventID(HardEvent::V_S), 1);
  pipe.ReleaseEventID<HardEvent::V_S>(0);
  CHECK(pipe.FetchEventID<HardEvent::V_S>(), 0);
}

SCALAR_TEST(Queue, CountsItsTensorsAndKeepsTheirTags) {
  TPipe pipe;
  TQue<TPosition::VECIN, 2> queue;
  pipe.InitBuffer(queue, 2, 32);
  CHECK(queue.HasTensorInQue(), false);
  for (int tag = 7; tag < 9; ++tag) {
    CHECK(queue.HasIdleBuffer() && queue.VacantInQue(), true);
    LocalTensor<half> tensor = queue.AllocTensor<half>();
    tensor.SetUserTag(tag);
    queue.EnQue(tensor);
  }
  CHECK(queue.GetTensorCountInQue(), 2);
  CHECK(queue.HasIdleBuffer() || queue.VacantInQue(), false);
  for (int tag = 7; tag < 9; ++tag) {
    const LocalTensor<half> tensor = queue.DeQue<half>();
    CHECK(tensor.GetUserTag(), tag);
    queue.FreeTensor(tensor);
  }
  queue.FreeAllEvent();
  CHECK(pipe.FetchEventID<HardEvent::V_MTE2>(), 0);
}

#if SHMSIM_ARCH == 3510

__global__ __vector__ void under_a_mutex(int32_t* in, int32_t* out) {
  const LocalTensor<int32_t> buffer(TPosition::VECIN, 0, kTile);
  const MutexID id = AllocMutexID();
  for (uint32_t tile = 0; tile < kTiles; ++tile) {
    Mutex::Lock<PIPE_MTE2>(id);
    DataCopy(buffer, global(in)[tile * kTile], kTile);
    Mutex::Unlock<PIPE_MTE2>(id);
    Mutex::Lock<PIPE_MTE3>(id);
    DataCopy(global(out)[tile * kTile], buffer, kTile);
    Mutex::Unlock<PIPE_MTE3>(id);
  }
  ReleaseMutexID(id);
}

TEST(Mutexes, PassABufferBetweenPipes) { EXPECT_COPIES(under_a_mutex); }

#endif

}  // namespace
}  // namespace shmsim::test
