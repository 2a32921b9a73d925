// The objects that the program knows by handle. A handle is a number that is never used again, so
// a stale or mistaken one is always recognised.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "device/acl/call.h"
#include "device/order/attachments.h"

namespace shmsim::acl {

inline void* fresh_handle() {
  struct Counter {
    std::uintptr_t last = 0xAC1'0000'0000'0000;  // Not an address on any machine.
  };
  return reinterpret_cast<void*>(machine_state<Counter>().last += 16);
}

// `Object::kNoun` names the kind in messages. Whoever waits while it uses an object keeps a copy of
// the pointer, since another thread may destroy the handle meanwhile.
template <typename Object>
class Handles {
 public:
  using Table = std::map<void*, std::shared_ptr<Object>>;  // In order of creation.

  static void* add(std::shared_ptr<Object> object) {
    return all().emplace(fresh_handle(), std::move(object)).first->first;
  }

  static std::shared_ptr<Object> find(void* handle) {
    const auto found = all().find(handle);
    return found == all().end() ? nullptr : found->second;
  }

  static std::shared_ptr<Object> get(void* handle) {
    require(handle != nullptr, ACL_ERROR_INVALID_PARAM, "the {} is null", Object::kNoun);
    std::shared_ptr<Object> object = find(handle);
    require(object != nullptr, ACL_ERROR_RT_INVALID_HANDLE,
            "the {} has been destroyed, or was never created", Object::kNoun);
    return object;
  }

  static void destroy(void* handle) {
    get(handle);
    all().erase(handle);
  }

  // For objects with a member `device`.
  static void destroy_all_on(const Device& device) {
    std::erase_if(all(), [&](const auto& entry) { return entry.second->device == &device; });
  }

  static Table& all() { return machine_state<Table>(); }
};

}  // namespace shmsim::acl
