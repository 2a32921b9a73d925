// The library's own bookkeeping in GM, which takes no simulated time and orders nothing.
#pragma once

#include "device/memory/window.h"

namespace shmsim {

template <typename T>
T& backing(const Window& window, GmAddress address) {
  return *reinterpret_cast<T*>(window.backing + (address - window.range.start));
}

}  // namespace shmsim
