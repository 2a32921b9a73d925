// Functions of single elements. Those of floats are computed in double and then rounded.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "device/ascendc/core/lane_mask.h"
#include "device/ascendc/library/routine.h"
#include "device/workers/workers.h"

namespace shmsim::ascendc::library {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// The approximation by tanh, which is what the vendor documents.
double gelu(double x) { return x * logistic(1.5957691216057308 * (x + 0.044715 * x * x * x)); }

double piecewise_gelu(double x) {
  const double gap = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * gap * gap, x + 1e-12) + 0.5);
}

// Of the fraction, only so many terms of the series count. 0 stands for all.
double exp_by_series(double x, double terms) {
  if (terms == 0 || !std::isfinite(x)) {
    return std::exp(x);
  }
  const double whole = std::floor(x);
  double sum = 1;
  for (auto term = static_cast<int>(terms); term > 0; --term) {
    sum = 1 + sum * (x - whole) / term;
  }
  return std::exp(whole) * sum;
}

double digamma(double x) {
  if (x <= 0 && x == std::floor(x)) {
    return x == 0 ? -1 / x : std::numeric_limits<double>::quiet_NaN();
  }
  if (x < 0) {
    return digamma(1 - x) - std::numbers::pi / std::tan(std::numbers::pi * (x - std::floor(x)));
  }
  double shift = 0;
  while (x < 12) {  // From there on, the asymptotic series is good to 1e-13.
    shift += 1 / x;
    x += 1;
  }
  const double s = 1 / (x * x);
  return std::log(x) - 0.5 / x - shift -
         s * (1.0 / 12 - s * (1.0 / 120 - s * (1.0 / 252 - s * (1.0 / 240))));
}

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

struct Element {
  std::uint64_t bits;
  long double value;
};

// A negative exponent leaves what the division would.
std::uint64_t integer_power(const Element& base, const Element& exponent) {
  if (exponent.value < 0) {
    return std::abs(base.value) != 1 ? 0 : exponent.bits % 2 == 0 ? 1 : base.bits;
  }
  std::uint64_t power = 1;
  for (std::uint64_t square = base.bits, rest = exponent.bits; rest != 0; rest /= 2) {
    power *= rest % 2 != 0 ? square : 1;
    square *= square;
  }
  return power;
}

std::uint64_t clamped(const Element& x, const Element& low, const Element& high) {
  const Element& raised = x.value < low.value ? low : x;
  return raised.value > high.value ? high.bits : raised.bits;
}

enum class Uses : std::uint8_t { nothing, block, tensor, tensor_for_halves };

struct Recipe {
  Function function;
  std::uint32_t steps;
  Uses scratch;
  double (*of_floats)(double, double, double);
  std::uint64_t (*of_elements)(ElementType result, const Element&, const Element&, const Element&);
};

#define MAYBE [[maybe_unused]]
#define REAL(Name, steps, uses, formula) \
  {Function::Name, steps, Uses::uses,    \
   [](double a, MAYBE double b, MAYBE double c) -> double { return formula; }, nullptr}
#define BITS(Name, steps, uses, formula)                                \
  {Function::Name, steps, Uses::uses, nullptr,                          \
   [](MAYBE ElementType type, const Element& a, MAYBE const Element& b, \
      MAYBE const Element& c) -> std::uint64_t { return formula; }}
#define NUMBER(Name, steps, uses, formula) BITS(Name, steps, uses, round_to(type, formula))

constexpr Recipe kRecipes[] = {
    REAL(Sin, 24, tensor, std::sin(a)),
    REAL(Cos, 24, tensor, std::cos(a)),
    REAL(Tan, 28, tensor, std::tan(a)),
    REAL(Asin, 36, tensor, std::asin(a)),
    REAL(Acos, 38, tensor, std::acos(a)),
    REAL(Atan, 48, tensor, std::atan(a)),
    REAL(Sinh, 8, tensor, std::sinh(a)),
    REAL(Cosh, 8, tensor, std::cosh(a)),
    REAL(Tanh, 9, tensor, std::tanh(a)),
    REAL(Asinh, 16, tensor, std::asinh(a)),
    REAL(Acosh, 8, tensor, std::acosh(a)),
    REAL(Atanh, 8, tensor, std::atanh(a)),
    REAL(Erf, 26, tensor, std::erf(a)),
    REAL(Erfc, 40, tensor, std::erfc(a)),
    REAL(Lgamma, 80, tensor, log_gamma(a)),
    REAL(Digamma, 80, tensor, digamma(a)),
    REAL(Log, 2, nothing, std::log(a)),
    REAL(Log2, 3, tensor_for_halves, std::log2(a)),
    REAL(Log10, 3, nothing, std::log10(a)),
    REAL(Exp, 2, tensor, exp_by_series(a, b)),
    REAL(Floor, 1, tensor_for_halves, std::floor(a)),
    REAL(Ceil, 1, tensor_for_halves, std::ceil(a)),
    REAL(Round, 1, tensor_for_halves, std::nearbyint(a)),
    REAL(Rint, 1, nothing, std::nearbyint(a)),
    REAL(Trunc, 1, tensor_for_halves, std::trunc(a)),
    REAL(Frac, 2, tensor_for_halves, a - std::trunc(a)),
    REAL(Power, 20, tensor, std::pow(a, b)),
    REAL(Fmod, 8, tensor_for_halves, std::fmod(a, b)),
    REAL(Hypot, 12, nothing, std::hypot(a, b)),
    REAL(Fma, 1, nothing, std::fma(a, b, c)),
    REAL(Axpy, 2, tensor_for_halves, std::fma(a, b, c)),
    REAL(Sigmoid, 7, tensor, logistic(a)),
    REAL(Silu, 6, nothing, logistic(a) * a),
    REAL(Swish, 6, nothing, logistic(a* b) * a),
    REAL(Gelu, 14, tensor, gelu(a)),
    REAL(FasterGelu, 7, tensor, logistic(1.702 * a) * a),
    REAL(FasterGeluV2, 14, tensor, piecewise_gelu(a)),
    REAL(GeGLU, 11, tensor_for_halves, gelu(b) * a),
    REAL(SwiGLU, 7, tensor_for_halves, logistic(b* c) * b * a),
    REAL(ReGlu, 2, tensor_for_halves, std::max(b, 0.0) * a),
    BITS(IntegerPower, 64, tensor, integer_power(a, b)),
    NUMBER(Sign, 6, block, (a.value > 0) - (a.value < 0)),
    BITS(ClampMax, 3, block, a.value > b.value ? b.bits : a.bits),
    BITS(ClampMin, 3, block, a.value < b.value ? b.bits : a.bits),
    BITS(Clamp, 2, nothing, clamped(a, b, c)),
    BITS(Where, 2, nothing, c.bits != 0 ? a.bits : b.bits),
    BITS(Xor, 4, tensor, a.bits ^ b.bits),
    BITS(BitwiseAnd, 1, nothing, a.bits & b.bits),
    BITS(BitwiseOr, 1, nothing, a.bits | b.bits),
    BITS(BitwiseXor, 1, nothing, a.bits ^ b.bits),
    BITS(BitwiseNot, 1, nothing, ~a.bits),
    NUMBER(LogicalAnd, 4, nothing, a.value != 0 && b.value != 0),
    NUMBER(LogicalOr, 4, nothing, a.value != 0 || b.value != 0),
    NUMBER(LogicalXor, 4, nothing, (a.value != 0) != (b.value != 0)),
    NUMBER(LogicalNot, 2, nothing, a.value == 0),
    NUMBER(IsNan, 2, nothing, std::isnan(a.value)),
    NUMBER(IsInf, 3, nothing, std::isinf(a.value)),
    NUMBER(IsFinite, 3, nothing, std::isfinite(a.value)),
};
#undef NUMBER
#undef BITS
#undef REAL
#undef MAYBE

static_assert([] {
  std::size_t index = 0;
  return std::ranges::all_of(kRecipes,
                             [&](const Recipe& each) { return raw(each.function) == index++; }) &&
         index == raw(Function::IsFinite) + 1U;
}());

Effort effort_of(const Routine& routine, const Recipe& recipe, const Tile& a, const Tile& b) {
  const bool widens = a.type == ElementType::float16 || a.type == ElementType::bfloat16;
  const bool casts = widens && recipe.of_floats != nullptr && recipe.scratch != Uses::nothing;
  const std::uint64_t bytes = a.bytes_of(a.size());
  Effort effort{recipe.steps + (casts ? 2 : 0), casts ? 2 * bytes : bytes};
  if (recipe.scratch == Uses::block) {
    effort.scratch = kOneBlock;
  } else if (recipe.scratch == Uses::tensor || casts) {
    effort.scratch = need_for_elements(bytes);
  }
  if (recipe.function == Function::Exp) {
    const auto terms = static_cast<std::uint32_t>(value_of(b.type, b.start));
    effort.steps += 3 * terms;
    effort.scratch = terms == 0 ? ScratchNeed{} : effort.scratch;
  }
  // These have nowhere but the destination for the denominator, and need the source after it.
  effort.in_place = routine.has_registers() ||
                    (recipe.function != Function::Silu && recipe.function != Function::Swish);
  return effort;
}

std::vector<Element> elements_of(const Tile& tile, const std::byte* ub) {
  const std::vector<std::uint64_t> bits = tile.bits(ub);
  const std::vector<long double> values = tile.values(ub);
  std::vector<Element> elements(bits.size());
  for (std::size_t index = 0; index < bits.size(); ++index) {
    elements[index] = {bits[index], values[index]};
  }
  return elements;
}

template <typename Compute>
void share_elements(std::uint32_t count, Compute compute) {
  the<Workers>().share(count, kMaxLanes, [&](std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t index = first; index < end; ++index) {
      compute(index);
    }
  });
}

}  // namespace

void map_elements(const Call& call, Function function, std::uint32_t count, const Vector& result,
                  const Vector& first, const Vector& second, const Vector& third) {
  Routine routine(call);
  if (!routine || count == 0) {
    return;
  }
  if (count == kWholeTensor) {
    const Vector& tensor = first.kind == Vector::Kind::tensor ? first : second;
    count = static_cast<std::uint32_t>(std::uint64_t{tensor.bytes} * 8 / bits_of(tensor.type));
    routine.require(count != 0, "no count, and a source that has no size");
  }
  const Recipe& recipe = kRecipes[raw(function)];
  const Tile a = routine.reads(first, line_of(count));
  const Tile b = routine.reads(second, line_of(count));
  const Tile c = routine.reads(third, line_of(count));
  const Tile out = routine.writes(result, line_of(count));
  routine.run(effort_of(routine, recipe, a, b), [=, &recipe](std::byte* ub) {
    if (recipe.of_floats != nullptr) {
      std::vector<float> x = a.floats(ub);
      const std::vector<float> y = b.floats(ub);
      const std::vector<float> z = c.floats(ub);
      share_elements(count, [&](std::uint64_t index) {
        x[index] = static_cast<float>(recipe.of_floats(x[index], y[index], z[index]));
      });
      return out.store(ub, x);
    }
    const std::vector<Element> x = elements_of(a, ub);
    const std::vector<Element> y = elements_of(b, ub);
    const std::vector<Element> z = elements_of(c, ub);
    std::vector<std::uint64_t> bits(count);
    share_elements(count, [&](std::uint64_t index) {
      bits[index] = recipe.of_elements(out.type, x[index], y[index], z[index]);
    });
    out.store(ub, bits);
  });
}

}  // namespace shmsim::ascendc::library
