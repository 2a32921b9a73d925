#include "device/timing/ub_banks.h"

#include <algorithm>
#include <array>

namespace shmsim {
namespace {

constexpr std::uint64_t kBlocksPerTurn = 8;
constexpr std::uint64_t kGroupsOf2201 = 16;
constexpr std::uint64_t kGroupsOf3510 = 8;
constexpr std::uint64_t kBlocksPerBankRow = 2048;  // On dav-2201: the 16 banks of one number.
constexpr std::uint64_t kWordBytes = 8;
constexpr std::uint64_t kWordGroups = kGroupsOf3510 * kBlockBytes / kWordBytes;
// Operands move on by fixed strides, so their conflicts repeat after at most so many turns.
constexpr std::uint64_t kPeriod = kGroupsOf2201;

// The different cells that one instruction wants from each of the groups, whose number divides 32.
template <std::size_t kMostCells>
class Demands {
 public:
  explicit Demands(std::uint64_t groups) : groups_(groups) {}

  void add(std::uint64_t cell) {
    const std::uint64_t group = cell & (groups_ - 1);
    auto& cells = cells_[group];
    std::uint8_t& count = counts_[group];
    if (count < kMostCells && std::find(&cells[0], &cells[count], cell) == &cells[count]) {
      cells[count++] = static_cast<std::uint32_t>(cell);
      passes_ = std::max<std::uint32_t>(passes_, count);
    }
  }

  std::uint32_t passes() const { return passes_; }

  bool wants_bank_of(std::uint64_t block) const {
    const std::uint64_t group = block & (groups_ - 1);
    return std::any_of(&cells_[group][0], &cells_[group][counts_[group]], [&](std::uint64_t cell) {
      return cell / kBlocksPerBankRow == block / kBlocksPerBankRow;
    });
  }

 private:
  std::uint64_t groups_;
  std::uint32_t passes_ = 0;
  std::array<std::uint8_t, kWordGroups> counts_{};
  std::array<std::array<std::uint32_t, kMostCells + 1>, kWordGroups> cells_;
};

using BlockDemands = Demands<kBlocksPerTurn * Operation::kMaxAccesses>;

// An operand's blocks, in the order in which the vector unit takes them.
class BlockWalk {
 public:
  BlockWalk() = default;
  explicit BlockWalk(const Access& access)
      : access_(&access), row_blocks_(ceil_div(access.extent.row_bytes, kBlockBytes)) {}

  std::uint64_t blocks() const {
    return row_blocks_ * access_->extent.rows * access_->extent.planes;
  }
  bool is_dense(std::uint64_t turns) const {
    return access_->extent.is_one_row() && blocks() > kBlocksPerTurn * (turns - 1);
  }

  void spread_over(std::uint64_t turns) { per_turn_ = ceil_div(blocks(), turns); }

  // Behind its end an operand begins again, as one with a stride of 0 does.
  template <typename Visit>
  void visit_turn(Visit visit) {
    const Extent& extent = access_->extent;
    for (std::uint64_t count = 0; count < per_turn_; ++count) {
      const auto offset =
          static_cast<std::uint64_t>(plane_ * extent.plane_stride + row_ * extent.row_stride);
      visit((extent.start + offset) / kBlockBytes + block_);
      if (++block_ == row_blocks_) {
        block_ = 0;
        if (++row_ == extent.rows) {
          row_ = 0;
          plane_ = plane_ + 1 == extent.planes ? 0 : plane_ + 1;
        }
      }
    }
  }

 private:
  const Access* access_ = nullptr;
  std::uint64_t row_blocks_ = 0;
  std::uint64_t per_turn_ = 0;
  std::uint64_t block_ = 0;
  std::int64_t row_ = 0;
  std::int64_t plane_ = 0;
};

// A result is written while the operands of the next turn are read.
std::uint64_t half_cycles_of_turn(abi::Arch arch, std::span<BlockWalk> reads,
                                  std::span<BlockWalk> writes) {
  const bool shares_port = arch == abi::Arch::dav_3510;
  BlockDemands read(shares_port ? kGroupsOf3510 : kGroupsOf2201);
  BlockDemands written(shares_port ? kGroupsOf3510 : kGroupsOf2201);
  bool meet = false;
  for (BlockWalk& walk : reads) {
    walk.visit_turn([&](std::uint64_t block) { read.add(block); });
  }
  for (BlockWalk& walk : writes) {
    walk.visit_turn([&](std::uint64_t block) {
      written.add(block);
      meet = meet || (!shares_port && read.wants_bank_of(block));
    });
  }
  if (shares_port) {
    return kHalfCyclesToRead * read.passes() + kHalfCyclesToWrite * written.passes();
  }
  return std::uint64_t{2} * std::max({read.passes(), written.passes(), meet ? 2U : 1U});
}

}  // namespace

std::uint64_t half_cycles_in_ub(abi::Arch arch, std::span<const Access> accesses) {
  std::array<BlockWalk, Operation::kMaxAccesses> reads;
  std::array<BlockWalk, Operation::kMaxAccesses> writes;
  std::size_t read_count = 0;
  std::size_t write_count = 0;
  std::uint64_t turns = 0;
  for (const Access& access : accesses) {
    if (access.space != Space::ub || access.scratch) {
      continue;
    }
    const BlockWalk walk(access);
    turns = std::max(turns, ceil_div(walk.blocks(), kBlocksPerTurn));
    if (access.reads()) {
      reads[read_count++] = walk;
    }
    if (access.writes()) {
      writes[write_count++] = walk;
    }
  }
  if (turns == 0) {
    return 0;
  }
  bool are_dense = true;
  for (BlockWalk& walk : std::span(reads).first(read_count)) {
    walk.spread_over(turns);
    walk.visit_turn([](std::uint64_t) {});
    are_dense = are_dense && walk.is_dense(turns);
  }
  for (BlockWalk& walk : std::span(writes).first(write_count)) {
    walk.spread_over(turns);
    are_dense = are_dense && walk.is_dense(turns);
  }
  const std::uint64_t sampled = are_dense ? 1 : std::min(turns, kPeriod);
  std::uint64_t half_cycles = 0;
  for (std::uint64_t turn = 0; turn < sampled; ++turn) {
    half_cycles += half_cycles_of_turn(arch, std::span(reads).first(read_count),
                                       std::span(writes).first(write_count));
  }
  return half_cycles * turns / sampled;
}

std::uint32_t passes_over_blocks(std::span<const std::uint64_t> addresses) {
  Demands<kBlocksPerTurn> demands(kGroupsOf3510);
  for (const std::uint64_t address : addresses) {
    demands.add(address / kBlockBytes);
  }
  return demands.passes();
}

std::uint32_t passes_over_words(std::span<const std::uint64_t> addresses, std::uint64_t bytes,
                                std::uint64_t port_bytes) {
  Demands<128> demands(port_bytes / kWordBytes);
  for (const std::uint64_t address : addresses) {
    for (std::uint64_t word = address / kWordBytes; word * kWordBytes < address + bytes; ++word) {
      demands.add(word);
    }
  }
  return demands.passes();
}

}  // namespace shmsim
