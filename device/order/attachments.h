// State that the layers above the machine keep on one of its objects, found by type.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "device/order/part.h"

namespace shmsim {

class Attachments {
 public:
  // Default-constructed at first use.
  template <typename State>
  State& get() {
    static const std::size_t index = next_index();
    if (index >= states_.size()) {
      states_.resize(index + 1);
    }
    if (!states_[index]) {
      states_[index] = std::make_shared<State>();
    }
    return *static_cast<State*>(states_[index].get());
  }

  void clear() { states_.clear(); }

 private:
  static std::size_t next_index() {
    static std::size_t count = 0;
    return count++;
  }

  std::vector<std::shared_ptr<void>> states_;
};

// State of the whole process. It is never destroyed, and a forked child gets a fresh one. For the
// machine's thread only.
struct MachineState : Part<MachineState>, Attachments {};

template <typename State>
State& machine_state() {
  return the<MachineState>().get<State>();
}

}  // namespace shmsim
