// Where types end for vector operations on tensors: the records that the headers fill in, and the
// compiled engines that take them. On a cube core the engines do nothing.
#pragma once

#include "shmsim/ascendc/basics.h"
#include "shmsim/ascendc/vector/modes.h"

namespace shmsim::ascendc {

// What becomes of the operands a and b, and of the destination's old value d.
enum class ElementOp : uint8_t {
  copy,  // A cast, if the types differ.
  cast,  // The call Cast, whose types say what it does.
  bit_not,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  shift_right_rounded,
  high_product,  // The upper 32 bits of a b.
  low_product,   // The rest, in any mode.
  add,
  subtract,
  multiply,
  maximum,
  minimum,
  absolute,
  negate,
  absolute_difference,
  add_product,       // a b + d
  scale_and_add,     // a d + b
  leaky_relu,        // a, or a b if a has a minus sign
  round_to_integer,  // Keeps the type.
  divide,            // From here on they are slow.
  reciprocal,
  square_root,
  reciprocal_square_root,
  exp,
  exp_of_difference,
  ln,
  log2,
  log10,
};

// Steps that follow the operation, in this order.
enum FormulaFlag : uint8_t {
  kDequantizes = 1U << 0,  // Multiplies by SetDeqScale's value.
  kRectifies = 1U << 1,
  kFlushesSubnormals = 1U << 2,  // In the operands too.
  kDropsNan = 1U << 3,           // It becomes 0.
};

struct Formula {
  const char* name;
  ElementOp op;
  uint8_t flags = 0;
  AscendC::RoundMode rounding = AscendC::RoundMode::CAST_NONE;
};

struct Vector {
  enum class Kind : uint8_t {
    none,
    tensor,
    scalar,         // `at.address` holds its bits.
    first_element,  // Of a tensor, standing in every lane.
  };

  Operand at{};
  ElementType type{};
  Kind kind = Kind::none;
  // From start to start, in blocks. With a count, the elements are dense instead.
  uint32_t block_stride = 1;
  uint32_t repeat_stride = 8;
  uint32_t bytes = 0;  // The tensor's length, where the program has given one.
};

struct Repeats {
  enum class Mask : uint8_t {
    count,    // `low` dense elements.
    leading,  // The first `low` lanes of each repeat.
    bits,
    current,  // What the mask register holds.
  };

  Mask mask;
  uint32_t times = 1;
  uint64_t low = 0;
  uint64_t high = 0;
};

// ---- The unit's registers ----

__aicore__ void set_mask_mode(AscendC::MaskMode mode);
__aicore__ void set_mask(const Repeats& mask);
__aicore__ void set_dequantization(uint64_t bits);
__aicore__ void set_comparison(const Vector& source);
__aicore__ void get_comparison(const Vector& result);

// What operations leave behind for the scalar unit, which waits for them.
enum class VectorOutcome : uint8_t { sum, extreme, extreme_index, kept, merged, squeezed_bytes };
__aicore__ uint64_t read_outcome(VectorOutcome which);
__aicore__ void clear_squeezed_bytes();

// ---- Element by element ----

__aicore__ uint64_t cast_scalar(ElementType to, ElementType from, AscendC::RoundMode mode,
                                uint64_t bits);
__aicore__ void compute(const Formula& formula, const Repeats& repeats, const Vector& result,
                        const Vector& first, const Vector& second = {});
// In counter mode the mask counts the elements of each repeat, and not of all.
__aicore__ void copy_repeats(const Repeats& repeats, const Vector& result, const Vector& source);
__aicore__ void number_elements(const Repeats& repeats, const Vector& result, const Vector& first);
// int16_t to 8 bits, into one half of each block.
__aicore__ void requantize(const Repeats& repeats, const Vector& result, const Vector& source,
                           bool per_lane, bool upper_half);
// Without a result, the bits go to the comparison register.
__aicore__ void compare(AscendC::CMPMODE mode, const Repeats& repeats, const Vector& result,
                        const Vector& first, const Vector& second);
// The comparison register stands in for the operand that is absent.
__aicore__ void select(AscendC::SELMODE mode, const Repeats& repeats, const Vector& result,
                       const Vector& choices, const Vector& first, const Vector& second);

// ---- Reductions ----

struct Reduction {
  enum class Scope : uint8_t { pair, block, repeat, all };

  const char* name;
  AscendC::ReduceType kind;
  Scope scope;
  AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
};

// The result's repeat stride counts what one repeat yields.
__aicore__ void reduce(const Reduction& reduction, const Repeats& repeats, const Vector& result,
                       const Vector& source);
__aicore__ void reduce_with_scratch(const Reduction& reduction, const Repeats& repeats,
                                    const Vector& result, const Vector& source, Operand scratch);
__aicore__ void sum_rows(const Vector& result, const Vector& source, uint32_t rows, uint32_t pitch,
                         uint32_t columns);

// ---- Rearranging ----

inline constexpr uint32_t kMaxRank = 9;

struct Shapes {
  uint32_t rank;
  uint32_t result[kMaxRank];
  uint32_t source[kMaxRank];
  bool padded_rows;
};

// The blocks that TransDataTo5HD reads or writes.
struct BlockList {
  uint64_t addresses[16];
  uint32_t repeat_stride;
  bool upper_half;
};

__aicore__ void broadcast(const Vector& result, const Vector& source, const Shapes& shapes);
__aicore__ void fill_blocks(const Vector& result, const Vector& source, uint32_t repeats);
__aicore__ void transpose(const Vector& result, const Vector& source, uint32_t matrices,
                          uint32_t rows, uint32_t columns);
__aicore__ void transpose_blocks(ElementType type, const BlockList& result, const BlockList& source,
                                 uint32_t repeats);
// `whole` are the two halves of the interleaved sequence, and `parts` its even and odd elements.
__aicore__ void interleave(bool undo, const Vector (&whole)[2], const Vector (&parts)[2],
                           uint32_t count);
// `offsets` are in bytes from `base` in the table.
__aicore__ void gather(const Repeats& repeats, const Vector& result, const Vector& table,
                       const Vector& offsets, uint32_t base);
__aicore__ void scatter(const Repeats& repeats, const Vector& source, const Vector& table,
                        const Vector& offsets, uint32_t base);
__aicore__ void gather_blocks(const Vector& result, const Vector& table, const Vector& offsets,
                              uint32_t repeats);
// Packs the chosen ones among `lanes` elements of each repeat. A scalar names a built-in pattern.
__aicore__ void keep_chosen(const Vector& result, const Vector& source, const Vector& pattern,
                            uint32_t lanes, uint32_t repeats);
__aicore__ void fill_global(const char* name, const Operand& result, const Vector& value,
                            uint64_t count);

// ---- Sorting records of 8 bytes, a score and an index, from the highest score down ----

struct Merge {
  Vector lists[4];
  uint16_t lengths[4];
  uint16_t valid;  // A bit for each list.
  uint16_t repeats;
  bool stops_early;  // When the first list runs out.
};

__aicore__ void sort(const Vector& result, const Vector& scores, const Vector& indices,
                     uint32_t runs, uint32_t run_length);
__aicore__ void merge(const Vector& result, const Merge& merge);
__aicore__ void split_records(const Vector& scores, const Vector& indices, const Vector& records,
                              uint32_t count);

}  // namespace shmsim::ascendc
