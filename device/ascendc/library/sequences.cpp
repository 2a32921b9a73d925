// Calls that make numbers: evenly spaced, or random.
#include <array>
#include <bit>

#include "device/ascendc/library/routine.h"

namespace shmsim::ascendc::library {
namespace {

using Counter = std::array<std::uint32_t, 4>;
using Key = std::array<std::uint32_t, 2>;

// Philox 4x32, of Salmon, Moraes, Dror and Shaw (2011).
Counter scrambled(Counter words, Key key, std::uint32_t rounds) {
  const auto high = [](std::uint64_t product) { return static_cast<std::uint32_t>(product >> 32); };
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
    words = {high(second) ^ words[1] ^ key[0], static_cast<std::uint32_t>(second),
             high(first) ^ words[3] ^ key[1], static_cast<std::uint32_t>(first)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return words;
}

Counter advanced(Counter counter, std::uint64_t by) {
  for (std::uint32_t& word : counter) {
    by += word;
    word = static_cast<std::uint32_t>(by);
    by >>= 32;
  }
  return counter;
}

// The low bits are the fraction of a float from 1 to 2, less 1.
std::uint32_t below_one(std::uint32_t bits) {
  return std::bit_cast<std::uint32_t>(std::bit_cast<float>((bits & 0x7FFFFF) | 0x3F800000) - 1);
}

}  // namespace

void progression(const char* name, const Vector& result, const Vector& first, const Vector& step,
                 std::uint32_t count) {
  Routine routine({name});
  if (!routine || count == 0) {
    return;
  }
  const Tile out = routine.writes(result, line_of(count));
  routine.run({2, out.bytes_of(count)}, [=](std::byte* ub) {
    const long double start = value_of(out.type, first.at.address);
    const long double gap = value_of(out.type, step.at.address);
    std::vector<long double> values(count);
    for (std::uint32_t index = 0; index < count; ++index) {
      values[index] = start + gap * index;
    }
    out.store(ub, values);
  });
  // The call ends on the scalar unit too, which can write one block by itself.
  if (count <= per_block(out.type)) {
    routine.core().order(Pipe::vector, Pipe::scalar);
  }
}

void philox(const Vector& result, std::uint32_t rounds, const std::uint32_t (&key)[2],
            const std::uint32_t (&counter)[4], const Rows& rows) {
  Routine routine({"PhiloxRandom"});
  if (!routine) {
    return;
  }
  routine.require(rows.count == 1 ||
                      (rows.columns % 4 == 0 && rows.pitch % 4 == 0 && rows.columns <= rows.pitch),
                  "a column or stride that is not a multiple of 4, or a stride below the column");
  const Tile out = routine.writes(result, Rows{rows.count, rows.columns, rows.columns});
  routine.run({2 * rounds, out.bytes_of(out.size())},
              [=, key = std::to_array(key), start = std::to_array(counter)](std::byte* ub) {
                std::vector<std::uint64_t> bits(out.size());
                Counter words{};
                for (std::size_t index = 0; index < bits.size(); ++index) {
                  const std::size_t at = index / rows.columns * rows.pitch + index % rows.columns;
                  words = at % 4 == 0 ? scrambled(advanced(start, at / 4), key, rounds) : words;
                  bits[index] = is_floating(out.type) ? below_one(words[at % 4]) : words[at % 4];
                }
                out.store(ub, bits);
              });
}

}  // namespace shmsim::ascendc::library
