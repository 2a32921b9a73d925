#pragma once

#include <c10/core/Event.h>

#include "torch_npu/csrc/core/npu/NPUGuard.h"

namespace c10_npu {

class NPUEvent {
 public:
  NPUEvent() : NPUEvent(ACL_EVENT_SYNC) {}
  NPUEvent(unsigned int flags)
      : event_(c10::kPrivateUse1, (flags & ACL_EVENT_TIME_LINE) != 0
                                      ? c10::EventFlag::BACKEND_DEFAULT
                                      : c10::EventFlag::PYTORCH_DEFAULT) {}

  aclrtEvent event() const { return event_.eventId(); }
  operator aclrtEvent() const { return event(); }
  bool isCreated() const { return event() != nullptr; }
  c10::DeviceIndex device_index() const { return event_.device_index(); }

  void record(const NPUStream& stream = getCurrentNPUStream()) { event_.record(stream); }
  void recordOnce(const NPUStream& stream) { event_.recordOnce(stream); }
  void block(const NPUStream& stream) { event_.block(stream); }
  bool query() const { return event_.query(); }
  void synchronize() const { event_.synchronize(); }
  float elapsed_time(const NPUEvent& end) const {
    return static_cast<float>(event_.elapsedTime(end.event_));
  }

 private:
  c10::Event event_;
};

}  // namespace c10_npu
