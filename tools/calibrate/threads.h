// SIMT kernels of dav-3510 on a 1024 x 1024 matrix of floats, and on counters.
#pragma once

#include <vector>

#include "simt_api/asc_simt.h"
#include "tools/calibrate/bench.h"

namespace calibrate {

constexpr uint32_t kSide = 1024;
constexpr uint32_t kCells = kSide * kSide;
constexpr uint32_t kTileSide = 32;

__simt_callee__ inline uint32_t thread_in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <auto kThread, typename... Arguments>
__global__ __vector__ void in_threads(uint32_t threads, Arguments... arguments) {
  asc_vf_call<kThread>(dim3(threads), arguments...);
}

template <auto kThread, typename... Arguments>
double time_threads(const Bench& bench, uint32_t blocks, uint32_t threads, Arguments... arguments) {
  return bench.microseconds_of([&] {
    in_threads<kThread, Arguments...><<<blocks, nullptr, bench.stream>>>(threads, arguments...);
  });
}

template <typename T>
T* elements_of(const Buffer& buffer) {
  return reinterpret_cast<T*>(buffer.get());
}

template <typename Cell, bool kTurns>
__simt_vf__ __launch_bounds__(2048) inline void move_cells(Cell* to, const Cell* from) {
  for (uint32_t cell = thread_in_grid(); cell < kCells; cell += gridDim.x * blockDim.x) {
    to[kTurns ? cell % kSide * kSide + cell / kSide : cell] = from[cell];
  }
}

struct LooseBytes {
  uint8_t bytes[4];
};

template <typename Cell, bool kTurns>
double move_matrix(const Bench& bench, uint32_t threads) {
  const Buffer from(kCells * sizeof(Cell));
  const Buffer to(kCells * sizeof(Cell));
  return time_threads<move_cells<Cell, kTurns>>(
      bench, bench.vector_cores(), threads, elements_of<Cell>(to), elements_of<const Cell>(from));
}

// Rows of a tile lie `pitch` floats apart in UB.
__simt_vf__ inline void turn_tiles(float* to, const float* from, uint32_t pitch) {
  __ubuf__ float staged[kTileSide * (kTileSide + 2)];
  const uint32_t lane = threadIdx.x % kTileSide;
  const uint32_t warp = threadIdx.x / kTileSide;
  for (uint32_t corner = blockIdx.x * kTileSide; corner < kCells / kTileSide;
       corner += gridDim.x * kTileSide) {
    const uint32_t top = corner / kSide * kTileSide;
    const uint32_t left = corner % kSide;
    staged[warp * pitch + lane] = from[(top + warp) * kSide + left + lane];
    asc_syncthreads();
    to[(left + warp) * kSide + top + lane] = staged[lane * pitch + warp];
    asc_syncthreads();
  }
}

inline double transpose_in_tiles(const Bench& bench, uint32_t pitch) {
  const Buffer from(kCells * sizeof(float));
  const Buffer to(kCells * sizeof(float));
  return time_threads<turn_tiles>(bench, bench.vector_cores(), kTileSide * kTileSide,
                                  elements_of<float>(to), elements_of<const float>(from), pitch);
}

__simt_vf__ __launch_bounds__(2048) inline void pick(float* to, const float* table,
                                                     const uint32_t* places, uint32_t count) {
  for (uint32_t cell = thread_in_grid(); cell < count; cell += gridDim.x * blockDim.x) {
    to[cell] = table[places[cell]];
  }
}

inline double gather_at_random(const Bench& bench) {
  std::vector<uint32_t> places(2 * kCells);
  uint64_t state = 1;
  for (uint32_t& place : places) {
    state = state * 6364136223846793005 + 1;
    place = (state >> 33) % places.size();
  }
  const size_t bytes = places.size() * sizeof(float);
  const Buffer table(bytes);
  const Buffer to(bytes);
  const Buffer wanted(bytes);
  aclrtMemcpy(wanted.get(), bytes, places.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return time_threads<pick>(bench, bench.vector_cores(), 2048, elements_of<float>(to),
                            elements_of<const float>(table), elements_of<const uint32_t>(wanted),
                            2 * kCells);
}

template <bool kUsesResult>
__simt_vf__ inline void count_in_gm(int32_t* counters, uint32_t count) {
  if constexpr (kUsesResult) {
    if (asc_atomic_add(counters + thread_in_grid() % count, 1) < 0) {
      counters[count] = 1;
    }
  } else {
    asc_atomic_add(counters + thread_in_grid() % count, 1);
  }
}

__simt_vf__ inline void count_in_ub(int32_t* /*counters*/, uint32_t /*count*/) {
  __ubuf__ int32_t counter[1];
  asc_atomic_add(&counter[0], 1);
}

template <auto kThread>
double count_by_atomics(const Bench& bench, uint32_t blocks, uint32_t threads, uint32_t count) {
  const size_t bytes = (count + 1) * sizeof(int32_t);
  const Buffer counters(bytes);
  aclrtMemset(counters.get(), bytes, 0, bytes);
  return time_threads<kThread>(bench, blocks, threads, elements_of<int32_t>(counters), count);
}

// Half of the threads take each of two equally long ways, in groups of `neighbours`.
__simt_vf__ inline void take_two_ways(float* to, uint32_t neighbours) {
  constexpr int kTurns = 500;
  float value = threadIdx.x;
  if (threadIdx.x / neighbours % 2 == 0) {
    for (int turn = 0; turn < kTurns; ++turn) {
      value = value * 0.5F + 1;
    }
  } else {
    for (int turn = 0; turn < kTurns; ++turn) {
      value = (value - 1) * 0.25F;
    }
  }
  to[threadIdx.x] = value;
}

inline double branch(const Bench& bench, uint32_t neighbours) {
  const Buffer to(kSide * sizeof(float));
  return time_threads<take_two_ways>(bench, 1, kSide, elements_of<float>(to), neighbours);
}

}  // namespace calibrate
