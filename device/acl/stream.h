// A stream: a queue of commands that remembers their failures, and that can be captured.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "device/acl/context.h"
#include "device/core/command_queue.h"

namespace shmsim::acl {

class Graph;
struct Mailbox;

// What the program has set on a stream.
struct StreamAttributes {
  bool stops_on_failure = false;
  // These are only read back: they concern the overflow status, the profiler and scheduling.
  std::uint32_t detects_overflow = 0;
  std::uint32_t overflow_tag = 0;
  std::uint32_t caches_operator_info = 0;
  std::uint32_t priority = 0;
};

// Told of each command that a stream has run, once it is set.
struct CommandListener {
  std::function<void(const Command&, std::uint32_t stream, Time start, Time end)> hear;
};

// Invariant: a stream is destroyed only once `finish` has returned, so no fiber outlives it.
class Stream {
 public:
  static constexpr const char* kNoun = "stream";

  // Told why, in place of a command that will never run.
  using OnDrop = std::function<void(const Failure&)>;

  // A library's own stream has no context.
  Stream(Device& device, std::shared_ptr<Context> context);

  Device& device() const { return device_; }
  const Context* context() const { return context_.get(); }
  std::uint32_t id() const { return queue_.agent().name().index; }
  bool idle() const { return queue_.idle(); }

  // The command may throw a Failure. During a capture it goes into the graph.
  void submit(Host& host, Command command, OnDrop on_drop = {});
  // For the parts of a graph that run beside this stream.
  void submit_to_branch(std::size_t index, Agent& from, Command command);
  // Runs a command here and now, as one of this stream's. Returns false if that has halted it.
  bool run(const Command& command, Agent& agent);

  // Waits for the work so far. Refuses during a capture, when the timeout passes, and if the work
  // is aborted meanwhile.
  void wait(Host& host, std::optional<Duration> timeout = {});
  // Throws the first failure since the last one that was passed on, or the one that halted it.
  void pass_on_failure();
  // Stops the running command where it stands, and drops the others.
  void abort();
  // Waits until nothing runs for this stream, whatever becomes of its work.
  void finish(Host& host);

  Graph* capture() const { return capture_.get(); }
  void set_capture(std::shared_ptr<Graph> graph) { capture_ = std::move(graph); }

  KernelSettings kernel_settings;
  StreamAttributes attributes;
  std::shared_ptr<Mailbox> subscriber;  // Of the thread that runs this stream's callbacks.

 private:
  // The failure after which nothing more runs. The streams of a context share it.
  std::optional<Failure>& halt() { return context_ ? context_->halt : own_halt_; }
  void note_failure(const Failure& failure);
  Command guarded(Command command, OnDrop on_drop);
  Failure aborted() const;

  Device& device_;
  std::shared_ptr<Context> context_;
  std::shared_ptr<Graph> capture_;
  std::optional<Failure> failure_;
  std::optional<Failure> own_halt_;
  std::uint64_t aborts_ = 0;
  std::vector<std::unique_ptr<CommandQueue>> branches_;
  CommandQueue queue_;
};

// A null handle is the default stream of the current context. Refuses a thread that has no context.
std::shared_ptr<Stream> stream_named(Host& host, aclrtStream handle);
// The same, but also refuses a stream of another context, which cannot be given work.
std::shared_ptr<Stream> stream_for_work(Host& host, aclrtStream handle);

// A copy, which stays valid while the caller waits.
inline Handles<Stream>::Table all_streams() { return Handles<Stream>::all(); }

inline constexpr std::int32_t kForEver = -1;
std::optional<Duration> timeout_of(std::int32_t milliseconds);

}  // namespace shmsim::acl
