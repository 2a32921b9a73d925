#include "runtime/hccl/context.h"

#include <fmt/core.h>

#include "device/core/device.h"
#include "runtime/hccl/communicator.h"
#include "runtime/job/backing.h"

namespace shmsim::hccl {
namespace {

struct Header {
  std::uint64_t workspace;
  std::uint64_t workspace_bytes;
  std::uint32_t rank;
  std::uint32_t ranks;
  std::uint64_t window_bytes;
};

// The 910B and the 950 follow the header with two tables: input windows, then output windows.
constexpr std::uint32_t kShortTable = 32;
constexpr std::uint32_t kLongTable = 64;
constexpr std::uint64_t kFlatBytes = 12 * kKiB;

// The 910C has its own windows here, and for each peer a pointer to a Relation.
struct Linked {
  Header header;
  GmAddress input;
  GmAddress output;
  char name[128];
  std::uint64_t status_bytes;
  GmAddress status;
  std::uint32_t pointers_at;
  std::uint32_t pointer_bytes;
};
struct Pointers {
  GmAddress on_host;
  GmAddress on_device;
};
struct alignas(64) Relation {
  std::uint32_t rank;
  std::uint32_t world_rank;
  GmAddress input;
  GmAddress output;
  GmAddress status;
};
constexpr std::uint32_t kPointersAt = 2984;
constexpr std::uint64_t kRelationsAt = 2 * kMiB + 32 * kKiB;  // Past the vendor's longest record.

bool is_linked() { return chip().soc_name.starts_with("Ascend910_93"); }

std::uint32_t table_length() {
  return chip().arch == abi::Arch::dav_3510 ? kLongTable : kShortTable;
}

void write_linked(const Communicator& from, const Window& memory) {
  const GmAddress start = from.context();
  auto& record = backing<Linked>(memory, start);
  record.input = from.window(from.rank(), WindowKind::input);
  record.output = from.window(from.rank(), WindowKind::output);
  from.name().copy(record.name, sizeof record.name - 1);
  record.status_bytes = Communicator::kStatusBytes;
  record.status = from.window(from.rank(), WindowKind::status);
  record.pointers_at = kPointersAt;
  record.pointer_bytes = sizeof(Pointers);
  backing<std::uint32_t>(memory, start + (kPointersAt - sizeof(std::uint32_t))) = from.ranks();
  for (std::uint32_t rank = 0; rank < from.ranks(); ++rank) {
    const GmAddress relation = start + kRelationsAt + rank * sizeof(Relation);
    backing<Pointers>(memory, start + kPointersAt + rank * sizeof(Pointers)).on_device = relation;
    backing<Relation>(memory, relation) = {rank, rank, from.window(rank, WindowKind::input),
                                           from.window(rank, WindowKind::output),
                                           from.window(rank, WindowKind::status)};
  }
}

// Projects for the 950 differ on the tables' length. Up to 32 ranks, both find their windows.
void write_tables(const Communicator& from, const Window& memory) {
  GmAddress* table = &backing<GmAddress>(memory, from.context() + sizeof(Header));
  for (std::uint32_t rank = 0; rank < std::min(from.ranks(), kShortTable); ++rank) {
    table[rank] = from.window(rank, WindowKind::input);
    table[table_length() + rank] = from.window(rank, WindowKind::output);
    table[kShortTable + rank] = from.window(rank, WindowKind::output);
  }
}

}  // namespace

std::uint64_t context_bytes(std::uint32_t ranks) {
  return is_linked() ? kRelationsAt + ranks * sizeof(Relation) : kFlatBytes;
}

void write_context(const Communicator& communicator) {
  const Window& memory = communicator.device().memory();
  backing<Header>(memory, communicator.context()) = {
      0, 0, communicator.rank(), communicator.ranks(), communicator.window_bytes()};
  (is_linked() ? write_linked : write_tables)(communicator, memory);
}

void require_room_in_context(const Communicator& communicator) {
  if (!is_linked() && communicator.ranks() > kShortTable) {
    throw Refusal{
        HCCL_E_NOT_SUPPORT,
        fmt::format("the context of an {} holds the windows of {} ranks, and there are {}",
                    chip().soc_name, kShortTable, communicator.ranks())};
  }
}

}  // namespace shmsim::hccl
