#include "device/ascendc/core/atomic.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "device/ascendc/numbers/convert.h"
#include "device/core/core.h"
#include "device/kernel/private_memory.h"

namespace shmsim::ascendc {
namespace {

template <typename T, typename Combine>
void combine_each(std::byte* target, const std::byte* operand, std::uint64_t bytes,
                  Combine combine) {
  for (std::uint64_t at = 0; at + sizeof(T) <= bytes; at += sizeof(T)) {
    T left;
    T right;
    std::memcpy(&left, target + at, sizeof(T));
    std::memcpy(&right, operand + at, sizeof(T));
    left = combine(left, right);
    std::memcpy(target + at, &left, sizeof(T));
  }
}

template <typename T>
bool precedes(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a < b || (a == b && std::signbit(a) && !std::signbit(b));
  }
  return a < b;
}

// `Sum` is unsigned for integers, where overflow has to wrap.
template <typename T, typename Sum = T>
void combine_as(AtomicKind kind, std::byte* target, const std::byte* operand, std::uint64_t bytes) {
  if (kind == AtomicKind::add) {
    combine_each<Sum>(target, operand, bytes, [](Sum a, Sum b) { return Sum(a + b); });
  } else if (kind == AtomicKind::max) {
    combine_each<T>(target, operand, bytes,
                    [](T a, T b) { return precedes(a, b) || std::isnan(b) ? b : a; });
  } else {
    combine_each<T>(target, operand, bytes,
                    [](T a, T b) { return precedes(b, a) || std::isnan(b) ? b : a; });
  }
}

// A float has more than twice the digits of these types, so rounding twice rounds correctly.
void combine_as_floats(Atomic atomic, std::byte* target, const std::byte* operand,
                       std::uint64_t bytes) {
  constexpr std::uint64_t kBatch = 256;
  const std::uint64_t width = bits_of(atomic.type) / 8;
  alignas(float) std::array<std::byte, kBatch * sizeof(float)> left;
  alignas(float) std::array<std::byte, kBatch * sizeof(float)> right;
  for (std::uint64_t at = 0; at < bytes; at += kBatch * width) {
    const std::uint64_t count = std::min(kBatch, (bytes - at) / width);
    convert({ElementType::float32, atomic.type}, left.data(), target + at, count);
    convert({ElementType::float32, atomic.type}, right.data(), operand + at, count);
    combine_as<float>(atomic.kind, left.data(), right.data(), count * sizeof(float));
    convert({atomic.type, ElementType::float32, Rounding::nearest_even,
             atomic.saturates ? Overflow::saturate : Overflow::wrap},
            target + at, left.data(), count);
  }
}

std::uint64_t updated(const WordUpdate& update, std::uint64_t old) {
  const std::uint64_t operand = update.operand;
  switch (update.kind) {
    case AtomicKind::none:
      break;
    case AtomicKind::add:
    case AtomicKind::max:
    case AtomicKind::min:
      combine({update.kind, update.type}, reinterpret_cast<std::byte*>(&old),
              reinterpret_cast<const std::byte*>(&operand), update.bytes);
      break;
    case AtomicKind::exchange:
      return operand;
    case AtomicKind::compare_exchange:
      return old == update.expected ? operand : old;
    case AtomicKind::bit_and:
      return old & operand;
    case AtomicKind::bit_or:
      return old | operand;
    case AtomicKind::bit_xor:
      return old ^ operand;
    case AtomicKind::increment:
      return old >= operand ? 0 : old + 1;
    case AtomicKind::decrement:
      return old == 0 || old > operand ? operand : old - 1;
  }
  return old;
}

}  // namespace

void combine(Atomic atomic, std::byte* target, const std::byte* operand, std::uint64_t bytes) {
  switch (atomic.type) {
    case ElementType::int8:
      return combine_as<std::int8_t, std::uint8_t>(atomic.kind, target, operand, bytes);
    case ElementType::uint8:
      return combine_as<std::uint8_t>(atomic.kind, target, operand, bytes);
    case ElementType::int16:
      return combine_as<std::int16_t, std::uint16_t>(atomic.kind, target, operand, bytes);
    case ElementType::uint16:
      return combine_as<std::uint16_t>(atomic.kind, target, operand, bytes);
    case ElementType::int32:
      return combine_as<std::int32_t, std::uint32_t>(atomic.kind, target, operand, bytes);
    case ElementType::uint32:
      return combine_as<std::uint32_t>(atomic.kind, target, operand, bytes);
    case ElementType::int64:
      return combine_as<std::int64_t, std::uint64_t>(atomic.kind, target, operand, bytes);
    case ElementType::uint64:
      return combine_as<std::uint64_t>(atomic.kind, target, operand, bytes);
    case ElementType::float32:
      return combine_as<float>(atomic.kind, target, operand, bytes);
    case ElementType::float64:
      return combine_as<double>(atomic.kind, target, operand, bytes);
    default:
      return combine_as_floats(atomic, target, operand, bytes);
  }
}

std::uint64_t apply(const WordUpdate& update, std::byte* word) {
  std::uint64_t old = 0;
  std::memcpy(&old, word, update.bytes);
  const std::uint64_t value = updated(update, old);
  std::memcpy(word, &value, update.bytes);
  return old;
}

std::uint64_t update_word(void* address, const WordUpdate& update) {
  Core& core = Core::current();
  const GmRange word = {gm_address(address), update.bytes};
  if (raw(word.start) % word.bytes != 0) {
    core.fail(FindingKind::misaligned,
              fmt::format("makes an atomic access of {} bytes at an address that is not a multiple "
                          "of its size",
                          word.bytes));
  }
  std::uint64_t old = 0;
  // Outside GM only this core reaches the word, and no other thread of it runs in between.
  if (abi::is_in_ub_window(raw(word.start))) {
    const LocalAddress in_ub{raw(word.start) - abi::kUbWindow};
    core.load(&old, in_ub, update.bytes, {.signals = true});
    const std::uint64_t fresh = updated(update, old);
    core.store(in_ub, &fresh, update.bytes, {.signals = true});
  } else if (is_private(address)) {
    old = shmsim_generic_load(address, update.bytes);
    shmsim_generic_store(address, updated(update, old), update.bytes);
  } else {
    core.update(word, [&](std::byte* bytes) { old = apply(update, bytes); },
                {.sums = Atomic{update.kind, update.type}.sums()});
  }
  return old;
}

void write_gm(Port& port, Atomic atomic, GmAddress to, const std::byte* from, std::uint64_t bytes) {
  if (!atomic) {
    port.write(to, from, bytes);
    return;
  }
  port.update({to, bytes}, [&](std::byte* piece, std::uint64_t offset, std::uint64_t length) {
    combine(atomic, piece, from + offset, length);
  });
}

}  // namespace shmsim::ascendc
