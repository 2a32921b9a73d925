#include "device/ascendc/c_api/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/ascendc/core/chip_table.h"
#include "device/ascendc/core/control.h"
#include "device/ascendc/core/modes.h"
#include "device/ascendc/sync/pipes.h"
#include "shmsim/ascendc/sync.h"

namespace shmsim::ascendc::c_api {
namespace {

constexpr std::uint64_t kMaskCounts = std::uint64_t{1} << 56;

Settings& settings() { return Core::current().state<Settings>(); }

BlockList with_addresses(BlockList list, std::uint32_t first_register) {
  const auto& registers = settings().block_addresses;
  if (first_register + 1 >= registers.size()) {
    Core::current().fail(FindingKind::api_misuse,
                         "starts a list of 16 blocks in VA7, which is the last register");
  }
  std::ranges::copy(registers[first_register + 1],
                    std::ranges::copy(registers[first_register], list.addresses).out);
  return list;
}

}  // namespace

void set(Setting which, std::uint64_t word) { settings()[which] = word; }

std::uint64_t get(Setting which) { return settings()[which]; }

void reset_core() {
  init_soc_state();
  settings().loops_into_l1 = {1, 1};
}

std::uint32_t core_number() { return Core::current().physical_index(); }

std::uint64_t control_word() {
  Core& core = Core::current();
  return core.state<Control>().bits | (core.state<VectorModes>().counts() ? kMaskCounts : 0);
}

void set_control_word(std::uint64_t word) {
  Core& core = Core::current();
  core.state<Control>().set_field(0, 64, word & ~kMaskCounts);
  core.state<VectorModes>().set_counting((word & kMaskCounts) != 0);
}

void order_queued_pipe(pipe_t pipe) {
  if (chip_table::require(Core::current(), chip_table::PipeBarrier,
                          {.mode = chip_table::mode(pipe)})) {
    order_pipe(pipe);
  }
}

void await_pipe(pipe_t pipe) {
  Core& core = Core::current();
  core.order(pipe_of(core, pipe), Pipe::scalar);
}

void refuse_argument(const char* call, const char* what) {
  Core::current().fail(FindingKind::unsupported,
                       fmt::format("calls {} with {}, which shmsim does not simulate", call, what));
}

void keep_chosen_under_mask(const Vector& result, const Vector& source, const Vector& pattern,
                            std::uint32_t repeats) {
  auto& modes = Core::current().state<VectorModes>();
  const bool counts = modes.counts();
  keep_chosen(
      result, source, pattern,
      counts ? modes.mask().words[0] : AscendC::ONE_REPEAT_BYTE_SIZE * 8 / bits_of(source.type),
      repeats);
  modes.set_counting(counts);
}

void set_block_address(std::uint32_t address_register, std::uint32_t index, std::uint64_t address) {
  settings().block_addresses.at(address_register).at(index) = address;
}

void transpose_set_blocks(ElementType type, std::uint32_t result_register,
                          std::uint32_t source_register, const BlockList& result,
                          const BlockList& source, std::uint32_t repeats) {
  transpose_blocks(type, with_addresses(result, result_register),
                   with_addresses(source, source_register), repeats);
}

}  // namespace shmsim::ascendc::c_api
