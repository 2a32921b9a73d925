#include "device/ascendc/vector/elements.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace shmsim::ascendc {
namespace {

using AscendC::CMPMODE;
using AscendC::ReduceType;

bool is_bitwise(ElementOp op) { return op >= ElementOp::bit_not && op <= ElementOp::bit_xor; }

void apply_bitwise(ElementOp op, std::byte* result, const std::byte* first, const std::byte* second,
                   std::uint64_t bytes) {
  const auto each = [&](auto compute) {
    std::transform(first, first + bytes, second, result, compute);
  };
  switch (op) {
    case ElementOp::bit_and:
      return each([](std::byte a, std::byte b) { return a & b; });
    case ElementOp::bit_or:
      return each([](std::byte a, std::byte b) { return a | b; });
    case ElementOp::bit_xor:
      return each([](std::byte a, std::byte b) { return a ^ b; });
    default:
      return each([](std::byte a, std::byte) { return ~a; });
  }
}

void flush_subnormals(ElementType type, std::span<float> values) {
  const float smallest =
      type == ElementType::float16 ? 0x1p-14F : std::numeric_limits<float>::min();
  for (float& value : values) {
    value = std::fabs(value) < smallest ? std::copysign(0.0F, value) : value;
  }
}

template <typename Lane>
void compute_lanes(const Arithmetic& arithmetic, Lane* result, const Lane* first,
                   const Lane* second, std::uint64_t count) {
  const std::span results(result, count);
  if constexpr (std::is_same_v<Lane, float>) {
    apply_to_floats(arithmetic, result, first, second, count);
    if (arithmetic.op == ElementOp::round_to_integer) {
      for (float& value : results) {
        // The cards turn -0 into +0.
        value = static_cast<float>(round_to_integer(value + 0.0F, arithmetic.rounding));
      }
    }
    if (arithmetic.flags & kDequantizes) {
      for (float& value : results) {
        value *= arithmetic.scale;
      }
    }
  } else {
    apply_to_integers(arithmetic.op, result, first, second, count);
  }
  if (arithmetic.flags & kRectifies) {
    for (Lane& value : results) {
      value = value <= 0 ? 0 : value;
    }
  }
  if (arithmetic.flags & kDropsNan) {
    for (Lane& value : results) {
      value = __builtin_isnan(static_cast<double>(value)) ? 0 : value;
    }
  }
}

// Widens the operands to the type of the lanes, a piece at a time.
template <typename Lane>
void apply_widened(const Arithmetic& arithmetic, std::byte* result, const std::byte* first,
                   const std::byte* second, std::uint64_t count) {
  constexpr ElementType kLane = element_type_of<Lane>;
  Lane a[kMaxLanes];
  Lane b[kMaxLanes];
  Lane d[kMaxLanes];
  const auto flush = [&]([[maybe_unused]] Lane* values, [[maybe_unused]] std::uint64_t piece) {
    if constexpr (std::is_same_v<Lane, float>) {
      if (arithmetic.flags & kFlushesSubnormals) {
        flush_subnormals(arithmetic.first, {values, piece});
      }
    }
  };
  for (std::uint64_t done = 0; done < count; done += kMaxLanes) {
    const std::uint64_t piece = std::min<std::uint64_t>(kMaxLanes, count - done);
    const auto widen = [&](Lane* into, ElementType type, const std::byte* from) {
      convert({kLane, type}, into, from + done * bits_of(type) / 8, piece);
      flush(into, piece);
    };
    widen(a, arithmetic.first, first);
    if (second != first) {
      widen(b, arithmetic.second, second);
    }
    if (arithmetic.reads_result()) {
      widen(d, arithmetic.result, result);
    }
    compute_lanes(arithmetic, d, a, second != first ? b : a, piece);
    flush(d, piece);
    convert({arithmetic.result, kLane, arithmetic.rounding, arithmetic.overflow},
            result + done * bits_of(arithmetic.result) / 8, d, piece);
  }
}

template <typename Lane>
bool is_native(const Arithmetic& arithmetic) {
  constexpr ElementType kLane = element_type_of<Lane>;
  return arithmetic.result == kLane && arithmetic.first == kLane && arithmetic.second == kLane &&
         arithmetic.overflow == Overflow::wrap && arithmetic.op != ElementOp::high_product &&
         !(arithmetic.flags & kFlushesSubnormals);
}

template <typename Lane>
void apply_in_place(const Arithmetic& arithmetic, std::byte* result, const std::byte* first,
                    const std::byte* second, std::uint64_t count) {
  compute_lanes(arithmetic, reinterpret_cast<Lane*>(result), reinterpret_cast<const Lane*>(first),
                reinterpret_cast<const Lane*>(second), count);
}

// The exact values of some elements.
class Values {
 public:
  Values(ElementType type, const std::byte* elements, std::uint32_t count)
      : type_(type),
        elements_(elements),
        fit_floats_(bits_of(type) <= 16 || type == ElementType::float32) {
    if (fit_floats_) {
      convert({ElementType::float32, type}, floats_.data(), elements, count);
    }
  }

  long double operator[](std::uint32_t index) const {
    return fit_floats_ ? floats_[index] : value_of(type_, load_element(type_, elements_, index));
  }

 private:
  ElementType type_;
  const std::byte* elements_;
  bool fit_floats_;
  std::array<float, kMaxLanes> floats_;
};

bool holds(CMPMODE mode, bool nan_is_unequal, long double a, long double b) {
  switch (mode) {
    case CMPMODE::LT:
      return a < b;
    case CMPMODE::GT:
      return a > b;
    case CMPMODE::EQ:
      return a == b;
    case CMPMODE::LE:
      return a <= b;
    case CMPMODE::GE:
      return a >= b;
    default:
      return nan_is_unequal ? a != b : std::islessgreater(a, b);
  }
}

// Calls `visit` with a value of an unsigned type as wide as the element, so that moves are inlined.
template <typename Visit>
void with_word(ElementType type, Visit visit) {
  switch (bits_of(type)) {
    case 16:
      return visit(std::uint16_t{});
    case 32:
      return visit(std::uint32_t{});
    case 64:
      return visit(std::uint64_t{});
    default:
      return visit(std::uint8_t{});
  }
}

void multiply_then_add(Arithmetic step, std::byte* sums, const std::byte* first,
                       const std::byte* second, std::uint64_t count) {
  step.rounds_product = false;
  alignas(float) std::byte products[1024];
  const std::uint64_t size = bits_of(step.result) / 8;
  for (std::uint64_t at = 0; at < count * size; at += sizeof products) {
    const std::uint64_t piece = std::min(sizeof products, count * size - at) / size;
    step.op = ElementOp::multiply;
    apply(step, products, first + at, second + at, piece);
    step.op = ElementOp::add;
    apply(step, sums + at, products, sums + at, piece);
  }
}

}  // namespace

bool Arithmetic::is_defined() const {
  if (op == ElementOp::copy || is_bitwise(op)) {
    return true;
  }
  if (is_floating(first)) {
    return op >= ElementOp::add && (bits_of(first) == 16 || bits_of(first) == 32);
  }
  return op == ElementOp::divide || op <= ElementOp::scale_and_add;
}

bool Arithmetic::is_bound_by_memory() const {
  return is_bitwise(op) || (op == ElementOp::copy && result == first) ||
         (op < ElementOp::divide && (is_native<float>(*this) || is_native<std::int32_t>(*this)));
}

void apply(const Arithmetic& arithmetic, std::byte* result, const std::byte* first,
           const std::byte* second, std::uint64_t count) {
  const std::uint64_t bytes = (count * bits_of(arithmetic.result) + 7) / 8;
  const bool only_moves = arithmetic.op == ElementOp::copy && arithmetic.flags == 0;
  if (arithmetic.rounds_product) {
    multiply_then_add(arithmetic, result, first, second, count);
  } else if (only_moves && arithmetic.result == arithmetic.first) {
    std::memmove(result, first, bytes);
  } else if (only_moves) {
    convert({arithmetic.result, arithmetic.first, arithmetic.rounding, arithmetic.overflow}, result,
            first, count);
  } else if (is_bitwise(arithmetic.op)) {
    apply_bitwise(arithmetic.op, result, first, second, bytes);
  } else if (is_native<float>(arithmetic)) {
    apply_in_place<float>(arithmetic, result, first, second, count);
  } else if (is_native<std::int32_t>(arithmetic)) {
    apply_in_place<std::int32_t>(arithmetic, result, first, second, count);
  } else if (is_floating(arithmetic.first) || arithmetic.flags & kDequantizes) {
    apply_widened<float>(arithmetic, result, first, second, count);
  } else if (arithmetic.first == ElementType::uint64) {
    apply_widened<std::uint64_t>(arithmetic, result, first, second, count);
  } else {
    apply_widened<std::int64_t>(arithmetic, result, first, second, count);
  }
}

void fill(ElementType type, std::byte* elements, std::uint64_t bits, std::uint32_t count) {
  if (bits_of(type) == 4) {
    std::memset(elements, static_cast<int>((bits & 0xF) * 0x11), (count + 1) / 2);
    return;
  }
  with_word(type, [&]<typename Word>(Word) {
    const auto word = static_cast<Word>(bits);
    for (std::size_t index = 0; index < count; ++index) {
      std::memcpy(elements + index * sizeof word, &word, sizeof word);
    }
  });
}

void copy_lanes(ElementType type, std::byte* into, const std::byte* from, const LaneMask& lanes) {
  if (lanes.is_leading()) {
    std::memmove(into, from, (lanes.end() * bits_of(type) + 7) / 8);
    return;
  }
  const std::uint32_t lanes_per_word = bits_of(type) == 4 ? 2 : 1;
  with_word(type, [&, end = lanes.end()]<typename Word>(Word) {
    for (std::size_t index = 0; index * lanes_per_word < end; ++index) {
      if (lanes[index * lanes_per_word]) {
        std::memmove(into + index * sizeof(Word), from + index * sizeof(Word), sizeof(Word));
      }
    }
  });
}

void number(ElementType type, Overflow overflow, std::byte* elements, std::uint64_t first,
            std::uint64_t offset, std::uint32_t count) {
  const long double start = value_of(type, first) + offset;
  for (std::uint32_t index = 0; index < count; ++index) {
    store_element(type, elements, index,
                  is_floating(type)
                      ? round_to(type, start + index, Rounding::nearest_even, overflow)
                      : first + offset + index);
  }
}

LaneMask compare(CMPMODE mode, bool nan_is_unequal, ElementType type, const std::byte* first,
                 const std::byte* second, std::uint32_t count) {
  const Values a(type, first, count);
  const Values b(type, second, count);
  return LaneMask::where(
      count, [&](std::uint32_t lane) { return holds(mode, nan_is_unequal, a[lane], b[lane]); });
}

void sum_groups(ElementType type, Overflow overflow, std::byte* elements, std::uint32_t count,
                std::uint32_t group) {
  const Arithmetic add{
      .op = ElementOp::add, .result = type, .first = type, .second = type, .overflow = overflow};
  Row odd;
  for (; group > 1; group /= 2) {
    count /= 2;
    with_word(type, [&]<typename Word>(Word) {
      for (std::size_t pair = 0; pair < count; ++pair) {
        std::memcpy(&odd[pair * sizeof(Word)], elements + (2 * pair + 1) * sizeof(Word),
                    sizeof(Word));
        std::memmove(elements + pair * sizeof(Word), elements + 2 * pair * sizeof(Word),
                     sizeof(Word));
      }
    });
    apply(add, elements, elements, odd.data(), count);
  }
}

bool beats(ReduceType kind, long double value, long double other) {
  if (std::isunordered(value, other)) {
    return !std::isnan(other);
  }
  if (value == other) {
    return std::signbit(value) != std::signbit(other) &&
           std::signbit(value) == (kind == ReduceType::MIN);
  }
  return (value > other) == (kind == ReduceType::MAX);
}

Extreme find_extreme(ReduceType kind, Overflow overflow, ElementType type,
                     const std::byte* elements, const LaneMask& active, std::uint32_t first,
                     std::uint32_t count) {
  const Values values(type, elements + first * bits_of(type) / 8, count);
  std::uint32_t best = count;
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    if (active[first + lane] && (best == count || beats(kind, values[lane], values[best]))) {
      best = lane;
    }
  }
  if (best == count) {
    const long double infinity = std::numeric_limits<long double>::infinity();
    return {round_to(type, kind == ReduceType::MAX ? -infinity : infinity), 0};
  }
  return {overflow == Overflow::wrap
              ? load_element(type, elements, first + best)
              : round_to(type, values[best], Rounding::nearest_even, overflow),
          best};
}

}  // namespace shmsim::ascendc
