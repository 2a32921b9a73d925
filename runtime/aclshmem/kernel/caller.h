// The core that is making a SHMEM call, and the checks of arguments that all calls share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "device/core/core.h"
#include "device/findings/finding.h"
#include "runtime/aclshmem/instance/instance.h"
#include "shmsim/shmem/calls.h"

namespace shmsim::shmem {

std::string_view name_of(Engine engine);

// What SHMEM remembers of one block on one core.
struct BlockState {
  InstanceId selected = InstanceId::first;
  std::optional<Instance::Use> use;
  std::array<std::optional<Staging>, 4> configured;  // By engine.
};

// The words of a finding. `what` completes "PE 1 core 0 calls aclshmem_putmem ...".
struct Complaint {
  std::string what;
  std::vector<Note> notes = {};
};

inline Note advice(std::string text) { return {{}, std::move(text)}; }

Complaint not_enabled(Engine engine);

class Caller {
 public:
  // Ends the run if the block's instance is not initialised.
  Caller();

  Core& core() const { return core_; }
  Instance& instance() const { return instance_; }
  BlockState& block() const { return block_; }
  HostCall call() const;

  // Transfers need UB, so on a cube core they do nothing.
  bool has_ub() const { return core_.has(Space::ub); }
  bool on_950() const { return core_.chip().arch == abi::Arch::dav_3510; }
  Staging configured(Engine engine) const;

  // Ends the run unless there is such a PE.
  PeId peer(int pe) const;
  // Reports a call that the engine would drop.
  bool can_use(Engine engine, PeId pe) const;
  // The PE's copy of a range of this PE's heap. `role` names the range, as in "destination".
  GmAddress on_peer(PeId pe, GmRange symmetric, const char* role) const;
  // For the operand that stays on this PE.
  void check_local(GmRange range, const char* role) const;
  // `bytes` of the buffer will be used. Ends the run where a card would fault.
  void check_staging(std::uint64_t offset, std::uint64_t bytes) const;

  void report(FindingKind kind, Gravity gravity, FunctionRef<Complaint()> words) const;
  [[noreturn]] void fail(FindingKind kind, Complaint complaint) const;

  Complaint no_such_pe(int pe) const;
  Complaint not_symmetric(GmAddress address, const char* role) const;

 private:
  void check_block(const Heap& heap, GmRange range, const char* role) const;

  Core& core_;
  BlockState& block_;
  Instance& instance_;
};

}  // namespace shmsim::shmem
