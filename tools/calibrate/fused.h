// Matrix products whose vector cores communicate while the cube cores multiply.
#pragma once

#include "tools/calibrate/gemm.h"

namespace calibrate {

constexpr uint8_t kWholePair = 2;

// Copies to a PE's symmetric memory through two buffers of UB.
__aicore__ inline void relay(GM_ADDR to, GM_ADDR from, uint32_t bytes, int pe) {
  constexpr uint32_t kChunk = 32 * kKiB / sizeof(half);
  const GlobalTensor<half> target = tensor_at<half>(static_cast<GM_ADDR>(aclshmem_ptr(to, pe)));
  const uint32_t count = bytes / sizeof(half);
  SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
  SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID1);
  for (uint32_t done = 0, buffer = 0; done < count; done += kChunk, buffer ^= 1) {
    const LocalTensor<half> chunk(TPosition::VECCALC, buffer * kChunk * sizeof(half), kChunk);
    WaitFlag<HardEvent::MTE3_MTE2>(buffer);
    DataCopy(chunk, tensor_at<half>(from)[done], least(kChunk, count - done));
    order<HardEvent::MTE2_MTE3>();
    DataCopy(target[done], chunk, least(kChunk, count - done));
    SetFlag<HardEvent::MTE3_MTE2>(buffer);
  }
  WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
  WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID1);
}

struct Shape {
  uint32_t m;
  uint32_t k;
  uint32_t n;
};

// ---- All-gather of A, then the product, in rounds over two stages of workspace ----

constexpr uint32_t kRoundRows = 3 * kTileRows;

// Where a round's rows of one PE lie in every PE's workspace.
__aicore__ inline GM_ADDR slot_of(GM_ADDR workspace, Shape shape, uint32_t round, uint32_t pe) {
  return workspace + (round % 2 * aclshmem_n_pes() + pe) * kRoundRows * shape.k;
}

__aicore__ inline void gather_round(GM_ADDR workspace, GM_ADDR a, Shape shape, uint32_t round,
                                    uint32_t rows) {
  const uint32_t pes = aclshmem_n_pes();
  const uint32_t slices = 2 * GetBlockNum() / pes;
  const uint32_t slice_rows = (rows + slices - 1) / slices;
  const uint32_t first = least(GetBlockIdx() / pes * slice_rows, rows);
  aclshmemx_barrier_all_vec();
  relay(slot_of(workspace, shape, round, aclshmem_my_pe()) + first * shape.k,
        a + (round * kRoundRows + first) * shape.k, least(slice_rows, rows - first) * shape.k,
        GetBlockIdx() % pes);
  aclshmemx_barrier_all_vec();
}

__aicore__ inline void multiply_round(GM_ADDR c, GM_ADDR workspace, GM_ADDR b, Shape shape,
                                      uint32_t round, uint32_t rows) {
  TileMultiplier<int8_t, int32_t> tiles(shape.k);
  const uint32_t across = (shape.n + kTileColumns - 1) / kTileColumns;
  const uint32_t down = (rows + kTileRows - 1) / kTileRows;
  for (uint32_t tile = GetBlockIdx(); tile < aclshmem_n_pes() * down * across;
       tile += GetBlockNum()) {
    const uint32_t pe = tile / across / down;
    const uint32_t row = tile / across % down * kTileRows;
    const uint32_t column = tile % across * kTileColumns;
    tiles.multiply(tensor_at<half>(c)[(pe * shape.m + round * kRoundRows + row) * shape.n + column],
                   shape.n, tensor_at<int8_t>(slot_of(workspace, shape, round, pe))[row * shape.k],
                   tensor_at<int8_t>(b)[column * shape.k], least(kTileRows, rows - row),
                   least(kTileColumns, shape.n - column));
  }
}

__global__ __mix__(1, 2) void gather_and_multiply(GM_ADDR c, GM_ADDR a, GM_ADDR b,
                                                  GM_ADDR workspace, Shape shape) {
  constexpr uint16_t kFilled = 0;
  constexpr uint16_t kEmptied = 1;
  const uint32_t rounds = (shape.m + kRoundRows - 1) / kRoundRows;
  for (uint32_t round = 0; round < rounds; ++round) {
    const uint32_t rows = least(kRoundRows, shape.m - round * kRoundRows);
    if ASCEND_IS_AIV {
      if (round >= 2) {
        CrossCoreWaitFlag(kEmptied);
      }
      gather_round(workspace, a, shape, round, rows);
      CrossCoreSetFlag<kWholePair, PIPE_MTE3>(kFilled);
    } else {
      CrossCoreWaitFlag(kFilled);
      multiply_round(c, workspace, b, shape, round, rows);
      if (round + 2 < rounds) {
        CrossCoreSetFlag<kWholePair, PIPE_FIX>(kEmptied);
      }
    }
  }
}

// The published runs repeat on the same buffers, so the timed launch is the second.
template <typename Launch>
double warm_microseconds_of(const Bench& bench, Launch launch) {
  launch();
  return bench.microseconds_of(launch);
}

inline double all_gather_matmul(const Bench& bench, Shape shape) {
  const Buffer a(shape.m * shape.k);
  const Buffer b(shape.n * shape.k);
  const Buffer c(sizeof(half) * bench.pes * shape.m * shape.n);
  const Buffer workspace(2 * bench.pes * kRoundRows * shape.k, Buffer::kSymmetric);
  return warm_microseconds_of(bench, [&] {
    gather_and_multiply<<<bench.cube_cores, nullptr, bench.stream>>>(c.get(), a.get(), b.get(),
                                                                     workspace.get(), shape);
  });
}

// ---- The product, then an all-reduce between two PEs: each sums every other tile ----

constexpr uint32_t kTileBytes = kTileRows * kTileColumns * sizeof(half);

__global__ __mix__(1, 2) void multiply_and_reduce(GM_ADDR sums, GM_ADDR c, GM_ADDR a, GM_ADDR b,
                                                  Shape shape, bool overlapped) {
  constexpr uint16_t kTileDone = 0;
  const uint32_t across = shape.n / kTileColumns;
  const uint32_t tiles = shape.m / kTileRows * across;
  if ASCEND_IS_AIC {
    TileMultiplier<half, float> multiplier(shape.k);
    for (uint32_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
      multiplier.multiply(tensor_at<half>(c + tile * kTileBytes), kTileColumns,
                          tensor_at<half>(a)[tile / across * kTileRows * shape.k],
                          tensor_at<half>(b)[tile % across * kTileColumns * shape.k]);
      CrossCoreSetFlag<kWholePair, PIPE_FIX>(kTileDone);
    }
  } else {
    const auto for_each_half_tile = [&](auto visit) {
      for (uint32_t tile = GetBlockIdx() / 2; tile < tiles; tile += GetBlockNum()) {
        visit(tile * kTileBytes + GetSubBlockIdx() * kTileBytes / 2, static_cast<int>(tile % 2));
      }
    };
    if (!overlapped) {
      for_each_half_tile([&](uint32_t, int) { CrossCoreWaitFlag(kTileDone); });
      aclshmemx_barrier_all_vec();
    }
    SetAtomicAdd<half>();
    for_each_half_tile([&](uint32_t offset, int owner) {
      if (overlapped) {
        CrossCoreWaitFlag(kTileDone);
      }
      relay(sums + offset, c + offset, kTileBytes / 2, owner);
    });
    SetAtomicNone();
    aclshmemx_barrier_all_vec();
    for_each_half_tile([&](uint32_t offset, int owner) {
      if (owner == aclshmem_my_pe()) {
        relay(sums + offset, sums + offset, kTileBytes / 2, 1 - owner);
      }
    });
    aclshmemx_barrier_all_vec();
  }
}

inline double matmul_all_reduce(const Bench& bench, bool overlapped) {
  const Shape shape{5504, 6144, 1536};  // 5416 x 6144 x 1408 in whole tiles, as in the source.
  const Buffer a(sizeof(half) * shape.m * shape.k);
  const Buffer b(sizeof(half) * shape.n * shape.k);
  const Buffer c(sizeof(half) * shape.m * shape.n);
  const Buffer sums(sizeof(half) * shape.m * shape.n, Buffer::kSymmetric);
  return warm_microseconds_of(bench, [&] {
    multiply_and_reduce<<<bench.cube_cores, nullptr, bench.stream>>>(sums.get(), c.get(), a.get(),
                                                                     b.get(), shape, overlapped);
  });
}

}  // namespace calibrate
