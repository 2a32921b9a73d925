#include "runtime/aclshmem/kernel/mte.h"

#include <fmt/core.h>

#include <algorithm>

#include "device/ascendc/core/control.h"
#include "device/settings/settings.h"
#include "device/timing/figures.h"
#include "shmsim/ascendc/control.h"

namespace shmsim::shmem {
namespace {

using ascendc::CopySide;
using ascendc::RowCopy;

constexpr std::uint64_t kMostRows = 4095;             // Of one DataCopyPad.
constexpr std::uint64_t kUbTransferEnd = 192 * kKiB;  // On every chip.
// A run stays short enough for the cores of a kernel to share the memory system in time order.
constexpr std::uint64_t kLongestRun = kMiB;

// The pipes' side of one call.
class Pipeline {
 public:
  Pipeline(const Caller& caller, const Route& route, Staging staging)
      : caller_(caller), core_(caller.core()), route_(route), staging_(staging) {}

  void load(CopySide ub, CopySide gm, std::uint64_t row_bytes, std::uint64_t rows) const {
    RowCopy copy = row_copy(ub, gm, row_bytes, rows);
    copy.padding = ascendc::Padding::to_whole_blocks(row_bytes, std::min(route_.element_bytes, 8U));
    copy.bypasses_l2 = route_.from_uncached;
    issue_copy(core_, copy);
  }

  void store(CopySide gm, CopySide ub, std::uint64_t row_bytes, std::uint64_t rows) const {
    RowCopy copy = row_copy(gm, ub, row_bytes, rows);
    copy.atomic = core_.state<ascendc::Control>().atomic(copy.name);
    copy.bypasses_l2 = route_.to_uncached;
    issue_copy(core_, copy);
  }

  void pair(Pipe before, Pipe after) const {
    core_.set_flag(before, after, EventId{staging_.event});
    core_.wait_flag(before, after, EventId{staging_.event});
  }

  void through_staging(CopySide to, CopySide from, std::uint64_t row_bytes,
                       std::uint64_t rows) const {
    const std::uint64_t padded = round_up(row_bytes, kBlockBytes);
    caller_.check_staging(staging_.offset, padded * rows);
    const CopySide buffer{{Space::ub, staging_.offset}, static_cast<std::int64_t>(padded)};
    load(buffer, from, row_bytes, rows);
    pair(Pipe::mte2, Pipe::mte3);
    store(to, buffer, row_bytes, rows);
  }

  // Several whole chunks as one load and one store, which copies them directly. Only for chunks
  // that have another before them, and whose bytes in the buffer a later one overwrites: then no
  // access of the program can tell.
  void past_staging(std::uint64_t at, std::uint64_t chunk_bytes, std::uint64_t chunks) const {
    const GmRange to{route_.target().start + at, chunks * chunk_bytes};
    const GmRange from{route_.source().start + at, to.bytes};
    const Extent buffer = Extent::contiguous(staging_.offset, chunk_bytes);
    // The waits between the chunks go with the side that uses the link, and leave it to others.
    const std::uint64_t waits = (chunks - 1) * chunk_latency();

    Operation in = operation(Pipe::mte2, route_.from_uncached);
    in.work.amount = route_.puts ? 0 : waits;
    core_.issue(in.reads(from).writes(Space::ub, buffer), [](Port&) {});
    pair(Pipe::mte2, Pipe::mte3);
    Operation out = operation(Pipe::mte3, route_.to_uncached);
    out.work.amount = route_.puts ? waits : 0;
    core_.issue(out.reads(Space::ub, buffer).writes(to),
                [to, from, whole = route_.row_bytes](Port& port) {
                  port.copy(to.start, from.start, to.bytes, whole);
                });
  }

 private:
  RowCopy row_copy(CopySide to, CopySide from, std::uint64_t row_bytes, std::uint64_t rows) const {
    return {.name = caller_.call().name,
            .to = to,
            .from = from,
            .row_bytes = row_bytes,
            .rows = static_cast<std::uint32_t>(rows),
            .via_tensor = route_.via_tensor,
            .stages = route_.from.place.space == route_.to.place.space};
  }

  Operation operation(Pipe pipe, bool uncached) const {
    Operation operation(caller_.call().name, pipe);
    operation.via_tensor = route_.via_tensor;
    operation.bypasses_l2 = uncached;
    operation.stages = true;
    return operation;
  }

  // In cycles: what a chunk waits for its load and its store, beyond the time of its bytes.
  std::uint64_t chunk_latency() const {
    const TimingFigures& figures = *core_.chip().figures;
    const bool crosses_link = route_.pe != caller_.instance().self();
    return (figures.memory.miss_latency + figures.memory.store_latency +
            (crosses_link ? 2 * figures.links.port.latency : Duration{})) /
           core_.chip().cycle;
  }

  const Caller& caller_;
  Core& core_;
  const Route& route_;
  Staging staging_;
};

CopySide advanced(CopySide side, std::uint64_t bytes) {
  return {side.place + bytes, side.row_stride};
}

std::uint64_t elements_in(const Caller& caller, const Route& route, Staging staging) {
  if (staging.bytes < route.element_bytes) {
    caller.fail(FindingKind::api_misuse,
                {fmt::format("with a staging buffer of {} bytes, too small for one element of {}",
                             staging.bytes, route.element_bytes),
                 {advice("the size is in bytes; for a LocalTensor it is the tensor's length")}});
  }
  return staging.bytes / route.element_bytes;
}

void check_row_count(const Caller& caller, const Route& route) {
  if (route.rows > kMostRows) {
    caller.fail(FindingKind::api_misuse,
                {fmt::format("for {} rows, but one copy moves at most {}", route.rows, kMostRows)});
  }
}

// In UB the hardware pads each row to whole blocks, and counts the gap behind it in whole blocks.
std::int64_t stride_in_ub(const Caller& caller, const Route& route, std::uint64_t asked) {
  const std::uint64_t padded = round_up(route.row_bytes, kBlockBytes);
  if (route.rows == 1) {
    return static_cast<std::int64_t>(padded);
  }
  const std::uint64_t stride = padded + round_down(asked - route.row_bytes, kBlockBytes);
  if (stride != asked) {
    caller.report(FindingKind::misaligned, Gravity::fault, [&]() -> Complaint {
      return {
          fmt::format("for rows of {} bytes that start {} bytes apart in UB, but the copy takes "
                      "them to start {} apart",
                      route.row_bytes, asked, stride),
          {advice("in UB a row, and the gap behind it, must be multiples of 32 bytes")}};
    });
  }
  return static_cast<std::int64_t>(stride);
}

}  // namespace

void copy_in_chunks(const Caller& caller, const Route& route, Staging staging) {
  const Pipeline pipeline(caller, route, staging);
  const std::uint64_t chunk = elements_in(caller, route, staging) * route.element_bytes;
  const std::uint64_t whole_chunks = route.row_bytes / chunk;
  const bool may_bypass = whole_chunks > 2 && !settings().runs_late() &&
                          !route.target().overlaps(route.source()) &&
                          !caller.core().state<ascendc::Control>().atomic(caller.call().name);
  for (std::uint64_t done = 0; done * chunk < route.row_bytes;) {
    const std::uint64_t at = done * chunk;
    if (done != 0) {
      pipeline.pair(Pipe::mte3, Pipe::mte2);
    }
    if (may_bypass && done != 0 && done + 1 < whole_chunks) {
      const std::uint64_t run = std::min(whole_chunks - 1 - done, ceil_div(kLongestRun, chunk));
      pipeline.past_staging(at, chunk, run);
      done += run;
    } else {
      pipeline.through_staging(advanced(route.to, at), advanced(route.from, at),
                               std::min(chunk, route.row_bytes - at), 1);
      ++done;
    }
  }
}

void copy_rows(const Caller& caller, const Route& route, Staging staging) {
  check_row_count(caller, route);
  const std::uint64_t needed = round_up(route.row_bytes, kBlockBytes) * route.rows;
  if (needed > round_up(staging.bytes, kBlockBytes)) {
    caller.report(FindingKind::out_of_bounds, Gravity::fault, [&]() -> Complaint {
      return {fmt::format("for {} rows that overwrite {} bytes of UB, from a staging buffer of {}",
                          route.rows, needed, staging.bytes),
              {advice("a strided transfer stages all its rows at once, each padded to 32 bytes")}};
    });
  }
  Pipeline(caller, route, staging)
      .through_staging(route.to, route.from, route.row_bytes, route.rows);
}

// Each element takes a whole block, so this overwrites far more of UB than the buffer's size.
void copy_elements(const Caller& caller, const Route& route, Staging staging) {
  const Pipeline pipeline(caller, route, staging);
  const std::uint64_t chunk = std::min(elements_in(caller, route, staging), kMostRows);
  for (std::uint64_t done = 0; done < route.rows; done += chunk) {
    pipeline.through_staging(advanced(route.to, done * route.to.row_stride),
                             advanced(route.from, done * route.from.row_stride), route.row_bytes,
                             std::min(chunk, route.rows - done));
    pipeline.pair(Pipe::mte3, Pipe::mte2);
  }
}

void copy_with_ub(const Caller& caller, const Route& route) {
  check_row_count(caller, route);
  const bool into_ub = route.to.place.space == Space::ub;
  CopySide ub = into_ub ? route.to : route.from;
  ub.row_stride = stride_in_ub(caller, route, ub.row_stride);
  const std::uint64_t bytes = (route.rows - 1) * ub.row_stride + route.row_bytes;
  if (ub.place.address + bytes > kUbTransferEnd) {
    return caller.report(FindingKind::out_of_bounds, Gravity::certain, [&]() -> Complaint {
      return {fmt::format("for UB bytes [{}, {}), which pass 192 KiB, so the call does nothing",
                          ub.place.address, ub.place.address + bytes)};
    });
  }
  caller.check_staging(ub.place.address, bytes);
  const Pipeline pipeline(caller, route, {});
  if (into_ub) {
    pipeline.load(ub, route.from, route.row_bytes, route.rows);
  } else {
    pipeline.store(route.to, ub, route.row_bytes, route.rows);
  }
}

void copy_value(Core& core, const char* call, const ValueCopy& copy, Staging staging) {
  const LocalAddress buffer{staging.offset};
  core.store(buffer, &copy.bits, copy.to.bytes, {.stages = true});
  core.order(Pipe::scalar, Pipe::mte3);
  ascendc::issue_copy(core, {.name = call,
                             .to = {ascendc::in_gm(copy.to.start)},
                             .from = {ascendc::in_ub(buffer)},
                             .row_bytes = copy.to.bytes,
                             .atomic = copy.atomic,
                             .signals = copy.signals,
                             .stages = true});
}

void add_by_mte(const Caller& caller, GmRange word, ElementType type, std::uint64_t bits,
                bool signals) {
  const Staging staging = caller.configured(Engine::mte);
  caller.check_staging(staging.offset, word.bytes);
  copy_value(caller.core(), caller.call().name,
             {word, bits, {ascendc::AtomicKind::add, type}, signals}, staging);
  ascendc::set_atomic_kind(ascendc::AtomicKind::none);
}

void copy_value_out(void* to, uint64_t bits, uint32_t bytes, Staging staging) {
  Core& core = Core::current();
  if (core.has(Space::ub)) {
    copy_value(core, "aclshmemi_set_value", {{gm_address(to), bytes}, bits}, staging);
  }
}

}  // namespace shmsim::shmem
