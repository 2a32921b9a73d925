// Quantisation and its inverse: rows of elements, each scaled and offset by its own parameters.
#include <fmt/core.h>

#include <vector>

#include "device/ascendc/vector/walk.h"

namespace shmsim::ascendc {
namespace {

// Scales or offsets, as floats that the working type can hold.
class ParameterTable {
 public:
  ParameterTable(Core& core, Operation& operation, const Scaling& scaling,
                 const Parameters& parameters)
      : parameters_(parameters), working_(scaling.working) {
    if (parameters.period == 0 || parameters.columns_each == 0 || parameters.rows_each == 0) {
      core.fail(FindingKind::api_misuse,
                fmt::format("gives {} no parameters, or groups of size 0", scaling.name));
    }
    if (is_tensor()) {
      const std::uint64_t columns = std::min<std::uint64_t>(
          ceil_div(scaling.columns, parameters.columns_each), parameters.period);
      count_ = row_start(scaling.rows - 1) + columns;
      operation.reads(Space::ub,
                      Extent::contiguous(address_of(core, scaling.name, parameters.values),
                                         count_ * bytes_of(parameters.values.type)));
    }
  }

  std::vector<float> load(const std::byte* ub) const {
    const Vector& values = parameters_.values;
    // A uint64_t holds a float in its lower half.
    const ElementType type =
        values.type == ElementType::uint64 ? ElementType::float32 : values.type;
    std::vector<float> floats(count_);
    for (std::uint64_t index = 0; index < count_; ++index) {
      const std::uint64_t bits = is_tensor()
                                     ? load_element(values.type, ub + values.at.address, index)
                                     : values.at.address;
      floats[index] = static_cast<float>(value_of(working_, Conversion{working_, type}(bits)));
    }
    return floats;
  }

  std::uint64_t index_of(std::uint32_t row, std::uint32_t column) const {
    return is_tensor() ? row_start(row) + column / parameters_.columns_each % parameters_.period
                       : 0;
  }
  bool is_given() const { return parameters_.values.kind != Vector::Kind::none; }

 private:
  bool is_tensor() const { return parameters_.values.kind == Vector::Kind::tensor; }
  std::uint64_t row_start(std::uint32_t row) const {
    return std::uint64_t{row} / parameters_.rows_each * parameters_.row_stride;
  }

  Parameters parameters_;
  ElementType working_;
  std::uint64_t count_ = 1;
};

void round_through(ElementType type, Overflow overflow, std::span<float> values) {
  if (type != ElementType::float32) {
    std::vector<std::uint16_t> narrow(values.size());
    convert({type, ElementType::float32, Rounding::nearest_even, overflow}, narrow.data(),
            values.data(), values.size());
    convert({ElementType::float32, type}, values.data(), narrow.data(), values.size());
  }
}

}  // namespace

void scale_rows(const Scaling& scaling) {
  Core* core = vector_core();
  if (core == nullptr || scaling.rows == 0 || scaling.columns == 0) {
    return;
  }
  const auto rows_in = [&](const Vector& tensor, std::uint32_t pitch) {
    Stream stream = stream_of(*core, scaling.name, tensor);
    stream.repeat_stride = stream.bytes_of(pitch);
    return stream;
  };
  const Stream from = rows_in(scaling.source, scaling.source_pitch);
  const Stream into = rows_in(scaling.result, scaling.result_pitch);
  constexpr std::uint64_t kSteps = 3;  // Scale, offset and cast.
  Operation operation = vector_operation(
      scaling.name, WorkKind::vector_simple,
      kSteps * scaling.rows * ceil_div(from.bytes_of(scaling.columns), kRepeatBytes));
  operation.reads(Space::ub, rows_of(from.start, from.bytes_of(scaling.columns), scaling.rows,
                                     from.repeat_stride));
  operation.writes(Space::ub, rows_of(into.start, into.bytes_of(scaling.columns), scaling.rows,
                                      into.repeat_stride));
  const ParameterTable scale(*core, operation, scaling, scaling.scale);
  const ParameterTable offset(*core, operation, scaling, scaling.offset);
  const Conversion last_step{into.type, ElementType::float32, rounding_of(scaling.rounding),
                             overflow_in_cast(*core, into.type)};
  const Overflow overflow = overflow_in_arithmetic(*core, scaling.working);
  core->state<VectorModes>().reset_mask();
  core->issue(operation, [=](Port& port) {
    std::byte* ub = port.local(Space::ub);
    const std::vector<float> scales = scale.load(ub);
    const std::vector<float> offsets = offset.load(ub);
    std::vector<float> values(scaling.columns);
    for (std::uint32_t row = 0; row < scaling.rows; ++row) {
      convert({ElementType::float32, from.type}, values.data(), ub + from.address_of(row, 0),
              values.size());
      round_through(scaling.working, overflow, values);
      for (std::uint32_t column = 0; column < scaling.columns; ++column) {
        values[column] *= scales[scale.index_of(row, column)];
      }
      round_through(scaling.working, overflow, values);
      for (std::uint32_t column = 0; offset.is_given() && column < scaling.columns; ++column) {
        values[column] += offsets[offset.index_of(row, column)];
      }
      round_through(scaling.working, overflow, values);
      convert(last_step, ub + into.address_of(row, 0), values.data(), values.size());
    }
  });
}

}  // namespace shmsim::ascendc
