// Host code that a stream runs. It may block or call the runtime, so it runs on a host thread,
// never on the machine's.
#include <pthread.h>

#include <deque>
#include <thread>
#include <utility>

#include "device/acl/mark.h"
#include "device/acl/stream.h"

namespace shmsim::acl {

// One run of a function, which its stream has reached.
struct Callback {
  aclrtCallback function;
  void* data;
  HostCall launched_by;
  Milestone due;
  Mark finished = {};
};

// The callbacks that wait for one subscribed thread. It lives while a stream has it.
struct Mailbox {
  std::uint64_t thread;  // As pthread_self gives it.
  std::deque<std::shared_ptr<Callback>> callbacks = {};
  WaitList arrivals = {};
};

namespace {

std::shared_ptr<Mailbox> find_mailbox(std::uint64_t thread) {
  for (const auto& [handle, stream] : Handles<Stream>::all()) {
    if (stream->subscriber && stream->subscriber->thread == thread) {
      return stream->subscriber;
    }
  }
  return nullptr;
}

// On a host thread. It lets go of the callback on the machine's, as milestones keep agents alive.
void run(std::shared_ptr<Callback> callback) {
  const HostCall by = callback->launched_by;
  on_machine(by, [&](Host& host) { host.agent.follow(callback->due, Edge::event, by.site); });
  callback->function(callback->data);
  on_machine(by, [&](Host& host) { std::exchange(callback, nullptr)->finished.reach(host.agent); });
}

using Delivery = std::function<void(std::shared_ptr<Callback>)>;

void submit_callback(Host& host, Stream& stream, aclrtCallback function, void* data, bool blocks,
                     Delivery deliver) {
  require(function != nullptr, ACL_ERROR_INVALID_PARAM, "the function is null");
  const auto reach = [=, by = host.call](Agent& agent) {
    const auto callback = std::make_shared<Callback>(Callback{function, data, by, agent.mark()});
    deliver(callback);
    if (blocks) {
      callback->finished.wait(agent, by.site, "a host function to return");
    }
  };
  stream.submit(host, {host.call.name, host.call.site, reach});
}

std::shared_ptr<Callback> take_callback(Host& host, std::uint64_t thread, std::int32_t timeout_ms) {
  const std::optional<Duration> timeout = timeout_of(timeout_ms);
  const std::shared_ptr<Mailbox> found = find_mailbox(thread);
  if (!found) {
    host_polled(host);
    refuse(ACL_ERROR_RT_THREAD_SUBSCRIBE, "this thread has not been subscribed to a stream");
  }
  Mailbox& mailbox = *found;
  const auto words = [] { return std::string("waiting for a callback"); };
  const WaitReason reason{host.call.site, words, true};
  const auto arrived = [&] { return !mailbox.callbacks.empty(); };
  if (timeout) {
    require(mailbox.arrivals.wait_for(host.agent, reason, *timeout, arrived),
            ACL_ERROR_RT_REPORT_TIMEOUT, "no callback came in {} ms", timeout_ms);
  } else {
    mailbox.arrivals.wait(host.agent, reason, arrived);
  }
  std::shared_ptr<Callback> callback = std::move(mailbox.callbacks.front());
  mailbox.callbacks.pop_front();
  return callback;
}

}  // namespace

extern "C" {

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* data) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    submit_callback(
        host, *stream_for_work(host, stream), function, data, true,
        [](std::shared_ptr<Callback> callback) {
          std::thread([own = std::move(callback)]() mutable { run(std::move(own)); }).detach();
        });
  });
}

aclError aclrtSubscribeReport(uint64_t thread, aclrtStream handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Stream> stream = stream_named(host, handle);
    require(!stream->subscriber, ACL_ERROR_RT_STREAM_SUBSCRIBE,
            "the stream has a subscribed thread already");
    const std::shared_ptr<Mailbox> found = find_mailbox(thread);
    stream->subscriber = found ? found : std::make_shared<Mailbox>(Mailbox{thread});
  });
}

aclError aclrtUnSubscribeReport(uint64_t thread, aclrtStream handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Stream> stream = stream_named(host, handle);
    require(stream->subscriber && stream->subscriber->thread == thread,
            ACL_ERROR_RT_STREAM_SUBSCRIBE, "that thread is not subscribed to the stream");
    stream->subscriber.reset();
  });
}

aclError aclrtLaunchCallback(aclrtCallback function, void* data, aclrtCallbackBlockType blocking,
                             aclrtStream handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Stream> stream = stream_for_work(host, handle);
    require(stream->subscriber != nullptr, ACL_ERROR_RT_STREAM_NO_CB_REG,
            "no thread is subscribed to the stream; call aclrtSubscribeReport first");
    submit_callback(host, *stream, function, data, blocking == ACL_CALLBACK_BLOCK,
                    [mailbox = stream->subscriber](std::shared_ptr<Callback> due) {
                      mailbox->callbacks.push_back(due);
                      mailbox->arrivals.notify(due->due.time);
                    });
  });
}

aclError aclrtProcessReport(int32_t milliseconds) {
  const std::uint64_t thread = pthread_self();
  std::shared_ptr<Callback> callback;
  const aclError status = call(
      SHMSIM_HOST_CALL, [&](Host& host) { callback = take_callback(host, thread, milliseconds); });
  if (callback) {
    run(std::move(callback));
  }
  return status;
}

}  // extern "C"
}  // namespace shmsim::acl
