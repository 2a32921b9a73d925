// One launch, from its first block to its last.
#pragma once

#include <boost/container/flat_map.hpp>
#include <cstdint>
#include <optional>
#include <string>

#include "device/core/core_meetings.h"
#include "device/core/core_pool.h"
#include "device/core/launch.h"

namespace shmsim {

class KernelRun {
 public:
  KernelRun(Agent& stream, const Launch& launch);

  std::optional<KernelFault> run();  // On the stream's fiber.

  Agent& stream() const { return stream_; }
  const Launch& launch() const { return launch_; }
  BlockShape shape() const { return shape_; }
  CoreMeetings& meetings() { return meetings_; }
  Attachments& state() { return state_; }

  std::uint32_t count_of(CoreType type) const;
  Core* resident(CoreName name) const;
  bool has_started(CoreName name) const;

  [[noreturn]] void trap(Core& core, std::string message);

 private:
  void run_blocks();
  void wait_for_room(std::uint32_t blocks);
  void start_block(Time time);
  void run_on(Core& core);
  void retire(Core& core);
  void stop_residents(const Core* running);

  Agent& stream_;
  const Launch& launch_;
  CorePool& pool_;
  BlockShape shape_;
  Milestone launched_;
  std::uint32_t blocks_started_ = 0;
  boost::container::flat_map<CoreName, Core*> residents_;
  // By physical core: its later block comes after its earlier ones.
  boost::container::flat_map<AgentId, Milestone> last_ends_;
  std::optional<KernelFault> fault_;
  WaitList ended_;
  CoreMeetings meetings_{*this};
  Attachments state_;
};

}  // namespace shmsim
