// Atomics: which engine carries each, and which of them a chip carries out at all.
#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "runtime/kernel/engines.h"
#include "runtime/kernel/mte.h"

namespace shmsim::shmem {
namespace {

struct Change {
  Update update;
  ElementType type;
  std::uint64_t operand;
  std::uint64_t expected;

  std::uint64_t bytes() const { return bits_of(type) / 8; }

  // Returns the old bits.
  std::uint64_t apply(std::byte* word) const {
    std::uint64_t old = 0;
    std::memcpy(&old, word, bytes());
    const std::uint64_t updated = result_for(old);
    std::memcpy(word, &updated, bytes());
    return old;
  }

 private:
  std::uint64_t result_for(std::uint64_t old) const {
    switch (update) {
      case Update::none:
        return old;
      case Update::set:
        return operand;
      case Update::compare_swap:
        return old == expected ? operand : old;
      case Update::add:
        return sum(old, operand);
      case Update::increment:
        return sum(old, type == ElementType::float32 ? std::bit_cast<std::uint32_t>(1.0F) : 1);
      case Update::bit_and:
        return old & operand;
      case Update::bit_or:
        return old | operand;
      case Update::bit_xor:
        return old ^ operand;
    }
    return old;
  }

  std::uint64_t sum(std::uint64_t left, std::uint64_t right) const {
    ascendc::combine({ascendc::AtomicKind::add, type}, reinterpret_cast<std::byte*>(&left),
                     reinterpret_cast<const std::byte*>(&right), bytes());
    return left;
  }
};

bool is_one_of(ElementType type, std::initializer_list<ElementType> types) {
  return std::ranges::find(types, type) != types.end();
}

bool is_bitwise(Update update) { return update >= Update::bit_and; }

bool ignores_old_value(const AtomicCall& call) {
  return call.update == Update::set && !call.fetches;
}

Engine engine_for(const Caller& caller, const AtomicCall& call, PeId pe) {
  if (call.engine != Engine::chosen) {
    return call.engine;
  }
  for (const Engine engine : {Engine::mte, Engine::rdma, Engine::udma}) {
    if (caller.instance().reaches(engine, pe) &&
        !(engine == Engine::mte && is_bitwise(call.update))) {
      return engine;
    }
  }
  return Engine::mte;
}

// The one atomic of every chip: a copy out of UB that adds.
bool is_adding_copy(const AtomicCall& call, Engine engine) {
  using enum ElementType;
  return engine == Engine::mte && call.update == Update::add && !call.fetches &&
         is_one_of(call.type, {int8, int16, int32, float16, bfloat16, float32});
}

// Why any other atomic would do nothing, if it would.
std::optional<std::string> obstacle(const Caller& caller, const AtomicCall& call, Engine engine) {
  using enum ElementType;
  if (!caller.on_950()) {
    return fmt::format(
        "an {} carries out only atomic_add by MTE, and only for int8, int16, int32, "
        "half, bfloat16 and float",
        caller.core().chip().soc_name);
  }
  if (is_bitwise(call.update) && engine == Engine::mte) {
    return "bitwise atomics need ACLSHMEM_DATA_OP_ROCE or ACLSHMEM_DATA_OP_UDMA at init";
  }
  const bool adds = call.update == Update::add || call.update == Update::increment;
  const bool takes_float = adds ? engine == Engine::mte || (engine == Engine::udma && !call.fetches)
                                : call.update == Update::none || call.update == Update::set;
  if (is_one_of(call.type, {int32, uint32, int64, uint64}) ||
      (call.type == float32 && takes_float)) {
    return std::nullopt;
  }
  return fmt::format("{} has no such atomic for this type", name_of(engine));
}

std::uint64_t by_scalar_unit(const Caller& caller, const AtomicCall& call, GmRange word,
                             const Change& change) {
  std::uint64_t old = 0;
  constexpr ScalarAccess kDirect{.bypass_cache = true, .signals = true};
  if (call.update == Update::none) {
    caller.core().load(&old, word.start, word.bytes, kDirect);
  } else {
    caller.core().update(word, [&](std::byte* bytes) { old = change.apply(bytes); },
                         {.signals = true, .loose = ignores_old_value(call)});
  }
  if (call.fetches && call.engine == Engine::chosen) {
    caller.core().barrier_all();
  }
  return old;
}

// The core waits for a result, and UDMA's set, increment and bitwise atomics are built from calls
// that have one.
std::uint64_t by_engine(const Caller& caller, const AtomicCall& call, Engine engine, PeId pe,
                        GmRange word, const Change& change) {
  const auto old = std::make_shared<std::uint64_t>();
  Operation operation(caller.call().name, Pipe::scalar);
  operation.touch(Space::gm, call.update == Update::none ? AccessMode::read : AccessMode::atomic,
                  Extent::contiguous(raw(word.start), word.bytes), ignores_old_value(call));
  operation.signals = true;
  const Staging staging = engine == Engine::rdma ? caller.configured(engine) : Staging{};
  post(caller, engine, pe, staging, operation, [=](Port& port) {
    port.update(
        word, [&](std::byte* bytes, std::uint64_t, std::uint64_t) { *old = change.apply(bytes); });
  });
  if (call.fetches || (engine == Engine::udma && call.update != Update::add)) {
    complete(caller, engine, pe);
  }
  return *old;
}

}  // namespace

uint64_t update_atomically(AtomicCall call, const void* symmetric, int pe, uint64_t operand,
                           uint64_t expected) {
  const Caller caller;
  const PeId peer = caller.peer(pe);
  const Engine engine = engine_for(caller, call, peer);
  const bool adding_copy = is_adding_copy(call, engine);
  if (!caller.has_ub() && (adding_copy || engine != Engine::mte)) {
    return 0;
  }
  if (const auto why = adding_copy ? std::nullopt : obstacle(caller, call, engine)) {
    caller.report(FindingKind::unsupported, Gravity::certain, [&]() -> Complaint {
      return {call.fetches ? "but it does nothing here, and returns 0" : "but it does nothing here",
              {advice(*why)}};
    });
    return 0;
  }
  if (!caller.can_use(engine, peer)) {
    return 0;
  }
  const Change change{call.update, call.type, operand, expected};
  const GmRange word{caller.on_peer(peer, {gm_address(symmetric), change.bytes()}, "target"),
                     change.bytes()};
  if (raw(word.start) % word.bytes != 0) {
    caller.fail(FindingKind::misaligned,
                {fmt::format("with a target that is not aligned to its {} bytes", word.bytes)});
  }
  if (adding_copy) {
    add_by_mte(caller, word, call.type, operand, false);
    return 0;
  }
  return engine == Engine::mte ? by_scalar_unit(caller, call, word, change)
                               : by_engine(caller, call, engine, peer, word, change);
}

}  // namespace shmsim::shmem
