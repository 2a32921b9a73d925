#include "runtime/aclshmem/kernel/route.h"

#include <fmt/core.h>

namespace shmsim::shmem {
namespace {

// From the first byte of a side to the end of its last row. Saturates, so no heap can hold it.
std::uint64_t reach(const Shape& shape, std::int64_t stride) {
  using Wide = unsigned __int128;
  constexpr Wide kFarTooMuch = Wide{1} << 60;
  const Wide elements = Wide{shape.rows - 1} * static_cast<std::uint64_t>(stride) + shape.length;
  return std::min(std::min(elements, kFarTooMuch) * shape.element_bytes, kFarTooMuch);
}

void check_strides(const Caller& caller, const Shape& shape) {
  const std::int64_t least = std::min(shape.to_stride, shape.from_stride);
  if (shape.rows > 1 && least < static_cast<std::int64_t>(shape.length)) {
    caller.fail(FindingKind::api_misuse,
                {fmt::format("with a stride of {} elements, but a row has {}", least, shape.length),
                 {advice("strides run from the start of one row to the start of the next")}});
  }
}

// The library may choose RDMA for any peer once it is enabled, and RDMA knows only the heap.
void check_for_rdma(const Caller& caller, Engine engine, GmAddress local, const char* role) {
  if (!caller.instance().heap_holding(local)) {
    const Gravity gravity = engine == Engine::rdma ? Gravity::certain : Gravity::fault;
    caller.report(FindingKind::not_symmetric, gravity, [&] {
      Complaint complaint = caller.not_symmetric(local, role);
      complaint.notes.push_back(advice("with RDMA enabled, both sides must be symmetric"));
      return complaint;
    });
  }
}

}  // namespace

std::optional<Route> find_route(const Caller& caller, Engine engine, const Transfer& transfer,
                                Choice choice) {
  const Shape& shape = transfer.shape;
  const PeId pe = caller.peer(transfer.pe);
  if (shape.length == 0 || shape.rows == 0 || !caller.can_use(engine, pe)) {
    return std::nullopt;
  }
  check_strides(caller, shape);

  const auto resolve = [&](const Side& side, std::int64_t stride, bool remote,
                           const char* role) -> ascendc::CopySide {
    const std::int64_t stride_bytes = stride * shape.element_bytes;
    const GmRange range{GmAddress{side.address}, reach(shape, stride)};
    if (side.in_ub) {
      return {{Space::ub, side.address}, stride_bytes};
    }
    if (remote) {
      return {ascendc::in_gm(caller.on_peer(pe, range, role)), stride_bytes};
    }
    caller.check_local(range, role);
    if (engine == Engine::rdma ||
        (choice == Choice::library && caller.instance().enabled(Engine::rdma))) {
      check_for_rdma(caller, engine, range.start, role);
    }
    return {ascendc::in_gm(range.start), stride_bytes};
  };
  const bool puts = transfer.direction == Direction::put;
  return Route{resolve(transfer.to, shape.to_stride, puts, "destination"),
               resolve(transfer.from, shape.from_stride, !puts, "source"),
               shape.length * shape.element_bytes,
               shape.rows,
               shape.element_bytes,
               pe,
               transfer.to.tensor,
               transfer.to.uncached,
               transfer.from.uncached,
               puts};
}

}  // namespace shmsim::shmem
