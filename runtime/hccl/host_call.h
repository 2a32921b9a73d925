// How HCCL's calls on the host reach their communicator, and fail.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "device/findings/finding.h"
#include "runtime/hccl/communicator.h"

namespace shmsim::hccl {

// A Refusal becomes the result. It is a finding too, as the program may be testing just that.
template <typename Body>
HcclResult result_of(const HostCall& call, Body body) {
  try {
    body();
    return HCCL_SUCCESS;
  } catch (const Refusal& refusal) {
    report(FindingKind::api_misuse, Gravity::fault, call.site,
           fmt::format("{} fails: {}", call.name, refusal.why));
    return refusal.code;
  }
}

template <typename T>
T& not_null(T* pointer) {
  if (pointer == nullptr) {
    throw Refusal{HCCL_E_PTR, "a pointer is null"};
  }
  return *pointer;
}

// Runs `body(host, communicator)` on the machine.
template <typename Body>
HcclResult with_communicator(const HostCall& call, HcclComm handle, Body body) {
  return result_of(call, [&] {
    on_machine(call, [&](Host& host) {
      const auto& all = Communicator::all();
      const auto found =
          std::ranges::find_if(all, [&](const auto& one) { return one.get() == handle; });
      if (found == all.end()) {
        throw Refusal{handle == nullptr ? HCCL_E_PTR : HCCL_E_PARA,
                      "its communicator is not a live one"};
      }
      body(host, std::shared_ptr(*found));
    });
  });
}

}  // namespace shmsim::hccl
