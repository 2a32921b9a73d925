// Each thread's current device and streams. Nothing starts the simulator until a device is used, so
// a program may fork after it has imported torch_npu.
#pragma once

#include "torch_npu/csrc/core/npu/NPUGuard.h"

namespace shmsim::pytorch {

inline c10::Device npu(c10::DeviceIndex index) { return {c10::kPrivateUse1, index}; }

// These two open no device.
C10_NPU_API c10::DeviceIndex chosen_device();
void choose_device(c10::DeviceIndex device);

C10_NPU_API bool is_open(c10::DeviceIndex device);
C10_NPU_API bool is_in_bad_fork();

// As the process ends. Destructors then leave the devices alone.
C10_NPU_API void stop_using_devices();
bool devices_are_usable();

}  // namespace shmsim::pytorch
