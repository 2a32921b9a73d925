// Operands, once the running core has said which memory their position means.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "device/core/core.h"
#include "shmsim/ascendc/operand.h"

namespace shmsim::ascendc {

struct Place {
  Space space;
  std::uint64_t address;
  Core* owner = nullptr;  // Where the buffer is that of another core of the pair.

  Place operator+(std::uint64_t bytes) const { return {space, address + bytes, owner}; }
};

inline Place in_gm(GmAddress address) { return {Space::gm, raw(address)}; }
inline Place in_ub(LocalAddress address) { return {Space::ub, raw(address)}; }

// What the running kernel was compiled for.
inline abi::Arch arch_of(const Core& core) { return core.launch().kernel->arch; }

inline Space space_of(AscendC::Hardware hardware) {
  static_assert(raw(AscendC::Hardware::FIXBUF) == raw(Space::fixpipe));
  return Space{raw(hardware)};
}

inline Space space_of(const Core& core, AscendC::TPosition position) {
  return space_of(hardware_of(position, core.type() == CoreType::unified));
}

inline Place place_of(const Core& core, const Operand& operand) {
  return {space_of(core, operand.position), operand.address};
}

// Whether the core can reach the place. If not, the call was meant for the other core type.
inline bool reaches(const Core& core, Space space) { return space == Space::gm || core.has(space); }
inline bool reaches(const Core& core, const Place& place) {
  return place.owner != nullptr || reaches(core, place.space);
}

// Gives a target its owner if only another core of the pair has that memory, and the running core
// has the source. Only dav-3510 has such paths.
void reach_across_pair(Core& core, const char* call, Place& to, Space from,
                       std::uint32_t sub_block);

inline void touch(Operation& operation, const Place& place, AccessMode mode, const Extent& extent) {
  operation.touch(place.space, mode, extent);
  if (place.owner != nullptr && extent.bytes() != 0) {
    operation.accesses().back().owner = place.owner;
  }
}

// For an operation's effect. The place is not in GM.
inline std::byte* bytes_at(const Port& port, const Place& place) {
  return place.owner != nullptr ? place.owner->buffer(place.space) + place.address
                                : port.local(place.space, LocalAddress{place.address});
}

inline void read_bytes(Port& port, void* into, const Place& from, std::uint64_t bytes) {
  if (from.space == Space::gm) {
    port.read(into, GmAddress{from.address}, bytes);
  } else {
    std::memmove(into, bytes_at(port, from), bytes);
  }
}

// Fills bytes with copies of the element in the low end of `value`.
void fill_elements(std::byte* into, std::uint64_t bytes, std::uint64_t value,
                   std::uint32_t element_bytes);

// Reports a parameter that is too large for its field in the instruction, where a card cuts it.
void report_beyond_limit(Core& core, const char* field, std::uint64_t value, std::uint64_t limit);
inline void check_limit(Core& core, const char* field, std::uint64_t value, std::uint64_t limit) {
  if (value > limit) [[unlikely]] {
    report_beyond_limit(core, field, value, limit);
  }
}

[[noreturn]] void fail_misaligned(Core& core, const char* call, Place place, std::uint64_t unit);

// A card faults on a misaligned operand, so this ends the run.
inline void require_aligned(Core& core, const char* call, Place place,
                            std::uint64_t unit = kBlockBytes) {
  if (place.space != Space::gm && place.address % unit != 0) [[unlikely]] {
    fail_misaligned(core, call, place, unit);
  }
}

// `core.state<GivenOut>()`: where the last buffer of the current TPipe ends in each memory.
struct GivenOut {
  std::array<std::uint32_t, kSpaceCount> ends{};
};

void report_buffer_overrun(Core& core, const char* call, const Operand& operand, std::uint64_t end);

// For a write that ends at `end`. Beyond a buffer of a TPipe it lands in the next one, which is an
// error. Beyond the last it lands in memory that nobody has, and is not lost.
inline void check_within_buffer(Core& core, const char* call, const Operand& operand,
                                std::uint64_t end) {
  if (operand.buffer_end != 0 && end > operand.buffer_end) [[unlikely]] {
    report_buffer_overrun(core, call, operand, end);
  }
}

void report_source_outside(Core& core, const char* call, const Operand& operand);

// A read may run on past its buffer, as rounded sizes do, but must start in it.
inline void check_source_start(Core& core, const char* call, const Operand& operand) {
  if (operand.buffer_end != 0 && operand.address >= operand.buffer_end) [[unlikely]] {
    report_source_outside(core, call, operand);
  }
}

}  // namespace shmsim::ascendc
