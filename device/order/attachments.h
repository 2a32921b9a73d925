// State that the layers above the machine keep on one of its objects, found by type.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "device/order/part.h"

namespace shmsim {

class Attachments {
 public:
  // Default-constructed at first use.
  template <typename State>
  State& get() {
    const std::size_t index = index_of<State>;
    void* state = index < states_.size() ? states_[index].get() : nullptr;
    return state != nullptr ? *static_cast<State*>(state) : make<State>();
  }

  void clear() { states_.clear(); }

 private:
  static constexpr std::size_t kUnused = SIZE_MAX;
  template <typename State>
  static inline std::size_t index_of = kUnused;
  static inline std::size_t types_used = 0;

  template <typename State>
  [[gnu::noinline]] State& make() {
    std::size_t& index = index_of<State>;
    index = index == kUnused ? types_used++ : index;
    std::shared_ptr<void> made = std::make_shared<State>();
    states_.resize(std::max(states_.size(), index + 1));
    states_[index] = std::move(made);
    return *static_cast<State*>(states_[index].get());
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
