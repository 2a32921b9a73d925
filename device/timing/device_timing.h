// The cost model of one device, as the machine sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "device/base/function_ref.h"
#include "device/base/operation.h"
#include "device/base/units.h"
#include "device/timing/chip.h"

namespace shmsim {

class MemorySystem;
class RowLoads;
enum class CoreSeat : std::uint8_t;

struct Charge {
  Time released;  // The agent may start its next operation.
  Time done;      // The results are in place.
  std::uint64_t l2_hit_bytes = 0;
  std::uint64_t l2_miss_bytes = 0;
};

// Fixed costs that no operation describes.
enum class Overhead : std::uint8_t {
  scalar_instruction,
  issue,             // The scalar unit hands one operation or flag to a pipe.
  ub_access,         // One scalar load or store in UB.
  cached_gm_access,  // One that hits the scalar cache.
  clock_read,
  cross_core_flag,  // From the set to its arrival; SyncAll is made of these.
  engine_post,      // A core posts one request to SDMA, RDMA or UDMA.
  host_call,        // Any call of the host API.
  kernel_start,     // From the stream to the first block.
  block_start,      // Between two blocks' starts.
  first_use,        // More of that for each core that the kernel has not used yet.
  core_start,       // From a block's start to its first instruction.
};
inline constexpr std::size_t kOverheadCount = 12;

// Requests come in roughly, not exactly, in time order: cores run ahead of each other by up to a
// scheduling quantum, and in a plain run PEs are not ordered at all.
class DeviceTiming {
 public:
  explicit DeviceTiming(const Chip& chip);
  ~DeviceTiming();

  // Books the operation on the resources that it shares with others, and updates L2. An operation
  // on the scalar pipe is a miss or a write-back of the scalar cache, or bypasses it.
  Charge charge(AgentKind agent, const Operation& operation, Time start,
                std::optional<CoreSeat> seat = {});

  // The same for an engine, a stream or a staged copy, whose long transfers take turns with others.
  // `pause` is called with the start of each piece but the first, to let those book theirs.
  Charge charge_in_pieces(AgentKind agent, const Operation& operation, Time start,
                          std::optional<CoreSeat> seat, FunctionRef<void(Time)> pause);

  // The same as `charge` for a copy of one row of this device's own GM to UB.
  RowLoads& row_loads() { return row_loads_; }

  Duration overhead(Overhead which) const { return overheads_[raw(which)]; }

  MemorySystem& memory();

  // A freed block leaves L2.
  void forget(GmRange range);

 private:
  struct Model;

  std::array<Duration, kOverheadCount> overheads_;
  std::unique_ptr<Model> model_;
  RowLoads& row_loads_;
};

}  // namespace shmsim
