// Makes PyTorch's PrivateUse1 device the `npu`: its guards, streams, events and hooks.
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include "backend/blocks.h"
#include "backend/devices.h"
#include "backend/generator.h"
#include "backend/interpreter.h"
#include "backend/tensors.h"

namespace shmsim::pytorch {
namespace {

using c10_npu::NPUGuard;
using c10_npu::NPUStream;

struct Guard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return c10::kPrivateUse1; }
  c10::DeviceIndex deviceCount() const noexcept override { return c10_npu::device_count(); }
  c10::Device getDevice() const override { return npu(chosen_device()); }
  void setDevice(c10::Device device) const override { choose_device(device.index()); }
  void uncheckedSetDevice(c10::Device device) const noexcept override { setDevice(device); }
  c10::Device exchangeDevice(c10::Device device) const override {
    const c10::Device before = getDevice();
    setDevice(device);
    return before;
  }
  void synchronizeDevice(c10::DeviceIndex device) const override {
    const NPUGuard guard(device);
    c10_npu::npuSynchronizeDevice();
  }

  c10::Stream getStream(c10::Device device) const override {
    return c10_npu::getCurrentNPUStream(device.index());
  }
  c10::Stream getDefaultStream(c10::Device device) const override {
    return c10_npu::getDefaultNPUStream(device.index());
  }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool) const override {
    return c10_npu::getNPUStreamFromPool(device.index());
  }
  c10::Stream getNewStream(c10::Device device, int) const override {
    return c10_npu::getNPUStreamFromPool(device.index());
  }
  c10::Stream exchangeStream(c10::Stream stream) const override {
    const c10::Stream before = getStream(stream.device());
    c10_npu::setCurrentNPUStream(NPUStream(stream));
    return before;
  }
  void* getStreamNativeHandle(c10::Stream stream) const override {
    return NPUStream(stream).stream();
  }
  bool queryStream(const c10::Stream& stream) const override { return NPUStream(stream).query(); }
  void synchronizeStream(const c10::Stream& stream) const override {
    NPUStream(stream).synchronize();
  }
  void recordDataPtrOnStream(const c10::DataPtr& data, const c10::Stream& stream) const override {
    record_use(data, NPUStream(stream));
  }

  void record(void** event, const c10::Stream& stream, c10::DeviceIndex,
              c10::EventFlag flag) const override {
    const NPUGuard guard(stream.device());
    aclrtStream handle = NPUStream(stream);
    if (*event == nullptr) {
      const bool is_timed = flag == c10::EventFlag::BACKEND_DEFAULT;
      NPU_CHECK_ERROR(
          aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC | (is_timed ? ACL_EVENT_TIME_LINE : 0)));
    }
    NPU_CHECK_ERROR(aclrtRecordEvent(*event, handle));
  }
  void destroyEvent(void* event, c10::DeviceIndex) const noexcept override {
    if (event != nullptr && devices_are_usable()) {
      aclrtDestroyEvent(event);
    }
  }
  void block(void* event, const c10::Stream& stream) const override {
    if (event != nullptr) {
      const NPUGuard guard(stream.device());
      NPU_CHECK_ERROR(aclrtStreamWaitEvent(NPUStream(stream), event));
    }
  }
  bool queryEvent(void* event) const override {
    aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    NPU_CHECK_ERROR(event != nullptr ? aclrtQueryEventStatus(event, &status) : ACL_SUCCESS);
    return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
  }
  void synchronizeEvent(void* event) const override {
    blocking(
        [&] { NPU_CHECK_ERROR(event != nullptr ? aclrtSynchronizeEvent(event) : ACL_SUCCESS); });
  }
  // The vendor's waits for both.
  double elapsedTime(void* start, void* end, c10::DeviceIndex) const override {
    synchronizeEvent(start);
    synchronizeEvent(end);
    float milliseconds = 0;
    NPU_CHECK_ERROR(aclrtEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
  }
};

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex device) const override { return is_open(device); }
  c10::DeviceIndex deviceCount() const override { return c10_npu::device_count(); }
  c10::DeviceIndex getCurrentDevice() const override { return chosen_device(); }
  void setCurrentDevice(c10::DeviceIndex device) const override { c10_npu::set_device(device); }
  c10::DeviceIndex exchangeDevice(c10::DeviceIndex device) const override {
    return Guard().exchangeDevice(npu(device)).index();
  }
  c10::DeviceIndex maybeExchangeDevice(c10::DeviceIndex device) const override {
    return exchangeDevice(device);
  }

  const at::Generator& getDefaultGenerator(c10::DeviceIndex device) const override {
    return default_generator(device);
  }
  at::Generator getNewGenerator(c10::DeviceIndex device) const override {
    return new_generator(device);
  }

  at::Device getDeviceFromPtr(void* data) const override {
    aclrtPtrAttributes attributes{};
    NPU_CHECK_ERROR(aclrtPointerGetAttributes(data, &attributes));
    TORCH_CHECK(attributes.location.type == ACL_MEM_LOCATION_TYPE_DEVICE, data,
                " is not in a device's memory");
    return npu(static_cast<c10::DeviceIndex>(attributes.location.id));
  }
  bool isPinnedPtr(const void* data) const override { return is_pinned(data); }
  at::Allocator* getPinnedMemoryAllocator() const override {
    return at::getHostAllocator(c10::kPrivateUse1);
  }
  void resizePrivateUse1Bytes(const c10::Storage& storage, std::size_t bytes) const override {
    resize_storage(storage, bytes);
  }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);

[[maybe_unused]] const bool kIsRegistered = [] {
  c10::register_privateuse1_backend("npu");
  at::RegisterPrivateUse1HooksInterface(new Hooks);
  return true;
}();

}  // namespace
}  // namespace shmsim::pytorch
