// The waits that a stream may enter before the other side has been submitted: notifies, which are
// one bit each, and words in GM.
#include <cstring>

#include "device/acl/mark.h"
#include "device/acl/services.h"
#include "device/acl/stream.h"
#include "device/machine/port.h"

namespace shmsim::acl {
namespace {

struct Notify {
  static constexpr const char* kNoun = "notify";

  std::uint32_t id;
  Mark mark = {};
};

struct NotifyCount {
  std::uint32_t made = 0;
};

GmRange device_word(const void* address) {
  const GmRange word{unaliased(gm_address(address)), sizeof(std::uint64_t)};
  require(window_at(word.start) != nullptr, ACL_ERROR_RT_PARAM_INVALID,
          "{} is not in device memory", address);
  require(raw(word.start) % word.bytes == 0, ACL_ERROR_RT_ADDR_UNALIGNED,
          "{} is not a multiple of 8", address);
  return word;
}

bool holds(std::uint32_t comparison, std::uint64_t word, std::uint64_t value) {
  switch (comparison) {
    case ACL_STREAM_WAIT_VALUE_GEQ:
      return static_cast<std::int64_t>(word - value) >= 0;
    case ACL_STREAM_WAIT_VALUE_EQ:
      return word == value;
    case ACL_STREAM_WAIT_VALUE_AND:
      return (word & value) != 0;
    default:
      return ~(word | value) != 0;
  }
}

}  // namespace

aclrtNotify create_notify(Device& device) {
  return Handles<Notify>::add(std::make_shared<Notify>(Notify{device.state<NotifyCount>().made++}));
}

void destroy_notify(aclrtNotify notify) { Handles<Notify>::all().erase(notify); }

void record_notify(Agent& queue, aclrtNotify handle) {
  if (const std::shared_ptr<Notify> notify = Handles<Notify>::find(handle)) {
    notify->mark.reach(queue);
  }
}

extern "C" {

aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flags) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    aclrtNotify& result = output(notify);
    require(flags <= ACL_NOTIFY_DEVICE_USE_ONLY, ACL_ERROR_INVALID_PARAM,
            "there are no notify flags {:#x}", flags);
    result = create_notify(current_context(host)->device);
  });
}

aclError aclrtDestroyNotify(aclrtNotify notify) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { Handles<Notify>::destroy(notify); });
}

aclError aclrtGetNotifyId(aclrtNotify notify, uint32_t* id) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { output(id) = Handles<Notify>::get(notify)->id; });
}

aclError aclrtRecordNotify(aclrtNotify handle, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const auto record = [notify = Handles<Notify>::get(handle)](Agent& agent) {
      notify->mark.reach(agent);
    };
    stream_for_work(host, stream)->submit(host, {host.call.name, host.call.site, record});
  });
}

aclError aclrtWaitAndResetNotify(aclrtNotify handle, aclrtStream stream, uint32_t seconds) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    // Anything longer would overflow simulated time, and is as good as for ever.
    constexpr uint32_t kLongestTimeout = 30 * 24 * 3600;
    std::optional<Duration> timeout;
    if (seconds != 0 && seconds <= kLongestTimeout) {
      timeout = std::chrono::seconds(seconds);
    }
    const Site site = host.call.site;
    const auto wait = [=, notify = Handles<Notify>::get(handle)](Agent& agent) {
      require(notify->mark.wait(agent, site, "a notify to be recorded", timeout),
              ACL_ERROR_RT_WAIT_TIMEOUT, "notify {} was not recorded in {} s", notify->id, seconds);
      notify->mark.clear();
    };
    stream_for_work(host, stream)->submit(host, {host.call.name, site, wait});
  });
}

aclError aclrtValueWrite(void* address, uint64_t value, uint32_t flags, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(flags == 0, ACL_ERROR_INVALID_PARAM, "the flags must be 0");
    const auto write = [word = device_word(address), value, by = host.call](Agent& agent) {
      Operation operation(by.name, Pipe::mte3);
      operation.writes(word).site = by.site;
      operation.signals = true;
      perform(agent, *agent.device(), operation,
              [&](Port& port) { port.write(word.start, &value, word.bytes); });
    };
    stream_for_work(host, stream)->submit(host, {host.call.name, host.call.site, write});
  });
}

aclError aclrtValueWait(void* address, uint64_t value, uint32_t comparison, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(comparison <= ACL_STREAM_WAIT_VALUE_NOR, ACL_ERROR_INVALID_PARAM,
            "there is no comparison {}", comparison);
    const Site site = host.call.site;
    const auto wait = [=, word = device_word(address)](Agent& agent) {
      const auto words = [&] { return fmt::format("waiting for a word to match {}", value); };
      wait_for_memory(agent, *agent.device(), word, {site, words},
                      [&](std::span<const std::byte> bytes) {
                        std::uint64_t found = 0;
                        std::memcpy(&found, bytes.data(), sizeof found);
                        return holds(comparison, found, value);
                      });
    };
    stream_for_work(host, stream)->submit(host, {host.call.name, site, wait});
  });
}

}  // extern "C"
}  // namespace shmsim::acl
