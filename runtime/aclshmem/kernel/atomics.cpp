// Atomics: which engine carries each, and which of them a chip carries out at all.
#include <fmt/core.h>

#include "runtime/aclshmem/kernel/engines.h"
#include "runtime/aclshmem/kernel/mte.h"

namespace shmsim::shmem {
namespace {

using ascendc::WordUpdate;

WordUpdate change_of(const AtomicCall& call, std::uint64_t operand, std::uint64_t expected) {
  using enum ascendc::AtomicKind;
  // In the order of Update.
  constexpr ascendc::AtomicKind kKinds[] = {none, exchange, compare_exchange, add,
                                            add,  bit_and,  bit_or,           bit_xor};
  return {kKinds[raw(call.update)], call.type, bits_of(call.type) / 8,
          call.update == Update::increment ? encode_element(call.type, 1) : operand, expected};
}

bool is_one_of(ElementType type, std::initializer_list<ElementType> types) {
  return std::ranges::find(types, type) != types.end();
}

bool sums(const WordUpdate& change) { return ascendc::Atomic{change.kind, change.type}.sums(); }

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
                             const WordUpdate& change) {
  std::uint64_t old = 0;
  constexpr ScalarAccess kDirect{.bypass_cache = true, .signals = true};
  if (call.update == Update::none) {
    caller.core().load(&old, word.start, word.bytes, kDirect);
  } else {
    caller.core().update(word, [&](std::byte* bytes) { old = apply(change, bytes); },
                         {.signals = true, .loose = ignores_old_value(call), .sums = sums(change)});
  }
  if (call.fetches && call.engine == Engine::chosen) {
    caller.core().barrier_all();
  }
  return old;
}

// The core waits for a result, and UDMA's set, increment and bitwise atomics are built from calls
// that have one.
std::uint64_t by_engine(const Caller& caller, const AtomicCall& call, Engine engine, PeId pe,
                        GmRange word, const WordUpdate& change) {
  const auto old = std::make_shared<std::uint64_t>();
  Operation operation(caller.call().name, Pipe::scalar);
  operation.touch(Space::gm, call.update == Update::none ? AccessMode::read : AccessMode::atomic,
                  Extent::contiguous(raw(word.start), word.bytes), ignores_old_value(call));
  operation.signals = true;
  operation.sums = sums(change);
  const Staging staging = engine == Engine::rdma ? caller.configured(engine) : Staging{};
  post(caller, engine, pe, staging, operation, [=](Port& port) {
    port.update(
        word, [&](std::byte* bytes, std::uint64_t, std::uint64_t) { *old = apply(change, bytes); });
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
  const WordUpdate change = change_of(call, operand, expected);
  const GmRange word{caller.on_peer(peer, {gm_address(symmetric), change.bytes}, "target"),
                     change.bytes};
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
