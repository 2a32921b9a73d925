// What the libraries above ACL build on: its devices, streams, notifies and memory. Everything here
// is for the machine's thread, and all but recording a notify is for use inside a host call.
#pragma once

#include <cstdint>
#include <optional>

#include "acl/acl.h"
#include "device/base/units.h"
#include "device/core/command_queue.h"
#include "device/core/launch.h"
#include "device/host/host.h"
#include "device/memory/allocation.h"

namespace shmsim::acl {

// Of the thread's current context; null before aclrtSetDevice and after aclrtResetDevice.
Device* current_device(Host& host);

// A stream of the library's own. It lives until it is destroyed, whatever happens to contexts, and
// the program may use its handle like any other.
aclrtStream create_stream(Host& host, Device& device);
void destroy_stream(Host& host, aclrtStream stream);  // Waits for its work first.

// A null stream is the current context's default. Each returns an error code for a bad handle.
// While the stream is being captured, the work goes into the graph, and may then run many times.
aclError submit(Host& host, aclrtStream stream, Command command);
aclError launch(Host& host, aclrtStream stream, Launch launch);
// A launch of the program's own: one that a card would refuse is a finding, and throws a Failure.
void launch_for_user(Host& host, Launch launch);
// The same kernel, of which no block starts until there are cores for all.
const abi::Kernel* starting_together(const abi::Kernel* kernel);
// Also returns the code of a kernel that has faulted.
aclError synchronize(Host& host, aclrtStream stream);

aclrtNotify create_notify(Device& device);
void destroy_notify(aclrtNotify notify);
// From a command on any queue. The stream that takes the notify comes after the queue's work so
// far.
void record_notify(Agent& queue, aclrtNotify notify);

// A block of the device's private GM, announced as the library's own. Empty if GM is full.
std::optional<GmAddress> allocate(Host& host, Device& device, std::uint64_t bytes);
void release(Host& host, GmAddress start);

}  // namespace shmsim::acl
