// Where the types of the Tensor API end. Each copy takes two views, and finds from their formats
// which instruction moves the one into the other, and with what parameters.
#pragma once

#include "shmsim/ascendc/cube/fixpipe.h"
#include "shmsim/ascendc/cube/load_image.h"

namespace shmsim::chip_table {

SHMSIM_INSTRUCTION_AS(TensorApi, "Tensor API", any, "", {k3510})

}  // namespace shmsim::chip_table

namespace shmsim::tensor_api {

// Each is followed by that of the same bytes with rows and columns swapped.
enum class Format : uint8_t {
  nd,
  dn,
  nz,
  zn,
  zz,
  nn,
  scale_rows,  // Scales of A, row by row.
  scale_columns,
  scale_pairs_of_columns,  // Scales of A, with the two of a pair of columns side by side.
  scale_pairs_of_rows,
};

constexpr Format transposed(Format format) {
  return static_cast<Format>(static_cast<uint8_t>(format) ^ 1);
}

// Strides are in elements.
struct Axis {
  int64_t inner = 1;
  int64_t outer = 1;
  int64_t inner_stride = 0;
  int64_t outer_stride = 0;
};

// A batch of matrices. A feature map is a matrix with a row for each pixel, W inside H, and a
// column for each channel.
struct View {
  ascendc::Operand start;
  ElementType type;
  Format format;
  Axis rows;
  Axis columns;
  int64_t matrices = 1;
  int64_t matrix_stride = 0;
};

struct ResultOptions {
  bool hybrid_rounding;
  bool relu;
  bool channel_split;
  uint8_t split;  // As FixpipeCall's.
  uint8_t sub_block;
  uint8_t unit_flag;
  enum class Scaling : uint8_t { none, one, by_column } scaling = Scaling::none;
  uint64_t scale = 0;
  View scales = {};
};

// Into or out of GM, and among UB, L1 and the Fixpipe's buffer. The source says how much.
__aicore__ void copy_view(const View& to, const View& from);
__aicore__ void load_bias_view(const View& to, const View& from);
// Into L0A or L0B, or the buffers of their scales. The target says how much.
__aicore__ void load_view(const View& to, const View& from);
__aicore__ void load_scale_view(const View& to, const View& from);
// Out of L0C, as much as both have.
__aicore__ void move_result_view(const View& to, const View& from, const ResultOptions& options);

}  // namespace shmsim::tensor_api
