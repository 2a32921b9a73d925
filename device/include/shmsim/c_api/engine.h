// Where types end for what only the C API and the compiler's calls have: settings that outlast a
// call, and the copies that read them. Its other calls go to the engines of the C++ calls.
#pragma once

#include "shmsim/ascendc/cube/fixpipe.h"
#include "shmsim/ascendc/layout_copy.h"
#include "shmsim/ascendc/vector/engine.h"

enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

namespace shmsim::ascendc::c_api {

// ---- The core ----

// Words that a core only keeps, for a later call to read.
enum class Setting : uint8_t {
  sync_address,
  nz_shape,
  result_row_stride,
  result_relu,
  result_scales,
  result_unit_flag,
  l1_pad_value,
  axes_pad_value,
  axes_padding,
  count,
};
__aicore__ void set(Setting which, uint64_t word);
__aicore__ uint64_t get(Setting which);

__aicore__ void reset_core();
__aicore__ uint32_t core_number();
// With the mode of the mask, which is one of its bits.
__aicore__ uint64_t control_word();
__aicore__ void set_control_word(uint64_t word);

__aicore__ void order_queued_pipe(pipe_t pipe);
// Nothing later starts before the pipe has run dry.
__aicore__ void await_pipe(pipe_t pipe);
// Ends the run. `what` is such as "ASC_LOCK_NON_BLOCK".
__aicore__ void refuse_argument(const char* call, const char* what);

// ---- Copies ----

enum class Route : uint8_t { ub_to_gm, gm_to_ub, gm_to_l1 };

// Loop 1 is the inner one. Strides are in bytes.
__aicore__ void set_loop_sizes(Route route, uint32_t inner, uint32_t outer);
__aicore__ void set_loop_strides(Route route, uint32_t loop, uint64_t source, uint64_t target);

// Lengths and strides are in bytes, and strides go from start to start.
struct Rows {
  const char* name;
  Operand to;
  Operand from;
  uint32_t count;
  uint32_t bytes;
  uint64_t source_stride = 0;
  uint64_t target_stride = 0;
  uint8_t element_bytes = 1;
  uint8_t left = 0;  // In elements.
  uint8_t right = 0;
  bool pads_with_constant = false;  // Or else with the first element.
};
__aicore__ void copy_rows(const Rows& rows);

// Strides are in elements.
__aicore__ void set_axis_strides(uint32_t axis, uint64_t source, uint32_t target);
// Only the sizes and the padding of axis 0 come with the call.
__aicore__ void copy_by_set_axes(Operand to, Operand from, const Dma& copy);

// ---- Out of L0C ----

__aicore__ void set_result_matrices(uint32_t count, uint32_t source_stride, uint32_t target_stride);
__aicore__ ElementType type_written_by(uint64_t mode, ElementType source);
// `mode` is a QuantMode_t, and `relu` is 0 or 1 unless it asks for a leaky form.
__aicore__ void move_results_by(const char* name, const FixpipeCall& call, uint64_t mode,
                                uint32_t relu);

// ---- The vector unit's mask ----

__aicore__ inline Repeats repeated(uint32_t times) { return {Repeats::Mask::current, times}; }
// As the engine of GatherMask, but it goes by the mask's mode and leaves that as it is.
__aicore__ void keep_chosen_under_mask(const Vector& result, const Vector& source,
                                       const Vector& pattern, uint32_t repeats);

// ---- The vector unit's address registers, of 8 blocks each ----

__aicore__ void set_block_address(uint32_t address_register, uint32_t index, uint64_t address);
// Each list is in the named register and the next.
__aicore__ void transpose_set_blocks(ElementType type, uint32_t result_register,
                                     uint32_t source_register, const BlockList& result,
                                     const BlockList& source, uint32_t repeats);

}  // namespace shmsim::ascendc::c_api
