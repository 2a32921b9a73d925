// The usual pipeline of a vector core: MTE2 loads a tile into UB, the vector unit computes, and
// MTE3 stores the result. The queues order these three pipes, and two buffers each let them
// overlap.
#pragma once

#include "example.h"

class Tiles {
 public:
  static constexpr int kMostFloats = 1024;

  __aicore__ Tiles() {
    pipe_.InitBuffer(loaded_, 2, kMostFloats * sizeof(float));
    pipe_.InitBuffer(computed_, 2, kMostFloats * sizeof(float));
  }

  // Starts a sum of `count` elements.
  __aicore__ void begin(int count) {
    count_ = count;
    sum_ = computed_.AllocTensor<float>();
    AscendC::Duplicate(sum_, 0.0f, count_);
  }

  // Adds `factor` times a tile of symmetric memory on that PE.
  __aicore__ void add(float factor, __gm__ float* from, int pe) {
    AscendC::LocalTensor<float> tile = loaded_.AllocTensor<float>();
    aclshmem_float_get_nbi(tile, global(from), count_, pe);
    loaded_.EnQue(tile);
    tile = loaded_.DeQue<float>();
    AscendC::Axpy(sum_, tile, factor, count_);
    loaded_.FreeTensor(tile);
  }

  // Starts to store the sum in symmetric memory on that PE.
  __aicore__ void store(__gm__ float* to, int pe) {
    computed_.EnQue(sum_);
    sum_ = computed_.DeQue<float>();
    aclshmem_float_put_nbi(global(to), sum_, count_, pe);
    computed_.FreeTensor(sum_);
  }

 private:
  __aicore__ static AscendC::GlobalTensor<float> global(__gm__ float* address) {
    AscendC::GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
  }

  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 2> loaded_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 2> computed_;
  AscendC::LocalTensor<float> sum_;
  int count_ = 0;
};
