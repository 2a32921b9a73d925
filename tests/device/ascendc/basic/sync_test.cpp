// Queues, and order between cores. When operations run late, a missing wait gives wrong data.
#include <numeric>

#include "tests/device/ascendc/basic/device_array.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kTile = 64;
constexpr uint32_t kTiles = 9;
constexpr uint32_t kCores = 6;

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

__global__ __vector__ void report_allocations(int32_t* out) {
  TPipe pipe;
  TBuf<> first, second;
  pipe.InitBuffer(first, 40);
  pipe.InitBuffer(second, 64);
  const TEventID taken = pipe.AllocEventID<HardEvent::V_S>();
  const TEventID next = GetTPipePtr()->FetchEventID(HardEvent::V_S);
  pipe.ReleaseEventID<HardEvent::V_S>(taken);
  const LocalTensor<half> part = second.Get<half>()[8];
  int32_t index = 0;
  for (const uint64_t value : {part.GetPhyAddr(), uint64_t{part.GetSize()}, uint64_t(taken),
                               uint64_t(next), uint64_t(pipe.FetchEventID<HardEvent::V_S>())}) {
    WriteGmByPassDCache(out + index++, static_cast<int32_t>(value));
  }
}

TEST(Pipe, HandsOutWholeBlocksAndTheLowestEvent) {
  DeviceArray<int32_t> out(5);
  report_allocations<<<1, 0, nullptr>>>(out.data());
  EXPECT_EQ(out.read(), (std::vector<int32_t>{80, 24, 0, 1, 0}));
}

enum class Meeting { hardware, workspace, flag, events, group };

// Each core publishes a number, meets the others, and reads that of its neighbour.
__global__ __mix__(0, 1) void exchange(int32_t* slots, int32_t* workspace, int32_t* out,
                                       Meeting how) {
  const uint32_t own = GetBlockIdx();
  const uint32_t neighbour = (own + 1) % kCores;
  const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 8);
  GroupBarrier<PipeMode::MTE3_MODE> group(reinterpret_cast<uint8_t*>(workspace), kCores, kCores);
  for (uint32_t round = 0; round < 2; ++round) {
    for (uint32_t index = 0; index < 8; ++index) {
      ub.SetValue(index, 100 * round + own);
    }
    DataCopy(global(slots)[8 * (round * kCores + own)], ub, 8);
    if (how == Meeting::hardware) {
      SyncAll();
    } else if (how == Meeting::workspace) {
      SyncAll(global(workspace), ub);
    } else if (how == Meeting::flag) {
      CrossCoreSetFlag<0, PIPE_MTE3>(3);
      CrossCoreWaitFlag(3);
    } else if (how == Meeting::events) {
      IBSet(global(workspace), ub, own, 0);
      IBWait(global(workspace), ub, neighbour, 0);
    } else {
      group.Arrive(own);
      group.Wait(own);
    }
    AtomicAdd(out + own, ReadGmByPassDCache(slots + 8 * (round * kCores + neighbour)));
  }
}

TEST(Cores, MeetInEveryWay) {
  for (const Meeting how :
       {Meeting::hardware, Meeting::workspace, Meeting::flag, Meeting::events, Meeting::group}) {
    DeviceArray<int32_t> slots(16 * kCores), workspace(128 * kCores), out(kCores);
    exchange<<<kCores, 0, nullptr>>>(slots.data(), workspace.data(), out.data(), how);
    EXPECT_EQ(out.read(), (std::vector<int32_t>{102, 104, 106, 108, 110, 100}))
        << static_cast<int>(how);
  }
}

__global__ __vector__ void take_turns(int32_t* workspace, int32_t* counter, int32_t* out) {
  const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 64);
  InitDetermineComputeWorkspace(global(workspace), ub);
  for (int64_t round = 0; round < 2; ++round) {
    WaitPreBlock(global(workspace), ub);
    WriteGmByPassDCache(out + round * kCores + GetBlockIdx(), AtomicAdd(counter, 1));
    NotifyNextBlock(global(workspace), ub);
  }
}

TEST(Cores, TakeTurnsInOrderWhateverTheWorkspaceHeld) {
  DeviceArray workspace(random_values<int32_t>(8 * kCores, 0, 3));
  DeviceArray<int32_t> counter(1), out(2 * kCores);
  std::vector<int32_t> expected(2 * kCores);
  for (const int first : {0, 2 * static_cast<int>(kCores)}) {
    std::iota(expected.begin(), expected.end(), first);
    take_turns<<<kCores, 0, nullptr>>>(workspace.data(), counter.data(), out.data());
    EXPECT_EQ(out.read(), expected);
  }
}

__global__ __vector__ void scalar_atomics(int64_t* words) {
  AtomicMax(words, 9);
  AtomicMin(words + 1, -9);
  AtomicCas(words + 2, 4, 40);
  AtomicCas(words + 3, 5, 50);
  AtomicExch(words + 4, AtomicAdd(words + 5, 10));
}

TEST(ScalarAtomics, ReturnTheOldValue) {
  DeviceArray words(std::vector<int64_t>{5, 5, 5, 5, 5, 6});
  scalar_atomics<<<1, 0, nullptr>>>(words.data());
  EXPECT_EQ(words.read(), (std::vector<int64_t>{9, -9, 5, 50, 6, 16}));
}

struct Tiling {
  int32_t length;
  int32_t factors[2];
};

__global__ __vector__ void read_tiling(uint8_t* tiling, int32_t* out) {
  REGISTER_TILING_DEFAULT(Tiling);
  GET_TILING_DATA(whole, tiling);
  GET_TILING_DATA_MEMBER(Tiling, factors, factors, tiling);
  WriteGmByPassDCache(out, TILING_KEY_IS(7) ? whole.length : factors[1]);
}

TEST(Tiling, FollowsTheKey) {
  DeviceArray tiling(std::vector<int32_t>{11, 22, 33});
  DeviceArray<int32_t> out(1);
  for (const auto& [key, expected] : {std::pair(7, 11), std::pair(8, 33)}) {
    ICPU_SET_TILING_KEY(key);
    read_tiling<<<1, 0, nullptr>>>(reinterpret_cast<uint8_t*>(tiling.data()), out.data());
    EXPECT_EQ(out.read()[0], expected);
  }
}

}  // namespace
}  // namespace shmsim::test
