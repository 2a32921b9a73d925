// A framework's operator is one command of its stream. It has the accesses and the time of a
// kernel, and its arithmetic is the effect of its last operation.
#include "framework/work.h"

#include <span>

#include "device/acl/stream.h"
#include "device/core/perform.h"
#include "device/memory/global_memory.h"
#include "shmsim/framework.h"

namespace shmsim::framework {
namespace {

const char* command_name(const Work& work) { return work.is_sequel ? kSequelName : work.name; }

Extent extent_of(const Region& region) {
  return {raw(gm_address(region.start)),
          region.row_bytes,
          region.rows,
          region.planes,
          region.row_stride,
          region.plane_stride};
}

Duration time_without_memory(Device& device, const Work& work, Time start) {
  DeviceTiming& timing = device.timing();
  Duration time = work.is_sequel ? Duration{} : timing.overhead(Overhead::kernel_start);
  if (work.multiply_adds != 0) {
    const WorkKind kind = work.element_bytes == 1   ? WorkKind::cube_8bit
                          : work.element_bytes == 2 ? WorkKind::cube_16bit
                                                    : WorkKind::cube_32bit;
    const Operation share(work.name, Pipe::cube,
                          {kind, ceil_div(work.multiply_adds, device.chip().cube_cores)});
    time += timing.charge(AgentKind::stream, share, start).done - start;
  }
  return time;
}

// The effect is that of the last operation, of which there is at least one.
void touch_all(Agent& stream, const HostCall& call, std::span<const Region> regions,
               AccessMode mode, EffectRef effect) {
  do {
    Operation operation(call.name, Pipe::mte2);
    operation.site = call.site;
    operation.by_all_cores = true;
    const std::size_t count = std::min(regions.size(), Operation::kMaxAccesses);
    for (const Region& region : regions.first(count)) {
      operation.touch(Space::gm, mode, extent_of(region), region.is_bound);
    }
    regions = regions.subspan(count);
    perform(stream, *stream.device(), operation, [&](Port& port) {
      if (regions.empty()) {
        effect(port);
      }
    });
  } while (!regions.empty());
}

void carry_out(Agent& stream, const HostCall& call, const Work& work) {
  stream.spend(time_without_memory(*stream.device(), work, stream.free_at()));
  if (!work.reads.empty()) {
    touch_all(stream, call, work.reads, AccessMode::read, [](Port&) {});
  }
  std::optional<std::string> failure;
  touch_all(stream, call, work.writes, AccessMode::write, [&](Port& port) {
    try {
      work.compute();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    // The bytes have changed in place. This stamps them, and wakes whoever waits for them.
    for (const Region& region : work.writes) {
      extent_of(region).for_each_row([&](std::uint64_t row) {
        port.update({GmAddress{row}, region.row_bytes}, [](std::byte*, auto, auto) {});
      });
    }
  });
  if (failure) {
    const SourceLocation where = call.site.locate();
    acl::refuse(ACL_ERROR_RT_AICORE_EXCEPTION, "{}, called at {}:{}, has failed: {}", call.name,
                where.file, where.line, *failure);
  }
}

void compute_on(Host& host, acl::Stream& stream, const Work& work) {
  acl::require(stream.capture() == nullptr, ACL_ERROR_RT_STREAM_CAPTURED,
               "the size of its result depends on its data, so it cannot be captured");
  struct Outcome {
    bool is_over = false;
    std::optional<acl::Failure> drop;
    WaitList waiters;
  };
  const auto outcome = std::make_shared<Outcome>();
  // However the command ends, the queue destroys it.
  std::shared_ptr<void> until_over(nullptr, [outcome](void*) {
    outcome->is_over = true;
    outcome->waiters.notify({});
  });
  stream.submit(host,
                {command_name(work), host.call.site,
                 [&work, call = host.call, until_over = std::move(until_over)](Agent& agent) {
                   carry_out(agent, call, work);
                 }},
                [outcome](const acl::Failure& why) { outcome->drop = why; });
  const auto words = [&] {
    return fmt::format("waiting for stream {} to get to {}", stream.id(), work.name);
  };
  outcome->waiters.wait(host.agent, {host.call.site, words, true},
                        [&] { return outcome->is_over; });
  if (outcome->drop) {
    throw *outcome->drop;
  }
}

}  // namespace

aclError submit(aclrtStream stream, Work work) {
  return acl::call({work.name, SHMSIM_HOST_CALL.site}, [&](Host& host) {
    // Shared, as a stream copies its commands.
    const auto queued = std::make_shared<const Work>(std::move(work));
    acl::Handles<acl::Stream>::get(stream)->submit(
        host, {command_name(*queued), host.call.site,
               [queued, call = host.call](Agent& agent) { carry_out(agent, call, *queued); }});
  });
}

aclError compute(aclrtStream stream, const Work& work) {
  return acl::call({work.name, SHMSIM_HOST_CALL.site}, [&](Host& host) {
    compute_on(host, *acl::Handles<acl::Stream>::get(stream), work);
  });
}

aclError compute_if_idle(aclrtStream handle, const Work& work, bool* was_idle) {
  return acl::call({work.name, SHMSIM_HOST_CALL.site}, [&](Host& host) {
    const std::shared_ptr<acl::Stream> stream = acl::Handles<acl::Stream>::get(handle);
    *was_idle = stream->idle() && stream->capture() == nullptr;
    if (*was_idle) {
      compute_on(host, *stream, work);
    }
  });
}

std::byte* bytes_at(const void* device_address) {
  return the<GlobalMemory>().place_of(unaliased(gm_address(device_address))).data;
}

}  // namespace shmsim::framework
