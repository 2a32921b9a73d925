// Quantisation and its inverse: rows of elements, each scaled and offset by its own parameters.
#include <functional>
#include <vector>

#include "device/ascendc/library/routine.h"
#include "device/ascendc/vector/unit.h"

namespace shmsim::ascendc::library {
namespace {

void round_through(ElementType type, Overflow overflow, std::span<float> values) {
  if (type != ElementType::float32) {
    std::vector<std::uint16_t> narrow(values.size());
    convert({type, ElementType::float32, Rounding::nearest_even, overflow}, narrow.data(),
            values.data(), values.size());
    convert({ElementType::float32, type}, values.data(), narrow.data(), values.size());
  }
}

// Scales or offsets.
class ParameterTable {
 public:
  ParameterTable(Routine& routine, const Scaling& scaling, const Parameters& parameters)
      : parameters_(parameters), tile_(tile_of(routine, scaling)) {}

  // Combines each element with its parameter, and rounds both to the working type.
  template <typename Combine>
  void apply(const std::byte* ub, const Scaling& scaling, Overflow overflow,
             std::span<float> values, Combine combine) const {
    if (!tile_) {
      return;
    }
    std::vector<float> table = tile_.floats(ub);
    round_through(scaling.working, Overflow::wrap, table);
    for (std::size_t row = 0; row < scaling.rows; ++row) {
      const std::span line = values.subspan(row * scaling.columns, scaling.columns);
      const float* own = table.data() + (is_tensor() ? row_start(row) : 0);
      for (std::uint32_t column = 0; column < scaling.columns; ++column) {
        line[column] =
            combine(line[column],
                    own[is_tensor() ? column / parameters_.columns_each % parameters_.period : 0]);
      }
    }
    round_through(scaling.working, overflow, values);
  }

 private:
  bool is_tensor() const { return parameters_.values.kind == Vector::Kind::tensor; }
  std::uint64_t row_start(std::uint64_t row) const {
    return row / parameters_.rows_each * parameters_.row_stride;
  }

  Tile tile_of(Routine& routine, const Scaling& scaling) const {
    routine.require(
        parameters_.period != 0 && parameters_.columns_each != 0 && parameters_.rows_each != 0,
        "no parameters, or groups of size 0");
    const std::uint64_t columns = std::min<std::uint64_t>(
        ceil_div(scaling.columns, parameters_.columns_each), parameters_.period);
    const auto count =
        static_cast<std::uint32_t>(is_tensor() ? row_start(scaling.rows - 1) + columns : 1);
    Vector values = parameters_.values;
    if (values.type != ElementType::uint64) {
      return routine.reads(values, line_of(count));
    }
    values.type = ElementType::float32;  // Its lower half.
    return routine.reads(values, Rows{count, 1, 2});
  }

  Parameters parameters_;
  Tile tile_;
};

}  // namespace

void scale_rows(const Call& call, const Scaling& scaling) {
  Routine routine(call);
  if (!routine || scaling.rows == 0 || scaling.columns == 0) {
    return;
  }
  const Tile source =
      routine.reads(scaling.source, Rows{scaling.rows, scaling.columns, scaling.source_pitch});
  const ParameterTable scale(routine, scaling, scaling.scale);
  const ParameterTable offset(routine, scaling, scaling.offset);
  Tile result =
      routine.writes(scaling.result, Rows{scaling.rows, scaling.columns, scaling.result_pitch});
  result.overflow = overflow_in_cast(routine.core(), result.type);
  const Overflow overflow = overflow_in_arithmetic(routine.core(), scaling.working);
  const std::uint64_t bytes = source.size() * bits_of(scaling.working) / 8;
  // A result of the working type has room for the steps before it.
  const ScratchNeed need = result.type == scaling.working ? ScratchNeed{} : kOneBlock;
  constexpr std::uint32_t kSteps = 3;  // Scale, offset and cast.
  routine.run({kSteps, bytes, need}, [=](std::byte* ub) {
    std::vector<float> values = source.floats(ub);
    round_through(scaling.working, overflow, values);
    if (scaling.offset_first) {
      offset.apply(ub, scaling, overflow, values, std::plus());
    }
    scale.apply(ub, scaling, overflow, values, std::multiplies());
    if (!scaling.offset_first) {
      offset.apply(ub, scaling, overflow, values, std::plus());
    }
    result.store(ub, values, rounding_of(scaling.rounding));
  });
}

}  // namespace shmsim::ascendc::library
