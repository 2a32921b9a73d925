// The wait and test families, for every type.
#include <fmt/core.h>

#include <bit>
#include <compare>
#include <cstring>
#include <vector>

#include "device/settings/settings.h"
#include "runtime/aclshmem/kernel/caller.h"

namespace shmsim::shmem {
namespace {

constexpr const char* kComparisons[] = {"==", "!=", ">", ">=", "<", "<="};
constexpr std::uint64_t kNoIndex = SIZE_MAX;

// Calls `use` with the numbers that the bits stand for.
template <typename Use, typename... Bits>
auto as_numbers(ElementType type, Use use, Bits... bits) {
  const unsigned unused = 64 - bits_of(type);
  switch (type) {
    case ElementType::float32:
      return use(std::bit_cast<float>(static_cast<std::uint32_t>(bits))...);
    case ElementType::int8:
    case ElementType::int16:
    case ElementType::int32:
    case ElementType::int64:
      return use(static_cast<std::int64_t>(bits << unused) >> unused...);
    default:
      return use(bits << unused >> unused...);
  }
}

class WordWatch {
 public:
  explicit WordWatch(const Condition& condition)
      : core_(caller_.core()), condition_(condition), width_(bits_of(condition.type) / 8) {
    if (condition.count > ACLSHMEM_MAX_LOCAL_SIZE) {
      caller_.fail(FindingKind::out_of_bounds,
                   {fmt::format("for {} words, more than any heap holds", condition.count)});
    }
    caller_.check_local(words(), "set of words");
  }

  bool valid() const {
    if (static_cast<unsigned>(condition_.comparison) < std::size(kComparisons)) {
      return true;
    }
    caller_.report(FindingKind::api_misuse, Gravity::certain, [&]() -> Complaint {
      return {fmt::format("with the comparison {}, so it returns at once", condition_.comparison),
              {advice("it must be one of ACLSHMEM_CMP_EQ, NE, GT, GE, LT and LE")}};
    });
    return false;
  }

  // Returns the last word's bits.
  std::uint64_t wait_for_all() const {
    std::uint64_t bits = 0;
    for (std::uint64_t index = 0; index < condition_.count; ++index) {
      if (const auto entry = entry_at(index)) {
        core_.registers().comparison = comparison_of(*entry);
        core_.wait_until(
            word(index), [&] { return describe_one(*entry, bits); },
            [&](std::span<const std::byte> bytes) {
              std::memcpy(&bits, bytes.data(), width_);
              return holds(*entry, bits);
            });
        core_.registers().comparison = {};
      }
    }
    return bits;
  }

  std::uint64_t wait_for_some() const {
    std::vector<Entry> entries;
    for (std::uint64_t index = 0; index < condition_.count; ++index) {
      if (const auto entry = entry_at(index)) {
        entries.push_back(*entry);
      }
    }
    std::vector<std::uint64_t> matches;
    if (!entries.empty()) {
      core_.wait_until(
          words(), [&] { return describe_any(entries); },
          [&](std::span<const std::byte> bytes) {
            matches = matches_in(bytes, entries);
            return !matches.empty();
          });
    }
    return answer(matches);
  }

  std::uint64_t test() const {
    std::vector<std::uint64_t> matches;
    for (std::uint64_t index = 0; index < condition_.count; ++index) {
      if (const auto entry = entry_at(index)) {
        const bool matched = holds(*entry, fresh_bits(*entry));
        if (condition_.quorum == Quorum::all && !matched) {
          return 0;
        }
        if (condition_.quorum == Quorum::any && matched) {
          return index;
        }
        if (condition_.quorum == Quorum::some && matched) {
          matches.push_back(index);
        }
      }
    }
    return condition_.quorum == Quorum::all ? 1 : answer(matches);
  }

  std::uint64_t no_match() const { return condition_.quorum == Quorum::any ? kNoIndex : 0; }

 private:
  struct Entry {
    std::uint64_t index;
    std::uint64_t wanted;
  };

  GmRange words() const { return {gm_address(condition_.words), condition_.count * width_}; }
  GmRange word(std::uint64_t index) const { return {words().start + index * width_, width_}; }

  std::uint64_t load(const void* array, std::uint64_t index, std::uint64_t width,
                     ScalarAccess how = {}) const {
    std::uint64_t bits = 0;
    core_.load(&bits, gm_address(array) + index * width, width, how);
    return bits;
  }

  std::uint64_t fresh_bits(const Entry& entry) const {
    core_.flush_cache(word(entry.index));
    core_.registers().comparison = comparison_of(entry);
    const std::uint64_t bits = load(condition_.words, entry.index, width_, {.signals = true});
    core_.registers().comparison = {};
    return bits;
  }

  // As compiled code describes its own. The bits of floats have another order.
  abi::Comparison comparison_of(const Entry& entry) const {
    using enum abi::Comparison::Kind;
    constexpr abi::Comparison::Kind kKinds[] = {kEqual, kEqual, kAtMost, kLess, kLess, kAtMost};
    const auto describe = [&]<typename Number>(Number wanted) {
      return abi::Comparison{std::is_integral_v<Number> ? kKinds[condition_.comparison] : kNone,
                             static_cast<std::uint8_t>(width_), std::is_signed_v<Number>,
                             std::is_integral_v<Number> ? static_cast<std::uint64_t>(wanted) : 0};
    };
    return as_numbers(condition_.type, describe, entry.wanted);
  }

  // Empty if the word is left out.
  std::optional<Entry> entry_at(std::uint64_t index) const {
    if (condition_.excluded && load(condition_.excluded, index, sizeof(int)) != 0) {
      return std::nullopt;
    }
    return Entry{index, condition_.wanted_each ? load(condition_.wanted_each, index, width_)
                                               : condition_.wanted};
  }

  bool holds(const Entry& entry, std::uint64_t bits) const {
    const auto compare = [](auto left, auto right) -> std::partial_ordering {
      return left <=> right;
    };
    const std::partial_ordering order = as_numbers(condition_.type, compare, bits, entry.wanted);
    const bool outcomes[] = {order == 0, order != 0, order > 0, order >= 0, order < 0, order <= 0};
    return outcomes[condition_.comparison];
  }

  std::vector<std::uint64_t> matches_in(std::span<const std::byte> bytes,
                                        const std::vector<Entry>& entries) const {
    std::vector<std::uint64_t> matches;
    for (const Entry& entry : entries) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &bytes[entry.index * width_], width_);
      if (holds(entry, bits)) {
        matches.push_back(entry.index);
      }
    }
    return matches;
  }

  std::uint64_t answer(const std::vector<std::uint64_t>& matches) const {
    if (matches.empty()) {
      return no_match();
    }
    if (condition_.quorum == Quorum::any) {
      return matches.front();
    }
    for (std::uint64_t slot = 0; slot < matches.size(); ++slot) {
      core_.store(gm_address(condition_.indices + slot), &matches[slot], sizeof(size_t));
    }
    return matches.size();
  }

  std::string text_of(std::uint64_t bits) const {
    return as_numbers(condition_.type, [](auto number) { return fmt::format("{}", number); }, bits);
  }

  std::string describe_one(const Entry& entry, std::uint64_t bits) const {
    return fmt::format("waiting in {} for {} to be {} {}, but it is {}", caller_.call().name,
                       condition_.count == 1 ? "the word" : fmt::format("word {}", entry.index),
                       kComparisons[condition_.comparison], text_of(entry.wanted), text_of(bits));
  }

  std::string describe_any(const std::vector<Entry>& entries) const {
    return fmt::format("waiting in {} for any of {} words to be {} {}", caller_.call().name,
                       entries.size(), kComparisons[condition_.comparison],
                       condition_.wanted_each ? "its value" : text_of(condition_.wanted));
  }

  Caller caller_;
  Core& core_;
  const Condition& condition_;
  std::uint64_t width_;
};

}  // namespace

uint64_t wait_for(const Condition& condition) {
  const WordWatch watch(condition);
  if (!watch.valid()) {
    return watch.no_match();
  }
  if (condition.quorum != Quorum::all) {
    return watch.wait_for_some();
  }
  watch.wait_for_all();
  return 1;
}

uint64_t test_for(const Condition& condition) {
  const WordWatch watch(condition);
  return watch.valid() ? watch.test() : watch.no_match();
}

int32_t wait_for_signal(const int32_t* word, int comparison, int32_t wanted) {
  const Condition condition{ElementType::int32, comparison, word, static_cast<uint32_t>(wanted)};
  const WordWatch watch(condition);
  return watch.valid() ? static_cast<int32_t>(watch.wait_for_all()) : -1;
}

int32_t use_signal(const int32_t* word, int32_t value) noexcept {
  if (int32_t latest = 0; settings().check) {
    Core::current().load(&latest, gm_address(word), sizeof latest, {.signals = true});
  }
  return value;
}

}  // namespace shmsim::shmem
