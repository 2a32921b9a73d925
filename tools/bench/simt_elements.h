// What the element-wise workloads do to one element. Kernels and native loops share it.
#pragma once

#include <cmath>
#include <cstdint>

#ifdef SHMSIM_KERNEL_LANGUAGE
#define SIMT_ELEMENT __attribute__((host, device)) static
#else
#define SIMT_ELEMENT static
#endif

namespace shmsim::bench {

struct AddFloats {
  using Element = float;
  SIMT_ELEMENT void apply(const float* x, const float* y, float* z, std::uint32_t i) {
    z[i] = x[i] + y[i];
  }
};

struct AddBytes {
  using Element = std::uint8_t;
  SIMT_ELEMENT void apply(const Element* x, const Element* y, Element* z, std::uint32_t i) {
    z[i] = static_cast<Element>(x[i] + y[i]);
  }
};

struct CopyPixels {
  struct alignas(4) Element {
    std::uint8_t channels[4];
  };
  SIMT_ELEMENT void apply(const Element* x, const Element*, Element* z, std::uint32_t i) {
    z[i] = x[i];
  }
};

// The lanes of these three part: over arithmetic, over a second load, and over their stores.
struct LeakyRelu {
  using Element = float;
  SIMT_ELEMENT void apply(const float* x, const float*, float* z, std::uint32_t i) {
    const float value = x[i];
    z[i] = value > 0 ? value : value / 8;
  }
};

struct Relu {
  using Element = float;
  SIMT_ELEMENT void apply(const float* x, const float*, float* z, std::uint32_t i) {
    z[i] = x[i] > 0 ? x[i] : 0;
  }
};

struct FloorModulo {
  using Element = std::int32_t;
  SIMT_ELEMENT void apply(const Element* x, const Element* y, Element* z, std::uint32_t i) {
    const Element rest = x[i] % y[i];
    if (rest != 0 && (rest < 0) != (y[i] < 0)) {
      z[i] = rest + y[i];
    } else {
      z[i] = rest;
    }
  }
};

struct Sigmoid {
  using Element = float;
  SIMT_ELEMENT void apply(const float* x, const float*, float* z, std::uint32_t i) {
    z[i] = 1 / (1 + expf(-x[i]));
  }
};

// Compiled by the host's own compiler, at -O2 and not vectorised.
template <typename Work, typename Element = typename Work::Element>
void native_loop(const Element* x, const Element* y, Element* z, std::uint32_t count);

}  // namespace shmsim::bench
