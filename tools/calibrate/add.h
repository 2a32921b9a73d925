// The sum of two 8192 x 8192 matrices of halves.
#pragma once

#include "tools/calibrate/bench.h"

namespace calibrate {

struct Addition {
  uint32_t cores = 1;
  uint32_t tile = 4096;  // Elements per copy.
  uint32_t buffers = 1;
  bool scalar = false;
  bool bypass_l2 = false;
  uint32_t fraction = 1;  // One part in this many is run, and the time is scaled up.
};

__aicore__ inline void add_one_by_one(const LocalTensor<half>& sum, const LocalTensor<half>& left,
                                      const LocalTensor<half>& right, uint32_t count) {
  order<HardEvent::V_S>();
  for (uint32_t index = 0; index < count; ++index) {
    sum.SetValue(index, static_cast<half>(static_cast<float>(left.GetValue(index)) +
                                          static_cast<float>(right.GetValue(index))));
  }
  order<HardEvent::S_V>();
}

__global__ __vector__ void add_tiles(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t elements,
                                     Addition plan) {
  GlobalTensor<half> inputs[] = {tensor_at<half>(x), tensor_at<half>(y)};
  if (plan.bypass_l2) {
    inputs[0].SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    inputs[1].SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  }
  const uint32_t share = (elements / 256 + plan.cores - 1) / plan.cores * 256;
  const uint32_t end = least(elements, (GetBlockIdx() + 1) * share);
  for (uint32_t buffer = 0; buffer < plan.buffers; ++buffer) {
    SetFlag<HardEvent::V_MTE2>(buffer);
    SetFlag<HardEvent::MTE3_V>(buffer);
  }
  uint32_t buffer = 0;
  for (uint32_t start = GetBlockIdx() * share; start < end; start += plan.tile) {
    const uint32_t count = least(plan.tile, end - start);
    const LocalTensor<half> left(TPosition::VECCALC, 3 * buffer * plan.tile * sizeof(half),
                                 3 * plan.tile);
    const LocalTensor<half> right = left[plan.tile];
    const LocalTensor<half> sum = right[plan.tile];
    WaitFlag<HardEvent::V_MTE2>(buffer);
    DataCopy(left, inputs[0][start], count);
    DataCopy(right, inputs[1][start], count);
    order<HardEvent::MTE2_V>();
    WaitFlag<HardEvent::MTE3_V>(buffer);
    if (plan.scalar) {
      add_one_by_one(sum, left, right, count);
    } else {
      Add(sum, left, right, count);
    }
    SetFlag<HardEvent::V_MTE2>(buffer);
    order<HardEvent::V_MTE3>();
    DataCopy(tensor_at<half>(z)[start], sum, count);
    SetFlag<HardEvent::MTE3_V>(buffer);
    buffer = (buffer + 1) % plan.buffers;
  }
  for (buffer = 0; buffer < plan.buffers; ++buffer) {
    WaitFlag<HardEvent::V_MTE2>(buffer);
    WaitFlag<HardEvent::MTE3_V>(buffer);
  }
}

inline double add(const Bench& bench, Addition plan) {
  const uint32_t elements = 8192 * 8192 / plan.fraction;
  const Buffer x(elements * sizeof(half));
  const Buffer y(elements * sizeof(half));
  const Buffer z(elements * sizeof(half));
  return plan.fraction * bench.microseconds_of([&] {
    add_tiles<<<plan.cores, nullptr, bench.stream>>>(x.get(), y.get(), z.get(), elements, plan);
  });
}

}  // namespace calibrate
