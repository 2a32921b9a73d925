// One rank's side of a communicator. All but its making and its end is for the machine's thread.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/hccl/collective.h"
#include "runtime/job/job.h"

namespace shmsim::hccl {

// The three blocks that each rank offers to its peers' kernels.
enum class WindowKind : std::uint8_t { input, output, status };

class Communicator {
 public:
  static constexpr std::uint64_t kStatusBytes = kMiB;
  static std::uint64_t job_bytes(std::uint32_t ranks, std::uint64_t window_bytes);

  // Those of this process.
  static std::vector<std::shared_ptr<Communicator>>& all();
  static std::shared_ptr<Communicator> named(std::string_view name);  // May be null.

  // Throws std::runtime_error if the device has no room.
  Communicator(Host& host, Job& job, std::string name, std::uint64_t window_bytes);
  void close(Host& host);

  const std::string& name() const { return name_; }
  Device& device() const { return device_; }
  std::uint32_t rank() const { return rank_; }
  std::uint32_t ranks() const { return ranks_; }
  std::uint64_t window_bytes() const { return window_bytes_; }
  GmAddress window(std::uint32_t rank, WindowKind kind) const;
  GmAddress context() const { return context_; }
  // How many collectives the server has finished, as 64 bits.
  GmAddress server_count() const { return server_count_; }
  CommandQueue& server() { return server_; }

  // Both end the run if the communicator has been destroyed, or the ranks disagree.
  void run(Agent& agent, const HostCall& call, const Collective& collective);
  void send_and_receive(Agent& agent, const HostCall& call, const Exchange& exchange);

  std::unique_ptr<Job> owned_job;  // Once it has formed.
  std::uint64_t handed_to_server = 0;

 private:
  class Use;

  std::string name_;
  Device& device_;
  std::uint32_t rank_;
  std::uint32_t ranks_;
  std::uint64_t window_bytes_;
  const Window& windows_;
  const Window& slots_;
  GmAddress reservation_;
  GmAddress context_;
  GmAddress server_count_;
  Meeting meeting_;
  Channels for_collectives_;
  Channels for_pairs_;
  CommandQueue server_;
  bool in_collective_ = false;
  std::uint32_t uses_ = 0;
  WaitList changed_;
  std::optional<HostCall> destroyed_by_;
};

}  // namespace shmsim::hccl
