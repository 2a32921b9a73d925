// Notifies. Each is one bit, and a stream may wait for it before anything that sets it is
// submitted.
#include "device/acl/mark.h"
#include "device/acl/services.h"
#include "device/acl/stream.h"

namespace shmsim::acl {
namespace {

struct Notify {
  static constexpr const char* kNoun = "notify";

  std::uint32_t id;
  const Device* device = nullptr;  // With which it ends. Null for those of a library.
  Mark mark = {};
};

struct NotifyCount {
  std::uint32_t made = 0;
};

}  // namespace

aclrtNotify create_notify(Device& device) {
  return Handles<Notify>::add(std::make_shared<Notify>(Notify{device.state<NotifyCount>().made++}));
}

void destroy_notify(aclrtNotify notify) { Handles<Notify>::all().erase(notify); }

void destroy_notifies_of(const Device& device) { Handles<Notify>::destroy_all_on(device); }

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
    Device& device = current_context(host)->device;
    result = create_notify(device);
    Handles<Notify>::get(result)->device = &device;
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

}  // extern "C"
}  // namespace shmsim::acl
