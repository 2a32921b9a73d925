// Events. Each record makes a new mark, so a wait concerns the record that came before it in the
// program, whatever is recorded later.
#include "device/acl/graph.h"
#include "device/acl/mark.h"
#include "device/acl/stream.h"

namespace shmsim::acl {
namespace {

constexpr std::uint32_t kDefaultFlags = ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE;
constexpr std::uint32_t kKnownFlags =
    kDefaultFlags | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_DEVICE_USE_ONLY;

struct Event {
  static constexpr const char* kNoun = "event";

  // The graph whose capture holds the latest record, while that capture lasts.
  std::shared_ptr<Graph> capture() const {
    std::shared_ptr<Graph> owner = graph.lock();
    return owner && owner->capturing() ? owner : nullptr;
  }

  std::uint32_t flags;
  std::shared_ptr<Mark> mark = nullptr;  // Null until it is recorded.
  std::weak_ptr<Graph> graph = {};
  Graph::Link link = {};
};

void create(Host& host, aclrtEvent* event, std::uint32_t flags) {
  aclrtEvent& result = output(event);
  current_context(host);
  require((flags & ~kKnownFlags) == 0, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "the event flags {:#x} are not simulated", flags & ~kKnownFlags);
  result = Handles<Event>::add(std::make_shared<Event>(Event{flags}));
}

std::shared_ptr<Event> ordering_event(aclrtEvent handle) {
  std::shared_ptr<Event> event = Handles<Event>::get(handle);
  require((event->flags & (ACL_EVENT_SYNC | ACL_EVENT_DEVICE_USE_ONLY)) != 0,
          ACL_ERROR_RT_PARAM_INVALID, "the event was created without ACL_EVENT_SYNC");
  return event;
}

std::shared_ptr<Mark> mark_for_host(aclrtEvent handle) {
  const std::shared_ptr<Event> event = Handles<Event>::get(handle);
  require(!event->capture(), ACL_ERROR_RT_EVENT_CAPTURED, "the event is part of a capture");
  return event->mark;
}

// Returns whether the event's work is done; the host then comes after it.
bool poll(Host& host, aclrtEvent handle) {
  const std::shared_ptr<Mark> mark = mark_for_host(handle);
  if (mark && !mark->reached()) {
    host_polled(host);
    return false;
  }
  return !mark || mark->wait(host.agent, host.call.site, "an event");
}

void synchronize_event(Host& host, aclrtEvent handle, std::int32_t milliseconds) {
  const std::optional<Duration> timeout = timeout_of(milliseconds);
  const std::shared_ptr<Mark> mark = mark_for_host(handle);
  require(!mark || mark->wait(host.agent, host.call.site, "an event", timeout),
          ACL_ERROR_RT_EVENT_SYNC_TIMEOUT, "the event was not reached in {} ms", milliseconds);
}

Time timestamp(aclrtEvent handle) {
  const std::shared_ptr<Mark> mark = mark_for_host(handle);
  require((Handles<Event>::get(handle)->flags & ACL_EVENT_TIME_LINE) != 0,
          ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
          "the event was created without ACL_EVENT_TIME_LINE");
  require(mark && mark->reached(), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
          "no stream has reached the event; record it and synchronise first");
  return mark->time();
}

void wait_in_capture(Stream& stream, const Event& event, Site site) {
  const std::shared_ptr<Graph> graph = event.capture();
  require(graph != nullptr, ACL_ERROR_RT_CAPTURE_DEPENDENCY,
          "a captured stream cannot wait for an event from outside its capture");
  if (stream.capture() == nullptr) {
    graph->take_in(stream);
  }
  require(stream.capture() == graph.get(), ACL_ERROR_STREAM_CAPTURE_CONFLICT,
          "the stream and the event belong to different captures");
  graph->arrive(stream, event.link, site);
}

}  // namespace

extern "C" {

aclError aclrtCreateEvent(aclrtEvent* event) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { create(host, event, kDefaultFlags); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { create(host, event, flags); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { create(host, event, flags); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { Handles<Event>::destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent handle, aclrtStream stream_handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Event> event = Handles<Event>::get(handle);
    const std::shared_ptr<Stream> stream = stream_for_work(host, stream_handle);
    if (Graph* graph = stream->capture()) {
      *event = {event->flags, nullptr, graph->weak_from_this(), graph->depart(*stream)};
      return;
    }
    const auto mark = std::make_shared<Mark>();
    stream->submit(host,
                   {host.call.name, host.call.site, [mark](Agent& agent) { mark->reach(agent); }});
    *event = {event->flags, mark};
  });
}

aclError aclrtResetEvent(aclrtEvent handle, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    stream_for_work(host, stream);
    const std::shared_ptr<Event> event = ordering_event(handle);
    *event = {event->flags};
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream_handle, aclrtEvent handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Event> event = ordering_event(handle);
    const std::shared_ptr<Stream> stream = stream_for_work(host, stream_handle);
    const Site site = host.call.site;
    if (event->capture() || (event->mark && stream->capture())) {
      wait_in_capture(*stream, *event, site);
    } else if (const std::shared_ptr<Mark> mark = event->mark) {
      const auto wait = [mark, site](Agent& agent) { mark->wait(agent, site, "an event"); };
      stream->submit(host, {host.call.name, site, wait});
    }
  });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(status) = poll(host, event) ? ACL_EVENT_STATUS_COMPLETE : ACL_EVENT_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    output(status) = poll(host, event) ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                       : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { synchronize_event(host, event, kForEver); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t milliseconds) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { synchronize_event(host, event, milliseconds); });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    const Duration elapsed = timestamp(end) - timestamp(start);
    output(milliseconds) = std::chrono::duration<float, std::milli>(elapsed).count();
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds) {
  return call(SHMSIM_HOST_CALL, [&](Host&) {
    output(microseconds) =
        static_cast<uint64_t>(timestamp(event).time_since_epoch() / std::chrono::microseconds(1));
  });
}

}  // extern "C"
}  // namespace shmsim::acl
