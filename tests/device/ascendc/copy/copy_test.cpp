// Each test makes one copy between UB and GM, and compares all of both with a plain loop's result.
#include <algorithm>

#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kCount = 2048;

template <typename T, typename Copy>
__global__ __vector__ void apply(T* gm, T* image, Copy copy) {
  const LocalTensor<T> ub(TPosition::VECIN, 0, kCount);
  DataCopy(ub, global(image), kCount);
  drain();
  copy(ub, global(gm));
  drain();
  DisableDmaAtomic();
  DataCopy(global(image), ub, kCount);
}

// A test changes `ub` and `gm` as the copy should, and then has the device do it.
template <typename T = int16_t>
struct Memories {
  template <typename Copy>
  void expect_after(Copy copy) {
    apply<<<1, 0, nullptr>>>(device_gm.data(), device_ub.data(), copy);
    EXPECT_EQ(as_doubles(device_ub.read()), as_doubles(ub));
    EXPECT_EQ(as_doubles(device_gm.read()), as_doubles(gm));
  }

  std::vector<T> ub = random_values<T>(kCount, -60, 60, 1);
  std::vector<T> gm = random_values<T>(kCount, -60, 60, 2);
  DeviceArray<T> device_ub{ub};
  DeviceArray<T> device_gm{gm};
};

// COPY(Name, statement) is a copy with parameters `params` of any type.
#define COPY(Name, ...)                                                            \
  template <typename Params>                                                       \
  struct Name {                                                                    \
    template <typename T>                                                          \
    __aicore__ void operator()(const LocalTensor<T>& ub,                           \
                               [[maybe_unused]] const GlobalTensor<T>& gm) const { \
      __VA_ARGS__;                                                                 \
    }                                                                              \
    Params params;                                                                 \
  };                                                                               \
  template <typename Params>                                                       \
  Name(Params)->Name<Params>

struct Padded {
  DataCopyExtParams bursts;
  DataCopyPadExtParams<int16_t> pad = {};
};

struct Slices {
  SliceInfo to[2];
  SliceInfo from[2];
};

COPY(In, DataCopy(ub, gm, params));
COPY(Out, DataCopy(gm, ub, params));
COPY(Within, DataCopy(ub[1024], ub, params));
COPY(PadIn, SetPadValue(T(77)), DataCopyPad(ub, gm, params.bursts, params.pad));
COPY(PadOut, DataCopyPad(gm[3], ub, params));
COPY(SliceIn, DataCopy(ub, gm, params.to, params.from, 2));
COPY(SliceOut, DataCopy(gm, ub, params.to, params.from, 2));
COPY(AddOut, SetAtomicAdd<T>(), DataCopy(gm, ub, params));
COPY(MaxOut, SetAtomicMax<T>(), DataCopy(gm, ub, params));
COPY(MinOut, SetAtomicMin<T>(), DataCopy(gm, ub, params));

TEST(Copy, RoundsACountDownToBlocks) {
  Memories memories;
  std::copy_n(memories.gm.begin(), 32, memories.ub.begin());
  memories.expect_after(In{47U});
}

TEST(Copy, LeavesGapsBetweenBursts) {
  const DataCopyParams bursts(3, 2, 1, 4);
  Memories in, out, within;
  for (int burst = 0; burst < 3; ++burst) {
    std::copy_n(&in.gm[48 * burst], 32, &in.ub[96 * burst]);
    std::copy_n(&out.ub[48 * burst], 32, &out.gm[96 * burst]);
    std::copy_n(&within.ub[48 * burst], 32, &within.ub[1024 + 96 * burst]);
  }
  in.expect_after(In{bursts});
  out.expect_after(Out{bursts});
  within.expect_after(Within{bursts});
}

TEST(CopyPad, RepeatsTheFirstElementToTheEndOfABlock) {
  Memories memories;
  for (int row = 0; row < 2; ++row) {
    std::fill_n(&memories.ub[64 * row], 32, memories.gm[23 * row]);
    std::copy_n(&memories.gm[23 * row], 20, &memories.ub[64 * row]);
  }
  memories.expect_after(PadIn{Padded{{2, 40, 6, 2, 0}}});
}

TEST(CopyPad, FillsTheLastBlockWithTheGivenValueOnlyOn3510) {
  Memories memories;
  std::fill_n(memories.ub.begin(), 32, SHMSIM_ARCH == 3510 ? -5 : memories.gm[0]);
  std::copy_n(memories.gm.begin(), 20, memories.ub.begin());
  memories.expect_after(PadIn{Padded{{1, 40, 0, 0, 0}, {true, 0, 0, -5}}});
}

TEST(CopyPad, PadsWithTheGivenValueOrTheSetOne) {
  for (const bool given : {true, false}) {
    Memories memories;
    std::fill_n(memories.ub.begin(), 64, given ? -5 : 77);
    std::copy_n(&memories.gm[0], 14, &memories.ub[3]);
    std::copy_n(&memories.gm[14], 14, &memories.ub[35]);
    memories.expect_after(PadIn{Padded{{2, 28, 0, 0, 0}, {given, 3, 2, -5}}});
  }
}

TEST(CopyPad, WritesOnlyTheBytesAskedFor) {
  Memories memories;
  for (int row = 0; row < 3; ++row) {
    std::copy_n(&memories.ub[48 * row], 17, &memories.gm[3 + 19 * row]);
  }
  memories.expect_after(PadOut{DataCopyExtParams(3, 34, 1, 4, 0)});
}

template <typename T>
void expect_atomic_copies() {
  Memories<T> add, max, min;
  for (int at = 0; at < 1024; ++at) {
    add.gm[at] = static_cast<T>(static_cast<float>(add.gm[at]) + static_cast<float>(add.ub[at]));
    max.gm[at] = std::max(max.gm[at], max.ub[at]);
    min.gm[at] = std::min(min.gm[at], min.ub[at]);
  }
  add.expect_after(AddOut{1024U});
  max.expect_after(MaxOut{1024U});
  min.expect_after(MinOut{1024U});
}

TEST(Copy, CombinesWithGmInAnAtomicMode) {
  expect_atomic_copies<int8_t>();
  expect_atomic_copies<int16_t>();
  expect_atomic_copies<int32_t>();
  expect_atomic_copies<half>();
  expect_atomic_copies<float>();
}

TEST(Copy, TurnsNdIntoNzAndFillsRowTailsWithZeros) {
  Memories memories;
  for (int matrix = 0; matrix < 2; ++matrix) {
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 32; ++column) {
        memories.ub[400 * matrix + 16 * (11 * (column / 16) + 2 * row) + column % 16] =
            column < 23 ? memories.gm[144 * matrix + 40 * row + column] : 0;
      }
    }
  }
  memories.expect_after(In{Nd2NzParams(2, 3, 23, 144, 40, 11, 2, 400)});
}

TEST(Copy, TurnsNzIntoNd) {
  Memories memories;
  for (int matrix = 0; matrix < 2; ++matrix) {
    for (int row = 0; row < 4; ++row) {
      for (int column = 0; column < 32; ++column) {
        memories.gm[48 * matrix + 160 * row + column] =
            memories.ub[256 * matrix + 16 * (5 * (column / 16) + row) + column % 16];
      }
    }
  }
  memories.expect_after(Out{Nz2NdParamsFull(2, 4, 32, 1, 5, 160, 48)});
}

TEST(Copy, TakesSlices) {
  Memories<float> memories;
  for (int row = 0; row < 2; ++row) {
    std::copy_n(&memories.gm[2 * 87 * row + 16], 24, &memories.ub[48 * row]);
    std::copy_n(&memories.gm[2 * 87 * row + 47], 24, &memories.ub[48 * row + 24]);
  }
  memories.expect_after(
      SliceIn{Slices{{{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}}, {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}}}});
}

TEST(Copy, PutsSlices) {
  Memories<float> memories;
  for (int row = 0; row < 2; ++row) {
    std::copy_n(&memories.ub[48 * row], 24, &memories.gm[2 * 87 * row + 16]);
    std::copy_n(&memories.ub[48 * row + 24], 24, &memories.gm[2 * 87 * row + 47]);
  }
  memories.expect_after(SliceOut{
      Slices{{{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}}, {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}}}});
}

#if SHMSIM_ARCH == 3510

constexpr NdDmaConfig kNearest = {true};

COPY(CompactLoops, SetLoopModePara({2, 2, 96, 128, 192, 288}, DataCopyMVType::OUT_TO_UB),
     DataCopyPad<T, PaddingMode::Compact>(ub, gm, params.bursts, params.pad),
     ResetLoopModePara(DataCopyMVType::OUT_TO_UB));
COPY(NearestIn, DataCopy<T, 3, kNearest>(ub, gm, params));

TEST(CopyPad, PacksRowsInCompactModeAndRepeatsInLoops) {
  Memories memories;
  for (int turn = 0; turn < 4; ++turn) {
    int16_t* target = &memories.ub[144 * (turn / 2) + 64 * (turn % 2)];
    std::fill_n(target, 48, 9);
    std::copy_n(&memories.gm[48 * turn], 18, target);
    std::copy_n(&memories.gm[48 * turn + 20], 18, target + 18);
  }
  memories.expect_after(CompactLoops{Padded{{2, 36, 4, 0, 0}, {true, 0, 0, 9}}});
}

TEST(NdDma, TransposesAndPadsEveryAxis) {
  const NdDmaParams<int16_t, 3> params = {
      {{7, 1, 100}, {1, 8, 64}, {4, 5, 2}, {1, 2, 1}, {2, 0, 1}}, -3};
  Memories constant, nearest;
  for (int z = -1; z < 3; ++z) {
    for (int y = -2; y < 5; ++y) {
      for (int x = -1; x < 6; ++x) {
        const int at = 64 * (z + 1) + 8 * (y + 2) + x + 1;
        const int source = 100 * std::clamp(z, 0, 1) + std::max(y, 0) + 7 * std::clamp(x, 0, 3);
        const bool inside = x >= 0 && x < 4 && y >= 0 && z >= 0 && z < 2;
        nearest.ub[at] = nearest.gm[source];
        constant.ub[at] = inside ? constant.gm[source] : -3;
      }
    }
  }
  constant.expect_after(In{params});
  nearest.expect_after(NearestIn{params});
}

#endif

struct Fills {
  __aicore__ void operator()(const LocalTensor<int16_t>&, const GlobalTensor<int16_t>& gm) const {
    Fill(gm[3], 1100, 7);
    InitGlobalMemory(gm[1200], 5, -2);
    InitOutput(gm[1300], 40);
  }
};

TEST(Fill, WritesOnlyItsElementsOfGm) {
  Memories memories;
  std::fill_n(&memories.gm[3], 1100, 7);
  std::fill_n(&memories.gm[1200], 5, -2);
  std::fill_n(&memories.gm[1300], 40, 0);
  memories.expect_after(Fills{});
}

}  // namespace
}  // namespace shmsim::test
