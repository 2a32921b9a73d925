// Where types end for the high-level calls: the records that their headers fill in, and the
// compiled engines that take them. Each call is one operation of the vector pipe. An operand that a
// form of a call lacks is left empty.
#pragma once

#include "shmsim/ascendc/library/scratch_sizes.h"
#include "shmsim/ascendc/vector/engine.h"

namespace shmsim::ascendc::library {

struct Call {
  const char* name;
  Vector scratch{};  // Without one, the call takes the UB that the TPipe has not given out.
  uint32_t rows_each_pass = 0;  // From a tiling; 0 for as many as fit.
};

// Rows of which `columns` elements count, and the rest up to `pitch` are padding.
struct Rows {
  uint32_t count = 0;
  uint32_t columns = 0;
  uint32_t pitch = 0;
};

// For a call that an engine of the basic calls then carries out on `source`.
__aicore__ void use_scratch(const Call& call, const ScratchNeed& need, const Vector& source);

// ---- Element by element ----

// clang-format off
enum class Function : uint8_t {
  Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Erf, Erfc, Lgamma,
  Digamma, Log, Log2, Log10, Exp, Floor, Ceil, Round, Rint, Trunc, Frac, Power, Fmod, Hypot, Fma,
  Axpy, Sigmoid, Silu, Swish, Gelu, FasterGelu, FasterGeluV2, GeGLU, SwiGLU, ReGlu,
  // From here on they take integers too.
  IntegerPower, Sign, ClampMax, ClampMin, Clamp, Where, Xor, BitwiseAnd, BitwiseOr, BitwiseXor,
  BitwiseNot, LogicalAnd, LogicalOr, LogicalXor, LogicalNot, IsNan, IsInf, IsFinite,
};
// clang-format on

inline constexpr uint32_t kWholeTensor = UINT32_MAX;

__aicore__ void map_elements(const Call& call, Function function, uint32_t count,
                             const Vector& result, const Vector& first, const Vector& second = {},
                             const Vector& third = {});

// ---- Softmax ----

struct SoftmaxShape {
  Rows rows;
  uint32_t padded_count = 0;
  bool fractal = false;  // In the NZ format.
  bool dense = false;    // A statistic has one element for each row, and not a block of copies.
};

struct Statistics {
  Vector sum{};
  Vector max{};
  Vector mean{};
};

struct Softmax {
  enum class Kind : uint8_t { plain, logarithmic, given, flash, flash_v2, flash_v3 };

  Kind kind;
  SoftmaxShape shape;
  Vector result;
  Vector source;
  Statistics found{};
  Statistics earlier{};  // Those of the columns before, or the given ones.
  Vector rescale{};      // What earlier results must be multiplied by.
  Vector own_max{};      // Of these columns alone.
  uint32_t round = 1;
  float alpha = 0;
  uint32_t means = 8;  // Of each row.
};

__aicore__ void softmax(const Call& call, const Softmax& softmax);
// The `front` half stops at the sums of the products.
__aicore__ void softmax_gradient(const Call& call, const SoftmaxShape& shape, bool front,
                                 const Vector& result, const Vector& gradient,
                                 const Vector& source);
// Fills each row whose maximum has these bits, and says whether there was one.
__aicore__ bool adjust_softmax(const SoftmaxShape& shape, const Vector& result, const Vector& max,
                               uint32_t bits, const Vector& value);

// ---- Normalisation ----

struct Normalization {
  enum class Over : uint8_t { row, column, group };

  Rows rows;
  Vector result;
  Vector source;
  Vector gamma;  // For each column, but for each row over columns or groups.
  Vector beta;
  float epsilon;
  Vector mean{};
  Vector variance{};
  Vector inverse_deviation{};
  Over over = Over::row;
  bool centers = true;
  Vector given_mean{};
  Vector given_variance{};
  Vector residual{};  // Is added to alpha times the source.
  float alpha = 1;
  uint32_t group_rows = 1;
  uint32_t channels = 0;  // The rows after which gamma and beta repeat.
};

struct Moments {
  Vector mean;
  Vector variance;
};

// How many samples each lane of Welford's method has seen.
struct Samples {
  Vector counts;  // Or else:
  uint32_t head_lanes;
  uint32_t head_count;
  uint32_t tail_count;
};

__aicore__ void normalize(const Call& call, const Normalization& normalization);
__aicore__ void normalization_gradient(const Call& call, const Rows& rows, const Vector& result,
                                       const Vector& normalized, const Vector& gradient,
                                       const Vector& source, const Moments& moments,
                                       const Vector& gamma, float epsilon);
__aicore__ void parameter_gradients(const Call& call, const Rows& rows, const Vector& of_gamma,
                                    const Vector& of_beta, const Vector& normalized,
                                    const Vector& gradient);
// The lanes from `count` to `kept` are copied.
__aicore__ void add_samples(const Call& call, const Moments& after, const Moments& before,
                            const Vector& samples, uint32_t count, uint32_t kept, float weight);
// The weights multiply the sums over all samples.
__aicore__ void join_samples(const Call& call, const Moments& whole, const Moments& lanes,
                             uint32_t count, const Samples& samples, float mean_weight,
                             float variance_weight);

// ---- Quantisation ----

// Element (r, c) has the parameter at r / rows_each * row_stride + c / columns_each % period.
struct Parameters {
  Vector values;
  uint32_t period = 1;
  uint32_t columns_each = 1;
  uint32_t rows_each = 1;
  uint32_t row_stride = 0;
};

// Rows of source * scale + offset. Each step rounds to the working type.
struct Scaling {
  Vector result;
  Vector source;
  Parameters scale;
  Parameters offset;
  ElementType working;
  uint32_t columns;
  uint32_t rows = 1;
  uint32_t source_pitch = 0;  // In elements.
  uint32_t result_pitch = 0;
  AscendC::RoundMode rounding = AscendC::RoundMode::CAST_RINT;
  bool offset_first = false;  // (source + offset) * scale
};
__aicore__ void scale_rows(const Call& call, const Scaling& scaling);

// ---- Reductions ----

enum class Fold : uint8_t { Sum, Mean, Prod, Max, Min, Any, All };

struct Folding {
  Fold fold;
  Rows rows;
  bool of_columns;
  bool needs_scratch;
  ElementType sum_type = ElementType::float64;  // What a mean's sum is rounded to.
};

__aicore__ void fold(const Call& call, const Folding& folding, const Vector& result,
                     const Vector& source);
__aicore__ void sum_xors(const Call& call, const Vector& result, const Vector& first,
                         const Vector& second, uint32_t count);
__aicore__ void accumulate(const Call& call, const Rows& rows, bool along_rows,
                           const Vector& result, const Vector& last_row, const Vector& source);

// ---- Sorting ----

// The first `kept` of each row, in order.
struct Ranking {
  Rows rows;
  uint32_t kept;
  bool descends;
  bool pads;  // The rows of the results start at blocks, and all rows have the same indices.
  Vector values;
  Vector indices;
  Vector source;
  Vector source_indices{};
  Vector finished{};  // These rows get the index that no element has.
};
__aicore__ void rank(const Call& call, const Ranking& ranking);

// ---- Arranging, filtering and generating ----

// `type` is the number of a TransposeType.
__aicore__ void transpose_axes(const Call& call, uint32_t type, const uint32_t (&axes)[4],
                               const Vector& result, const Vector& source);
// Between NCDHW, whose axes these are, and either NDC1HWC0 or FRACTAL_Z_3D.
__aicore__ void convert_format(const Call& call, bool fractal, bool to_plain,
                               const uint32_t (&axes)[5], const Vector& result,
                               const Vector& source);
// Puts the rows `left` elements into rows of `pitch`, and `value` into the rest.
__aicore__ void repitch(const Call& call, const Rows& rows, uint32_t left, uint32_t pitch,
                        const Vector& value, const Vector& result, const Vector& source);
// `mask_pitch` counts the mask's elements, or its bits if each is a choice.
__aicore__ void drop_out(const Call& call, const Rows& rows, bool by_bits, uint32_t mask_pitch,
                         float kept_share, const Vector& result, const Vector& source,
                         const Vector& mask);
__aicore__ void select_by_mask(const Call& call, const Rows& rows, uint32_t mask_pitch,
                               const Vector& result, const Vector& if_zero, const Vector& otherwise,
                               const Vector& mask);
__aicore__ void progression(const char* name, const Vector& result, const Vector& first,
                            const Vector& step, uint32_t count);
// `rows` are those of the stream of numbers; the result has them without their padding.
__aicore__ void philox(const Vector& result, uint32_t rounds, const uint32_t (&key)[2],
                       const uint32_t (&counter)[4], const Rows& rows);

}  // namespace shmsim::ascendc::library
