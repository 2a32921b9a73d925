// Events. Each record makes a new mark, so a wait concerns the record that came before it in the
// program, whatever is recorded later. If none has, since the event was made or reset, the call
// that made the event decides what a wait does.
#include <list>

#include "device/acl/graph.h"
#include "device/acl/mark.h"
#include "device/acl/stream.h"
#include "device/findings/finding.h"

namespace shmsim::acl {
namespace {

constexpr std::uint32_t kDefaultFlags = ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE;
constexpr std::uint32_t kKnownFlags =
    kDefaultFlags | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_DEVICE_USE_ONLY;

enum class Maker : std::uint8_t {
  plain,     // aclrtCreateEvent: a wait with no record is refused.
  flagged,   // aclrtCreateEventWithFlag: it holds until a later record.
  extended,  // aclrtCreateEventExWithFlag: it has nothing to wait for.
};

// A record that waits have been queued for, and that the program has yet to make.
struct AwaitedRecord {
  std::shared_ptr<Mark> mark = std::make_shared<Mark>();
  bool reset_since = false;  // Later waits are then for the record after it.
};

struct Event {
  static constexpr const char* kNoun = "event";

  // The graph whose capture holds the latest record, while that capture lasts.
  std::shared_ptr<Graph> capture() const {
    std::shared_ptr<Graph> owner = graph.lock();
    return owner && owner->capturing() ? owner : nullptr;
  }

  const Device* device;
  Maker maker;
  std::uint32_t flags;
  std::shared_ptr<Mark> mark = nullptr;  // Of the latest record, unless that was captured.
  bool recorded = false;                 // And not reset since.
  std::list<AwaitedRecord> awaited = {};
  std::weak_ptr<Graph> graph = {};
  Graph::Link link = {};
};

void create(Host& host, aclrtEvent* event, Maker maker, std::uint32_t flags) {
  aclrtEvent& result = output(event);
  const Device& device = current_context(host)->device;
  require((flags & ~kKnownFlags) == 0, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "the event flags {:#x} are not simulated", flags & ~kKnownFlags);
  result = Handles<Event>::add(std::make_shared<Event>(Event{&device, maker, flags}));
}

void refuse_extended(const Event& event) {
  require(event.maker != Maker::extended, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "this call does not take an event of aclrtCreateEventExWithFlag");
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
  const Event& event = *Handles<Event>::get(handle);
  if (event.recorded ? mark && !mark->reached() : event.maker != Maker::extended) {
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

void record(Host& host, Event& event, Stream& stream) {
  if (Graph* graph = stream.capture()) {
    event.mark = nullptr;
    event.recorded = true;
    event.graph = graph->weak_from_this();
    event.link = graph->depart(stream);
    return;
  }
  const AwaitedRecord due = event.awaited.empty() ? AwaitedRecord{} : event.awaited.front();
  stream.submit(host,
                {host.call.name, host.call.site, [mark = due.mark](Agent& by) { mark->reach(by); }},
                [mark = due.mark](const Failure& why) { mark->give_up(why); });
  if (!event.awaited.empty()) {
    event.awaited.pop_front();
  }
  event.mark = due.mark;
  event.recorded = !due.reset_since;
  event.graph.reset();
}

void queue_wait(Host& host, Stream& stream, std::shared_ptr<Mark> mark, const char* what) {
  const Site site = host.call.site;
  const auto wait = [mark = std::move(mark), site, what](Agent& by) { mark->wait(by, site, what); };
  stream.submit(host, {host.call.name, site, wait});
}

void wait_for_later_record(Host& host, Event& event, Stream& stream) {
  require(event.maker == Maker::flagged, ACL_ERROR_RT_PARAM_INVALID,
          "the event has not been recorded; only one of aclrtCreateEventWithFlag can be waited "
          "for before its record");
  require(stream.capture() == nullptr, ACL_ERROR_RT_CAPTURE_DEPENDENCY,
          "a captured stream cannot wait for an event that has not been recorded");
  const bool shares = !event.awaited.empty() && !event.awaited.back().reset_since;
  const AwaitedRecord due = shares ? event.awaited.back() : AwaitedRecord{};
  queue_wait(host, stream, due.mark,
             "an event that had not been recorded when the wait was queued");
  if (!shares) {
    event.awaited.push_back(due);
  }
}

}  // namespace

void destroy_events_of(const Device& device) { Handles<Event>::destroy_all_on(device); }

extern "C" {

aclError aclrtCreateEvent(aclrtEvent* event) {
  return call(SHMSIM_HOST_CALL,
              [&](Host& host) { create(host, event, Maker::plain, kDefaultFlags); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { create(host, event, Maker::flagged, flags); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) { create(host, event, Maker::extended, flags); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return call(SHMSIM_HOST_CALL, [&](Host&) { Handles<Event>::destroy(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Stream> stream = stream_for_work(host, handle);
    record(host, *Handles<Event>::get(event), *stream);
  });
}

aclError aclrtResetEvent(aclrtEvent handle, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    stream_for_work(host, stream);
    const std::shared_ptr<Event> event = ordering_event(handle);
    refuse_extended(*event);
    if (event->maker == Maker::plain) {
      report(FindingKind::api_misuse, Gravity::fault, host.call.site,
             "resetting an event of aclrtCreateEvent is undefined",
             {{{}, "make it with aclrtCreateEventWithFlag and ACL_EVENT_SYNC"}});
    }
    event->recorded = false;
    event->graph.reset();
    if (!event->awaited.empty()) {
      event->awaited.back().reset_since = true;
    }
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream_handle, aclrtEvent handle) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    const std::shared_ptr<Stream> stream = stream_for_work(host, stream_handle);
    const std::shared_ptr<Event> event = ordering_event(handle);
    if (!event->recorded) {
      if (event->maker != Maker::extended) {
        wait_for_later_record(host, *event, *stream);
      }
    } else if (event->capture() || (event->mark && stream->capture())) {
      wait_in_capture(*stream, *event, host.call.site);
    } else if (event->mark) {
      queue_wait(host, *stream, event->mark, "an event");
    }
  });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    refuse_extended(*Handles<Event>::get(event));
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
