// A stream: a queue of commands that remembers their failures, and that can be captured.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "device/acl/context.h"
#include "device/core/command_queue.h"

namespace shmsim::acl {

class Graph;

class Stream {
 public:
  static constexpr const char* kNoun = "stream";

  // A library's own stream has no context.
  Stream(Device& device, std::shared_ptr<Context> context);

  Device& device() const { return device_; }
  const Context* context() const { return context_.get(); }
  std::uint32_t id() const { return queue_.agent().name().index; }
  bool idle() const { return queue_.idle(); }

  // The command may throw a Failure. During a capture it goes into the graph.
  void submit(Host& host, Command command);
  // Runs a command here and now, as one of this stream's.
  void run(const Command& command, Agent& agent);

  // Waits for the work so far. Refuses during a capture, and when the timeout passes.
  void wait(Host& host, std::optional<Duration> timeout = {});
  // Throws the first failure since the last one that was passed on.
  void pass_on_failure();
  void stop_on_failure(bool stop) { stops_on_failure_ = stop; }
  // Makes an idle stream behave as a new one.
  void renew();

  Graph* capture() const { return capture_.get(); }
  void set_capture(std::shared_ptr<Graph> graph) { capture_ = std::move(graph); }

  // For the parts of a graph that run beside this stream.
  CommandQueue& branch(std::size_t index);

  KernelSettings kernel_settings;

  // The thread that runs this stream's callbacks, as pthread_self gives it.
  std::optional<std::uint64_t> subscriber;

 private:
  bool stopped() const { return stops_on_failure_ && failure_; }

  Device& device_;
  std::shared_ptr<Context> context_;
  std::shared_ptr<Graph> capture_;
  std::optional<Failure> failure_;
  bool stops_on_failure_ = false;
  std::vector<std::unique_ptr<CommandQueue>> branches_;
  CommandQueue queue_;
};

// A null handle is the default stream of the current context.
std::shared_ptr<Stream> stream_named(Host& host, aclrtStream handle);
// The same, but refuses a stream of another context, which cannot be given work.
std::shared_ptr<Stream> stream_for_work(Host& host, aclrtStream handle);

// A copy, which stays valid while the caller waits.
inline Handles<Stream>::Table all_streams() { return Handles<Stream>::all(); }

inline constexpr std::int32_t kForEver = -1;
std::optional<Duration> timeout_of(std::int32_t milliseconds);

}  // namespace shmsim::acl
