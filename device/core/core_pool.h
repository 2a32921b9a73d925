// The cores of one device. Cube core i and vector cores 2i and 2i + 1 form a pair.
#pragma once

#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <memory>
#include <vector>

#include "device/core/core.h"
#include "device/order/waiting.h"

namespace shmsim {

// The cores that one block occupies.
struct BlockShape {
  std::uint32_t cube;
  std::uint32_t vector;
  bool unified;

  static BlockShape of(abi::KernelType type);
};

class CorePool {
 public:
  explicit CorePool(Device& device);

  std::uint32_t most(BlockShape shape) const;  // Blocks on an empty chip.
  bool has_room(BlockShape shape, std::uint32_t blocks) const;

  using Cores = boost::container::static_vector<Core*, 3>;
  // There must be room. Takes the cores that are free soonest after `time`, the cube core first.
  Cores take(BlockShape shape, Time time);
  void give_back(Core& core);

  WaitList& freed() { return freed_; }

 private:
  // Seats are numbered with the cube cores first. A place is where one block can sit.
  template <typename Visit>
  void for_each_seat(BlockShape shape, std::uint32_t place, Visit visit) const;
  // Calls `visit(place, free_at)` for those that no block has, in order, until it returns false.
  template <typename Visit>
  void for_each_free_place(BlockShape shape, Visit visit) const;

  Device& device_;
  std::uint32_t cubes_;
  std::vector<std::unique_ptr<Core>> seats_;  // A core is made at its first use.
  std::vector<std::uint8_t> is_free_;         // By seat.
  WaitList freed_;
};

}  // namespace shmsim
