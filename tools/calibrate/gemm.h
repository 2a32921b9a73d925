// A matrix product in tiles of 128 x 256, double-buffered in L1 and in L0.
#pragma once

#include "tools/calibrate/copy.h"

namespace calibrate {

constexpr uint32_t kTileRows = 128;
constexpr uint32_t kTileColumns = 256;

// Multiplies rows of A by rows of B, which is stored transposed, and writes halves.
template <typename T, typename Sum>
class TileMultiplier {
 public:
  __aicore__ explicit TileMultiplier(uint32_t depth) : depth_(depth) {
    for (uint32_t buffer = 0; buffer < 2; ++buffer) {
      SetFlag<HardEvent::MTE1_MTE2>(buffer);
      SetFlag<HardEvent::M_MTE1>(buffer);
    }
  }
  __aicore__ ~TileMultiplier() {
    for (uint32_t buffer = 0; buffer < 2; ++buffer) {
      WaitFlag<HardEvent::MTE1_MTE2>(buffer);
      WaitFlag<HardEvent::M_MTE1>(buffer);
    }
  }

  __aicore__ void multiply(const GlobalTensor<half>& c, uint32_t c_pitch, const GlobalTensor<T>& a,
                           const GlobalTensor<T>& b, uint32_t rows = kTileRows,
                           uint32_t columns = kTileColumns) {
    const uint32_t padded_rows = (rows + 15) / 16 * 16;
    const LocalTensor<Sum> sums(TPosition::CO1, 0, kTileRows * kTileColumns);
    for (uint32_t done = 0; done < depth_; done += kSlab, slab_ ^= 1) {
      const LocalTensor<T> a_slab(TPosition::A1, slab_ * 128 * kKiB, kTileRows * kSlab);
      const LocalTensor<T> b_slab(TPosition::B1, (2 + slab_) * 128 * kKiB, kTileColumns * kSlab);
      WaitFlag<HardEvent::MTE1_MTE2>(slab_);
      load_to_fractals(a_slab, a[done], rows, kSlab, depth_);
      load_to_fractals(b_slab, b[done], columns, kSlab, depth_);
      order<HardEvent::MTE2_MTE1>();
      for (uint32_t step = 0; step < kSlab; step += kStep) {
        accumulate(sums, a_slab[step * padded_rows], b_slab[step * columns], padded_rows, columns,
                   done + step == 0);
      }
      SetFlag<HardEvent::MTE1_MTE2>(slab_);
    }
    order<HardEvent::M_FIX>();
    FixpipeParamsV220 out;
    out.mSize = rows;
    out.nSize = columns;
    out.srcStride = padded_rows;
    out.dstStride = c_pitch;
    out.quantPre = sizeof(T) == 1 ? QuantMode_t::DEQF16 : QuantMode_t::F322F16;
    Fixpipe(c, sums, out);
    order<HardEvent::FIX_M>();
  }

 private:
  // Elements along the depth: of one load into L1, of one into L0, and of a fractal.
  static constexpr uint32_t kSlab = 512 / sizeof(T);
  static constexpr uint32_t kStep = 128 / sizeof(T);
  static constexpr uint32_t kFractal = 32 / sizeof(T);

  __aicore__ void accumulate(const LocalTensor<Sum>& sums, const LocalTensor<T>& a,
                             const LocalTensor<T>& b, uint32_t rows, uint32_t columns, bool first) {
    const LocalTensor<T> left(TPosition::A2, step_ * 32 * kKiB, kTileRows * kStep);
    const LocalTensor<T> right(TPosition::B2, step_ * 32 * kKiB, kTileColumns * kStep);
    WaitFlag<HardEvent::M_MTE1>(step_);
    LoadData2DParams fractals;
    fractals.srcStride = 1;
    fractals.repeatTimes = columns / 16 * (kStep / kFractal);
    LoadData(right, b, fractals);
#if __NPU_ARCH__ == 3510  // Its L0A has the layout of L1.
    fractals.repeatTimes = rows / 16 * (kStep / kFractal);
    LoadData(left, a, fractals);
#else
    fractals.repeatTimes = rows / 16;
    fractals.dstGap = kStep / kFractal - 1;
    for (uint32_t along = 0; along < kStep; along += kFractal) {
      LoadData(left[along * 16], a[along * rows], fractals);
    }
#endif
    order<HardEvent::MTE1_M>();
    MmadParams shape;
    shape.m = rows;
    shape.n = columns;
    shape.k = kStep;
    shape.cmatrixInitVal = first;
    Mmad(sums, left, right, shape);
    SetFlag<HardEvent::M_MTE1>(step_);
    step_ ^= 1;
  }

  uint32_t depth_;
  uint32_t slab_ = 0;
  uint32_t step_ = 0;
};

constexpr uint32_t kSquareSide = 8192;

// 24 cores, each with a block of 2048 x 1536; the last column of blocks is narrower.
__global__ __cube__ void multiply_squares(GM_ADDR a, GM_ADDR b, GM_ADDR c) {
  TileMultiplier<half, float> tiles(kSquareSide);
  const uint32_t top = GetBlockIdx() % 4 * 2048;
  const uint32_t left = GetBlockIdx() / 4 * 1536;
  for (uint32_t column = left; column < least(left + 1536, kSquareSide); column += kTileColumns) {
    for (uint32_t row = top; row < top + 2048; row += kTileRows) {
      tiles.multiply(tensor_at<half>(c)[row * kSquareSide + column], kSquareSide,
                     tensor_at<half>(a)[row * kSquareSide],
                     tensor_at<half>(b)[column * kSquareSide]);
    }
  }
}

inline double matmul(const Bench& bench) {
  constexpr size_t kBytes = sizeof(half) * kSquareSide * kSquareSide;
  const Buffer a(kBytes);
  const Buffer b(kBytes);
  const Buffer c(kBytes);
  return bench.microseconds_of(
      [&] { multiply_squares<<<24, nullptr, bench.stream>>>(a.get(), b.get(), c.get()); });
}

}  // namespace calibrate
