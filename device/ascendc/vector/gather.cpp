// Gathers and scatters. The offsets are not known at issue, so the whole table is announced, as a
// bound, and each offset is checked as it is used.
#include <fmt/core.h>

#include <cstring>

#include "device/ascendc/vector/walk.h"

namespace shmsim::ascendc {
namespace {

class Table {
 public:
  Table(Core& core, Operation& operation, AccessMode mode, const Vector& tensor, std::uint32_t base,
        std::uint64_t unit)
      : name_(operation.name),
        site_(core.site()),
        start_(address_of(core, name_, tensor) + base),
        unit_(unit),
        ub_bytes_(core.capacity(Space::ub)) {
    const std::uint64_t end = std::min(tensor.at.address + tensor.bytes, ub_bytes_);
    operation.touch(Space::ub, mode, Extent::contiguous(start_, end - std::min(start_, end)), true);
  }

  std::byte* entry(std::byte* ub, std::uint64_t offsets, std::uint64_t index) const {
    const std::uint64_t offset = load_element(ElementType::uint32, ub + offsets, index);
    const std::uint64_t address = start_ + offset;
    if (address + unit_ > ub_bytes_) [[unlikely]] {
      fail(FindingKind::out_of_bounds, site_,
           fmt::format("offset {} of {} is {}, which leads outside the {} bytes of UB", index,
                       name_, offset, ub_bytes_));
    }
    if (address % unit_ != 0) [[unlikely]] {
      fail(FindingKind::misaligned, site_,
           fmt::format("offset {} of {} is {}, which leads to an address that is no multiple of "
                       "{}; offsets are in bytes",
                       index, name_, offset, unit_));
    }
    return ub + address;
  }

  void report_shared_entry(std::uint64_t index) const {
    if (!count_repeat(FindingKind::api_misuse, Gravity::fault, site_)) {
      report(FindingKind::api_misuse, Gravity::fault, site_,
             fmt::format("offset {} of {} comes again with another value; a card may keep either",
                         index, name_));
    }
  }

 private:
  const char* name_;
  Site site_;
  std::uint64_t start_;
  std::uint64_t unit_;
  std::uint64_t ub_bytes_;
};

void move_indexed(bool gathers, const Repeats& repeats, const Vector& dense, const Vector& tensor,
                  const Vector& offsets, std::uint32_t base) {
  const char* name = gathers ? "Gather" : "Scatter";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  const Walk walk = walk_of(*core, name, repeats, bits_of(dense.type));
  const Stream lanes = stream_of(*core, name, dense, repeats, walk);
  const Stream indices = Stream::packed(address_of(*core, name, offsets), offsets.type,
                                        walk.lanes * sizeof(std::uint32_t));
  const std::uint64_t size = bytes_of(dense.type);
  Operation operation = vector_operation(name, WorkKind::vector_gather, walk.span());
  indices.announce(operation, AccessMode::read, walk);
  lanes.announce(operation, gathers ? AccessMode::write : AccessMode::read, walk);
  const Table table(*core, operation, gathers ? AccessMode::read : AccessMode::write, tensor, base,
                    size);
  core->issue(operation, [=](Port& port) {
    std::byte* ub = port.local(Space::ub);
    Row row;
    const auto each_lane = [&](auto visit) {
      for (std::uint32_t repeat = 0; repeat < walk.repeats; ++repeat) {
        const LaneMask& mask = walk.mask_of(repeat);
        const std::uint32_t end = mask.end();
        lanes.read(ub, repeat, gathers ? 0 : end, row.data());
        for (std::uint32_t lane = 0; lane < end; ++lane) {
          if (mask[lane]) {
            const std::uint64_t index = std::uint64_t{repeat} * walk.lanes + lane;
            visit(index, &row[lane * size], table.entry(ub, indices.start, index));
          }
        }
        lanes.write(ub, repeat, gathers ? mask : LaneMask{}, row.data());
      }
    };
    each_lane([&](std::uint64_t, std::byte* element, std::byte* entry) {
      std::memcpy(gathers ? element : entry, gathers ? entry : element, size);
    });
    if (!gathers) {
      each_lane([&](std::uint64_t index, const std::byte* element, const std::byte* entry) {
        if (std::memcmp(element, entry, size) != 0) {
          table.report_shared_entry(index);
        }
      });
    }
  });
}

}  // namespace

void gather(const Repeats& repeats, const Vector& result, const Vector& table,
            const Vector& offsets, std::uint32_t base) {
  move_indexed(true, repeats, result, table, offsets, base);
}

void scatter(const Repeats& repeats, const Vector& source, const Vector& table,
             const Vector& offsets, std::uint32_t base) {
  move_indexed(false, repeats, source, table, offsets, base);
}

void gather_blocks(const Vector& result, const Vector& table, const Vector& offsets,
                   std::uint32_t repeats) {
  constexpr const char* kName = "Gatherb";
  Core* core = vector_core();
  if (core == nullptr) {
    return;
  }
  Stream into = stream_of(*core, kName, result);
  into.type = ElementType::uint8;
  into.block_stride = std::max(into.block_stride, kBlockBytes);
  const Walk walk = Walk::uniform(kRepeatBytes, repeats, LaneMask::leading(kRepeatBytes));
  const std::uint64_t indices = address_of(*core, kName, offsets);
  Operation operation = vector_operation(kName, WorkKind::vector_gather, repeats * kRepeatBlocks);
  operation.reads(Space::ub,
                  Extent::contiguous(indices, repeats * kRepeatBlocks * sizeof(std::uint32_t)));
  into.announce(operation, AccessMode::write, walk);
  const Table blocks(*core, operation, AccessMode::read, table, 0, kBlockBytes);
  core->issue(operation, [=](Port& port) {
    std::byte* ub = port.local(Space::ub);
    Row row;
    for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
      for (std::uint64_t block = 0; block < kRepeatBlocks; ++block) {
        std::memcpy(&row[block * kBlockBytes],
                    blocks.entry(ub, indices, repeat * kRepeatBlocks + block), kBlockBytes);
      }
      into.write(ub, repeat, walk.mask, row.data());
    }
  });
}

}  // namespace shmsim::ascendc
