// How the host's calls reach the current instance, and how they get a core to work for them.
#pragma once

#include <cstring>
#include <type_traits>

#include "acl/acl.h"
#include "device/findings/finding.h"
#include "device/host/host.h"
#include "runtime/aclshmem/instance/instance.h"

namespace shmsim::shmem {

// Reports the call if the current instance is not initialised. It does not start the machine.
bool require_instance(const HostCall& call, Gravity gravity);

// For calls that can say that they have failed: returns `body(host, instance)`, or `otherwise`.
template <typename Result, typename Body>
Result ask_instance(const HostCall& call, Result otherwise, Body body) {
  if (!require_instance(call, Gravity::fault)) {
    return otherwise;
  }
  return on_machine(call,
                    [&](Host& host) -> Result { return body(host, *Instances::all().current()); });
}

// For those that cannot.
void tell_instance(const HostCall& call, FunctionRef<void(Host&, Instance&)> body);

// Reports a stream that ACL has refused, or one on which a kernel has faulted.
void check_stream_status(const Host& host, aclError status);

// Reports a thread with no context, in a call that uses the device but no stream.
void check_context(Host& host);

// Ends the run unless the pointer is null or a core can reach it.
void require_device_pointer(const Host& host, const void* pointer, const char* role);

// Queues a kernel of one vector core, which makes SHMEM calls in the instance and is named after
// the host's call. A null stream is the library's.
void launch_for_host(Host& host, Instance& instance, aclrtStream stream, void (*run)(const void*),
                     const void* argument, std::size_t bytes);

template <typename Work>
void run_on_core(Host& host, Instance& instance, aclrtStream stream, const Work& work) {
  static_assert(std::is_trivially_copyable_v<Work>);
  launch_for_host(
      host, instance, stream, [](const void* copy) { (*static_cast<const Work*>(copy))(); }, &work,
      sizeof work);
}

void synchronize_library_stream(Host& host, Instance& instance);

}  // namespace shmsim::shmem
