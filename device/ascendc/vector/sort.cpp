// Sorting and merging. Of equal scores, the earlier comes first.
#include <fmt/core.h>

#include <cstring>
#include <vector>

#include "device/ascendc/vector/overlap.h"
#include "device/ascendc/vector/walk.h"

namespace shmsim::ascendc {
namespace {

struct Record {
  std::uint32_t score;  // A half takes the low bits.
  std::uint32_t index;
};

constexpr std::uint32_t kLists = 4;

// Adding 0 makes -0 and +0 equal.
bool precedes(ElementType type, const Record& one, const Record& other) {
  return beats(AscendC::ReduceType::MAX, value_of(type, one.score) + 0,
               value_of(type, other.score) + 0);
}

Record record_at(const std::byte* records, std::uint64_t index) {
  return std::bit_cast<Record>(load_element(ElementType::uint64, records, index));
}

Extent records_at(std::uint64_t start, std::uint64_t count) {
  return Extent::contiguous(start, count * sizeof(Record));
}

struct Lists {
  // Returns how many records each list gave, 16 bits for each.
  std::uint64_t merge(std::byte* ub, std::uint64_t offset) const {
    std::array<std::uint16_t, kLists> taken{};
    const auto head = [&](std::uint32_t list) {
      return record_at(ub + starts[list] + offset, taken[list]);
    };
    for (std::uint64_t done = 0; done < total; ++done) {
      std::uint32_t best = kLists;
      for (std::uint32_t list = 0; list < kLists; ++list) {
        if (taken[list] < lengths[list] &&
            (best == kLists || precedes(type, head(list), head(best)))) {
          best = list;
        }
      }
      store_element(ElementType::uint64, ub + result + offset, done,
                    std::bit_cast<std::uint64_t>(head(best)));
      if (++taken[best] == lengths[best] && stops_early) {
        break;
      }
    }
    return std::bit_cast<std::uint64_t>(taken);
  }

  ElementType type;
  bool stops_early;
  std::uint64_t result;
  std::uint64_t total = 0;
  std::array<std::uint64_t, kLists> starts{};
  std::array<std::uint16_t, kLists> lengths{};
};

}  // namespace

void sort(const Vector& result, const Vector& scores, const Vector& indices, std::uint32_t runs,
          std::uint32_t run_length) {
  constexpr const char* kName = "Sort32";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const ElementType type = scores.type;
  const std::uint64_t count = std::uint64_t{runs} * run_length;
  const std::uint64_t into = address_of(*core, kName, result);
  const std::uint64_t keys = address_of(*core, kName, scores);
  const std::uint64_t numbers = address_of(*core, kName, indices);
  Operation operation =
      vector_operation(kName, WorkKind::vector_reduce, count / 32 * std::bit_width(run_length));
  operation.reads(Space::ub, Extent::contiguous(keys, count * bytes_of(type)));
  operation.reads(Space::ub, Extent::contiguous(numbers, count * sizeof(std::uint32_t)));
  core->issue(operation.writes(Space::ub, records_at(into, count)), [=](Port& port) {
    std::byte* ub = port.local(Space::ub);
    const auto by_score = [type](const Record& one, const Record& other) {
      return precedes(type, one, other);
    };
    std::vector<Record> run;
    for (std::uint64_t first = 0; first < count; first += run_length) {
      run.clear();
      for (std::uint64_t index = first; index < first + run_length; ++index) {
        const Record record{
            static_cast<std::uint32_t>(load_element(type, ub + keys, index)),
            static_cast<std::uint32_t>(load_element(ElementType::uint32, ub + numbers, index))};
        run.insert(std::upper_bound(run.begin(), run.end(), record, by_score), record);
      }
      std::memcpy(ub + into + first * sizeof(Record), run.data(), run_length * sizeof(Record));
    }
  });
}

void merge(const Vector& result, const Merge& merge) {
  constexpr const char* kName = "MrgSort";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  if (merge.valid != 0b11 && merge.valid != 0b111 && merge.valid != 0b1111) {
    core->fail(FindingKind::api_misuse,
               fmt::format("gives MrgSort a validBit of {}; it must be 3, 7 or 15", merge.valid));
  }
  Lists lists{result.type, merge.stops_early, address_of(*core, kName, result)};
  for (std::uint32_t list = 0; list < kLists && (merge.valid >> list & 1) != 0; ++list) {
    lists.starts[list] = address_of(*core, kName, merge.lists[list], sizeof(Record));
    lists.lengths[list] = merge.lengths[list];
    lists.total += merge.lengths[list];
  }
  const std::uint32_t repeats = merge.repeats;
  const std::uint64_t stride = lists.total * sizeof(Record);
  Operation operation =
      vector_operation(kName, WorkKind::vector_reduce, repeats * ceil_div(stride, kBlockBytes));
  for (std::uint32_t list = 0; list < kLists; ++list) {
    operation.reads(Space::ub, rows_of(lists.starts[list], lists.lengths[list] * sizeof(Record),
                                       repeats, stride));
  }
  operation.touch(Space::ub, AccessMode::write, records_at(lists.result, repeats * lists.total),
                  merge.stops_early);
  check_operands_apart(*core, operation);
  core->issue(operation, [=, &unit = core->state<VectorUnit>()](Port& port) {
    for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
      unit[VectorOutcome::merged] = lists.merge(port.local(Space::ub), repeat * stride);
    }
  });
}

void split_records(const Vector& scores, const Vector& indices, const Vector& records,
                   std::uint32_t count) {
  constexpr const char* kName = "Extract";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const ElementType type = scores.type;
  const std::uint64_t from = address_of(*core, kName, records);
  const std::uint64_t keys = address_of(*core, kName, scores);
  const std::uint64_t numbers = address_of(*core, kName, indices);
  Operation operation = vector_operation(kName, WorkKind::vector_simple,
                                         2 * ceil_div(count * sizeof(Record), kRepeatBytes));
  operation.reads(Space::ub, records_at(from, count));
  operation.writes(Space::ub, Extent::contiguous(keys, std::uint64_t{count} * bytes_of(type)));
  operation.writes(Space::ub, Extent::contiguous(numbers, count * sizeof(std::uint32_t)));
  core->issue(operation, [=](Port& port) {
    std::byte* ub = port.local(Space::ub);
    for (std::uint32_t index = 0; index < count; ++index) {
      const Record record = record_at(ub + from, index);
      store_element(type, ub + keys, index, record.score);
      store_element(ElementType::uint32, ub + numbers, index, record.index);
    }
  });
}

}  // namespace shmsim::ascendc
