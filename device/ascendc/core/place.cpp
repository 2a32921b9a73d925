#include "device/ascendc/core/place.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace shmsim::ascendc {

void reach_across_pair(Core& core, const char* call, Place& to, Space from,
                       std::uint32_t sub_block) {
  const bool has_path = to.space == Space::ub ? from == Space::l1 || from == Space::l0c
                                              : to.space == Space::l1 && from == Space::ub;
  if (!has_path || core.has(to.space) || !core.has(from)) {
    return;
  }
  const bool has_link = arch_of(core) == abi::Arch::dav_3510;
  const abi::KernelType type = core.launch().kernel->type;
  to.owner = core.partner(sub_block);  // None once it has ended, and then nobody needs the data.
  if (!has_link ||
      !(type == abi::KernelType::mix_1_2 || (type == abi::KernelType::mix_1_1 && sub_block == 0))) {
    core.fail(
        FindingKind::unsupported,
        fmt::format("calls {} from {} to {}, which {}", call, name_of(from), name_of(to.space),
                    has_link ? "needs a __mix__ kernel that has the other core"
                             : "this chip does only in a kernel that has registered a Matmul"));
  }
}

void fill_elements(std::byte* into, std::uint64_t bytes, std::uint64_t value,
                   std::uint32_t element_bytes) {
  for (std::uint32_t bits = 8 * std::max(element_bytes, 1U); bits < 64; bits *= 2) {
    value = (value & ((std::uint64_t{1} << bits) - 1)) | value << bits;
  }
  std::uint64_t at = 0;
  for (; at + sizeof value <= bytes; at += sizeof value) {
    std::memcpy(into + at, &value, sizeof value);
  }
  for (; at < bytes; ++at, value >>= 8) {
    into[at] = static_cast<std::byte>(value);
  }
}

void report_beyond_limit(Core& core, const char* field, std::uint64_t value, std::uint64_t limit) {
  core.report(FindingKind::api_misuse, Gravity::certain, [&] {
    return fmt::format("passes a {} of {}; the hardware takes at most {}", field, value, limit);
  });
}

void fail_misaligned(Core& core, const char* call, Place place, std::uint64_t unit) {
  core.fail(FindingKind::misaligned,
            fmt::format("gives {} an operand at byte {} of {}, which is not a multiple of {}", call,
                        place.address, name_of(place.space), unit));
}

void report_source_outside(Core& core, const char* call, const Operand& operand) {
  const Space space = space_of(core, operand.position);
  if (core.has(space)) {
    core.report(FindingKind::out_of_bounds, Gravity::fault, [&] {
      return fmt::format(
          "gives {} a source at byte {} of {}, but InitBuffer ended that tensor's buffer at byte "
          "{}",
          call, operand.address, name_of(space), operand.buffer_end);
    });
  }
}

void report_buffer_overrun(Core& core, const char* call, const Operand& operand,
                           std::uint64_t end) {
  const Space space = space_of(core, operand.position);
  const bool hits_next = operand.buffer_end < core.state<GivenOut>().ends[raw(space)];
  core.report(FindingKind::out_of_bounds, hits_next ? Gravity::certain : Gravity::fault, [&] {
    return fmt::format(
        "writes {} bytes past the end of a tensor's buffer with {}: InitBuffer ended it at byte {} "
        "of {}{}",
        end - operand.buffer_end, call, operand.buffer_end, name_of(space),
        hits_next ? ", and gave what follows to another buffer" : "");
  });
}

}  // namespace shmsim::ascendc
