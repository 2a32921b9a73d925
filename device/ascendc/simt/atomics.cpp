// The atomics of threads, in GM and in UB.
#include "device/ascendc/simt/atomics.h"

#include <fmt/core.h>

#include <cstring>

#include "device/machine/core.h"

namespace shmsim::simt {
namespace {

std::uint64_t updated(const AtomicCall& call, std::uint64_t old) {
  std::uint64_t operand = call.operand;
  switch (call.kind) {
    case Update::exchange:
      return operand;
    case Update::compare_exchange:
      return old == call.expected ? operand : old;
    case Update::bit_and:
      return old & operand;
    case Update::bit_or:
      return old | operand;
    case Update::bit_xor:
      return old ^ operand;
    case Update::increment:
      return old >= operand ? 0 : old + 1;
    case Update::decrement:
      return old == 0 || old > operand ? operand : old - 1;
    default:
      ascendc::combine({arithmetic_of(call.kind), call.type}, reinterpret_cast<std::byte*>(&old),
                       reinterpret_cast<std::byte*>(&operand), call.bytes);
      return old;
  }
}

}  // namespace

ascendc::AtomicKind arithmetic_of(Update kind) {
  switch (kind) {
    case Update::add:
      return ascendc::AtomicKind::add;
    case Update::max:
      return ascendc::AtomicKind::max;
    case Update::min:
      return ascendc::AtomicKind::min;
    default:
      return ascendc::AtomicKind::none;
  }
}

uint64_t update_atomically(void* address, const AtomicCall& call) {
  Core& core = Core::current();
  if (raw(gm_address(address)) % call.bytes != 0) {
    core.fail(FindingKind::misaligned,
              fmt::format("makes an atomic access of {} bytes at an address that is not a multiple "
                          "of its size",
                          call.bytes));
  }
  if (space_of(address) != Memory::global) {
    // No other thread runs in between.
    const std::uint64_t old = shmsim_generic_load(address, call.bytes);
    shmsim_generic_store(address, updated(call, old), call.bytes);
    return old;
  }
  std::uint64_t old = 0;
  core.update({gm_address(address), call.bytes}, [&](std::byte* word) {
    std::memcpy(&old, word, call.bytes);
    const std::uint64_t value = updated(call, old);
    std::memcpy(word, &value, call.bytes);
  });
  return old;
}

}  // namespace shmsim::simt
