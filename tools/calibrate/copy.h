// Loads of a matrix of halves, tile by tile, with nothing waiting for them.
#pragma once

#include "tools/calibrate/bench.h"

namespace calibrate {

struct Sweep {
  uint32_t rows = 12288;
  uint32_t columns = 12288;
  uint32_t tile_rows = 64;
  uint32_t tile_columns = 1024;
  uint32_t strips = 1;  // Of columns; each is read `passes` times before the next.
  uint32_t passes = 1;
};

// Each core takes one band of rows.
template <typename Load>
__aicore__ inline void sweep_band(const Sweep& sweep, uint32_t band, Load load) {
  const uint32_t band_rows = sweep.rows / GetBlockNum();
  const uint32_t strip_columns = sweep.columns / sweep.strips;
  for (uint32_t turn = 0; turn < sweep.strips * sweep.passes; ++turn) {
    const uint32_t left = turn / sweep.passes * strip_columns;
    for (uint32_t row = band * band_rows; row < (band + 1) * band_rows; row += sweep.tile_rows) {
      for (uint32_t column = 0; column < strip_columns; column += sweep.tile_columns) {
        load(row * sweep.columns + left + column,
             least(sweep.tile_columns, strip_columns - column));
      }
    }
  }
}

__aicore__ inline void load_band_to_ub(const GlobalTensor<half>& matrix, const Sweep& sweep,
                                       uint32_t band) {
  const LocalTensor<half> tile(TPosition::VECIN, 0, sweep.tile_rows * sweep.tile_columns);
  sweep_band(sweep, band, [&](uint32_t start, uint32_t columns) {
    const DataCopyExtParams rows(sweep.tile_rows, columns * sizeof(half),
                                 (sweep.columns - columns) * sizeof(half), 0, 0);
    DataCopyPad(tile, matrix[start], rows, DataCopyPadExtParams<half>());
  });
}

__global__ __vector__ void load_to_ub(GM_ADDR matrix, Sweep sweep) {
  load_band_to_ub(tensor_at<half>(matrix), sweep, GetBlockIdx());
}

// Every core reads every band, past L2.
__global__ __vector__ void load_all_to_ub(GM_ADDR address, Sweep sweep, bool staggered) {
  GlobalTensor<half> matrix = tensor_at<half>(address);
  matrix.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  for (uint32_t band = 0; band < GetBlockNum(); ++band) {
    load_band_to_ub(matrix, sweep, (band + (staggered ? GetBlockIdx() : 0)) % GetBlockNum());
  }
}

template <typename T>
__aicore__ inline void load_to_fractals(const LocalTensor<T>& tile, const GlobalTensor<T>& source,
                                        uint32_t rows, uint32_t columns, uint32_t pitch) {
  Nd2NzParams shape;
  shape.ndNum = 1;
  shape.nValue = rows;
  shape.dValue = columns;
  shape.srcDValue = pitch;
  shape.dstNzC0Stride = (rows + 15) / 16 * 16;
  shape.dstNzNStride = 1;
  DataCopy(tile, source, shape);
}

__global__ __cube__ void load_to_l1(GM_ADDR address, Sweep sweep) {
  const GlobalTensor<half> matrix = tensor_at<half>(address);
  const LocalTensor<half> tile(TPosition::A1, 0, sweep.tile_rows * sweep.tile_columns);
  sweep_band(sweep, GetBlockIdx(), [&](uint32_t start, uint32_t columns) {
    load_to_fractals(tile, matrix[start], sweep.tile_rows, columns, sweep.columns);
  });
}

inline Buffer matrix_for(const Sweep& sweep) {
  return Buffer(size_t{sweep.rows} * sweep.columns * sizeof(half));
}

inline double copy_to_ub(const Bench& bench, Sweep sweep) {
  const Buffer matrix = matrix_for(sweep);
  return bench.microseconds_of(
      [&] { load_to_ub<<<bench.vector_cores(), nullptr, bench.stream>>>(matrix.get(), sweep); });
}

inline double copy_all_to_ub(const Bench& bench, bool staggered) {
  const Sweep sweep{.rows = 6144, .columns = 512, .tile_rows = 128, .tile_columns = 64};
  const Buffer matrix = matrix_for(sweep);
  return bench.microseconds_of([&] {
    load_all_to_ub<<<bench.vector_cores(), nullptr, bench.stream>>>(matrix.get(), sweep, staggered);
  });
}

inline double copy_to_l1(const Bench& bench) {
  const Sweep sweep{.tile_columns = 256};
  const Buffer matrix = matrix_for(sweep);
  return bench.microseconds_of(
      [&] { load_to_l1<<<bench.cube_cores, nullptr, bench.stream>>>(matrix.get(), sweep); });
}

}  // namespace calibrate
