#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>

#include <functional>

#include "torch_npu/csrc/core/npu/NPUException.h"

namespace c10_npu {

class C10_NPU_API NPUStream {
 public:
  enum Unchecked { UNCHECKED };

  explicit NPUStream(c10::Stream stream) : stream_(stream) {
    TORCH_CHECK(stream.device().is_privateuseone(), stream, " is no stream of an NPU");
  }
  NPUStream(Unchecked, c10::Stream stream) : stream_(stream) {}
  static NPUStream unpack3(c10::StreamId id, c10::DeviceIndex device, c10::DeviceType type) {
    return NPUStream(c10::Stream::unpack3(id, device, type));
  }

  bool operator==(const NPUStream& other) const noexcept { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const noexcept { return stream_ != other.stream_; }
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }

  c10::DeviceType device_type() const { return stream_.device_type(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  c10::Device device() const { return stream_.device(); }
  c10::StreamId id() const { return stream_.id(); }
  c10::Stream unwrap() const { return stream_; }
  c10::StreamData3 pack3() const { return stream_.pack3(); }

  // There is no queue of tasks on the host, so the argument has nothing to empty.
  aclrtStream stream(bool empty_the_task_queue = true) const;
  bool query() const;
  void synchronize() const;

 private:
  c10::Stream stream_;
};

// A device of -1 is the current one.
C10_NPU_API NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1);
C10_NPU_API NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1);
C10_NPU_API NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1);
inline NPUStream getStreamFromPool(bool /*high_priority*/, c10::DeviceIndex device = -1) {
  return getNPUStreamFromPool(device);
}
C10_NPU_API NPUStream getStreamFromExternal(aclrtStream stream, c10::DeviceIndex device);
C10_NPU_API void setCurrentNPUStream(NPUStream stream);
C10_NPU_API bool npuSynchronizeDevice(bool check_error = true);

}  // namespace c10_npu

template <>
struct std::hash<c10_npu::NPUStream> {
  std::size_t operator()(c10_npu::NPUStream stream) const noexcept {
    return std::hash<c10::Stream>{}(stream.unwrap());
  }
};
