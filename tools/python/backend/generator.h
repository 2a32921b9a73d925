// A device's random numbers. Each operator draws one seed when it is called, so its numbers do not
// depend on when its stream gets to it. They are not those of a card.
#pragma once

#include <ATen/core/Generator.h>

#include <optional>

#include "torch_npu/csrc/core/npu/NPUException.h"

namespace shmsim::pytorch {

C10_NPU_API const at::Generator& default_generator(c10::DeviceIndex device);
at::Generator new_generator(c10::DeviceIndex device);
C10_NPU_API void seed_all_devices(std::uint64_t seed);

std::uint64_t draw_seed(const std::optional<at::Generator>& given, c10::DeviceIndex device);

}  // namespace shmsim::pytorch
