#pragma once

#include <cstdint>

struct Step {
  int64_t factor;
  int32_t term;
};
