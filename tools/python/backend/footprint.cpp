#include "backend/footprint.h"

#include <algorithm>
#include <deque>

namespace shmsim::pytorch {

framework::Region footprint_of(const at::Tensor& tensor) {
  constexpr std::int64_t kMostRows = 1 << 16;  // The checker keeps a record of each.
  struct Step {
    std::int64_t bytes;
    std::int64_t count;
  };
  std::vector<Step> steps;
  for (std::int64_t axis = 0; axis < tensor.dim(); ++axis) {
    if (tensor.size(axis) > 1 && tensor.stride(axis) != 0) {
      steps.push_back({tensor.stride(axis) * tensor.element_size(), tensor.size(axis)});
    }
  }
  std::ranges::sort(steps, {}, &Step::bytes);

  std::int64_t row_bytes = tensor.element_size();
  const auto widen_row = [&](Step step) { row_bytes += (step.count - 1) * step.bytes; };
  std::deque<Step> outer;
  std::int64_t rows = 1;
  for (const Step step : steps) {
    if (outer.empty() && step.bytes <= row_bytes) {
      widen_row(step);
      continue;
    }
    rows *= step.count;
    if (!outer.empty() && step.bytes == outer.back().bytes * outer.back().count) {
      outer.back().count *= step.count;
    } else {
      outer.push_back(step);
    }
  }
  bool is_bound = false;
  for (; outer.size() > 2 || rows > kMostRows; outer.pop_front()) {
    widen_row(outer.front());
    rows /= outer.front().count;
    is_bound = true;
  }
  outer.resize(2, {0, 1});
  return {tensor.const_data_ptr(),
          static_cast<std::uint64_t>(row_bytes),
          static_cast<std::uint32_t>(outer[0].count),
          static_cast<std::uint32_t>(outer[1].count),
          outer[0].bytes,
          outer[1].bytes,
          is_bound};
}

}  // namespace shmsim::pytorch
