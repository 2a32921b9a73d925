// The special functions that the C library lacks.
#include <cmath>
#include <numbers>

#include "shmsim/simt/calls.h"

namespace shmsim::simt {
namespace {

// sin(pi x), exact at whole and half numbers.
double sin_pi(double x) {
  const double nearest = std::nearbyint(x);
  const double sine = std::sin((x - nearest) * std::numbers::pi);
  if (sine == 0) {
    return std::copysign(0.0, x);
  }
  return std::fmod(nearest, 2) == 0 ? sine : -sine;
}

double cos_pi(double x) { return sin_pi(0.5 - std::fmod(std::fabs(x), 2)) + 0.0; }

// Where a decreasing function takes a value, by bisection.
double solve_decreasing(double (*function)(double), double value, double low, double high) {
  constexpr int kSteps = 200;  // Enough to reach the smallest float.
  for (int step = 0; step < kSteps && static_cast<float>(low) != static_cast<float>(high); ++step) {
    const double middle = (low + high) / 2;
    (function(middle) > value ? low : high) = middle;
  }
  return low;
}

// Every float's inverse lies within this of 0.
constexpr double kInverseBound = 11;

double inverse_erfc(double y) {
  if (!(y > 0 && y < 2)) {
    return y == 0 ? HUGE_VAL : y == 2 ? -HUGE_VAL : NAN;
  }
  const auto erfc = [](double x) { return std::erfc(x); };
  return y == 1 ? 0 : solve_decreasing(erfc, y, -kInverseBound, kInverseBound);
}

double inverse_erf(double y) {
  if (!(std::fabs(y) < 0.5)) {
    return std::copysign(inverse_erfc(1 - std::fabs(y)), y);
  }
  const auto minus_erf = [](double x) { return -std::erf(x); };
  return y == 0 ? y : solve_decreasing(minus_erf, -y, -1, 1);
}

double scaled_erfc(double x) {
  constexpr double kAsymptotic = 100;  // From here on two terms of the series are exact as a float.
  if (x > kAsymptotic) {
    return std::numbers::inv_sqrtpi / x * (1 - 0.5 / (x * x));
  }
  const long double wide = x;
  return static_cast<double>(std::exp(wide * wide) * std::erfc(wide));
}

double bessel_i(int order, double x) {
  constexpr double kOverflows = 100;
  return std::fabs(x) > kOverflows ? HUGE_VAL : std::cyl_bessel_i(order, std::fabs(x));
}

}  // namespace

double evaluate(Special function, double x) {
  switch (function) {
    case Special::sin_pi:
      return sin_pi(x);
    case Special::cos_pi:
      return cos_pi(x);
    case Special::inverse_erf:
      return inverse_erf(x);
    case Special::inverse_erfc:
      return inverse_erfc(x);
    case Special::scaled_erfc:
      return scaled_erfc(x);
    case Special::bessel_i0:
      return bessel_i(0, x);
    case Special::bessel_i1:
      return std::copysign(bessel_i(1, x), x);
  }
  return NAN;
}

}  // namespace shmsim::simt
