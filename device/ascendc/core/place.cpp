#include "device/ascendc/core/place.h"

#include <fmt/core.h>

namespace shmsim::ascendc {

void fail_misaligned(Core& core, const char* call, Place place, std::uint64_t unit) {
  core.fail(FindingKind::misaligned,
            fmt::format("gives {} an operand at byte {} of {}, which is not a multiple of {}", call,
                        place.address, name_of(place.space), unit));
}

void report_buffer_overrun(Core& core, const char* call, const Operand& operand,
                           std::uint64_t end) {
  core.report(FindingKind::out_of_bounds, Gravity::fault, [&] {
    return fmt::format(
        "writes {} bytes past the end of a tensor's buffer with {}: InitBuffer ended it at byte {} "
        "of {}",
        end - operand.buffer_end, call, operand.buffer_end,
        name_of(space_of(core, operand.position)));
  });
}

}  // namespace shmsim::ascendc
