// Calls that choose elements by a mask.
#include "device/ascendc/library/routine.h"

namespace shmsim::ascendc::library {

void drop_out(const Call& call, const Rows& rows, bool by_bits, std::uint32_t mask_pitch,
              float kept_share, const Vector& result, const Vector& source, const Vector& mask) {
  Routine routine(call);
  if (!routine || rows.count == 0) {
    return;
  }
  routine.require_rows(rows, source.type);
  routine.require(mask_pitch >= rows.columns, "a mask whose rows are shorter than the source's");
  const std::uint32_t per_byte = by_bits ? 8 : 1;
  const Tile x = routine.reads(source, rows);
  const std::uint64_t span = std::uint64_t{rows.count - 1} * mask_pitch + rows.columns;
  const Tile choices = routine.reads(
      mask,
      {line_of(static_cast<std::uint32_t>(ceil_div(span, per_byte))), mask_pitch != rows.columns});
  const Tile out = routine.writes(result, rows);
  const Effort effort{by_bits ? 2U : 4U, x.bytes_of(x.size()), by_bits ? ScratchNeed{} : kOneBlock};
  routine.run(effort, [=](std::byte* ub) {
    std::vector<float> values = x.floats(ub);
    const std::vector<std::uint64_t> bytes = choices.bits(ub);
    for (std::size_t index = 0; index < values.size(); ++index) {
      const std::size_t at = index / rows.columns * mask_pitch + index % rows.columns;
      const bool keeps = (by_bits ? bytes[at / 8] >> at % 8 & 1 : bytes[at]) != 0;
      values[index] = keeps ? values[index] * (1 / kept_share) : 0;
    }
    out.store(ub, values);
  });
}

void select_by_mask(const Call& call, const Rows& rows, std::uint32_t mask_pitch,
                    const Vector& result, const Vector& if_zero, const Vector& otherwise,
                    const Vector& mask) {
  Routine routine(call);
  if (!routine || rows.count == 0) {
    return;
  }
  const Rows mask_rows{rows.count, rows.columns, mask_pitch};
  routine.require_rows(rows, result.type);
  routine.require_rows(mask_rows, mask.type);
  const Tile first = routine.reads(if_zero, rows);
  const Tile second = routine.reads(otherwise, rows);
  const Tile choices = routine.reads(mask, mask_rows);
  const Tile out = routine.writes(result, rows);
  routine.run({3, out.bytes_of(out.size()), kOneBlock}, [=](std::byte* ub) {
    std::vector<std::uint64_t> chosen = first.bits(ub);
    const std::vector<std::uint64_t> others = second.bits(ub);
    const std::vector<std::uint64_t> flags = choices.bits(ub);
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      chosen[index] = flags[index] == 0 ? chosen[index] : others[index];
    }
    out.store(ub, chosen);
  });
}

}  // namespace shmsim::ascendc::library
