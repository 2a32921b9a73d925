// Calls that only move elements: changes of axes and formats, and padding.
#include <array>
#include <cstring>

#include "device/ascendc/library/routine.h"
#include "shmsim/ascendc/vector/rearrange.h"

namespace shmsim::ascendc::library {
namespace {

constexpr std::size_t kAxisCount = 4;
using Lengths = std::array<std::uint64_t, kAxisCount>;

// Where the element at four coordinates lies. Padding starts as zeros.
struct Arrangement {
  std::uint64_t size;
  std::function<std::uint64_t(const Lengths&)> index_of;
};

// The axes in this order, the last of them padded to a multiple of `unit`.
Arrangement ordered(Lengths lengths, const std::array<int, kAxisCount>& order,
                    std::uint64_t unit = 1) {
  lengths[order.back()] = round_up(lengths[order.back()], unit);
  Lengths strides{};
  std::uint64_t size = 1;
  for (std::size_t place = kAxisCount; place-- > 0;) {
    strides[order[place]] = size;
    size = std::min(size * lengths[order[place]], kGiB);  // Capped, so that it cannot wrap round.
  }
  return {size, [strides](const Lengths& at) {
            return at[0] * strides[0] + at[1] * strides[1] + at[2] * strides[2] +
                   at[3] * strides[3];
          }};
}

// The last two axes in this order are matrices in the NZ format, with strips `width` wide.
Arrangement in_strips(const Lengths& lengths, const std::array<int, kAxisCount>& order,
                      std::uint64_t width = kFractalSide, std::uint64_t row_unit = kFractalSide) {
  const std::uint64_t rows = round_up(lengths[order[2]], row_unit);
  const std::uint64_t matrix = rows * round_up(lengths[order[3]], width);
  return {lengths[order[0]] * lengths[order[1]] * matrix, [=](const Lengths& at) {
            const std::uint64_t column = at[order[3]];
            return (at[order[0]] * lengths[order[1]] + at[order[1]]) * matrix +
                   (column / width * rows + at[order[2]]) * width + column % width;
          }};
}

// Of the axes B, N, S and D, the second and the last become one.
Arrangement with_heads_joined(const Lengths& lengths, bool is_fractal) {
  const Lengths joined{lengths[0], 1, lengths[2], lengths[1] * lengths[3]};
  const Arrangement whole =
      is_fractal ? in_strips(joined, {0, 1, 2, 3}) : ordered(joined, {0, 1, 2, 3}, kFractalSide);
  return {whole.size, [=](const Lengths& at) {
            return whole.index_of({at[0], 0, at[2], at[1] * lengths[3] + at[3]});
          }};
}

Rows line_of_size(const Arrangement& arrangement) {
  return line_of(static_cast<std::uint32_t>(std::min(arrangement.size, kGiB)));
}

void move_elements(Routine& routine, const Lengths& lengths, const Vector& result,
                   const Arrangement& to, const Vector& source, const Arrangement& from,
                   const ScratchNeed& scratch, bool in_place) {
  const std::uint64_t count = lengths[0] * lengths[1] * lengths[2] * lengths[3];
  routine.require(count != 0, "an empty shape, or a tiling that nothing has filled in");
  const Tile x = routine.reads(source, {line_of_size(from), from.size != count});
  const Tile out = routine.writes(result, line_of_size(to));
  routine.run({4, out.bytes_of(out.size()), scratch, in_place}, [=](std::byte* ub) {
    const std::uint64_t width = x.bytes_of(1);
    std::vector<std::byte> moved(out.bytes_of(out.size()));
    for (std::uint64_t index = 0; index < count; ++index) {
      Lengths at{};
      for (std::uint64_t axis = kAxisCount, rest = index; axis-- > 0; rest /= lengths[axis]) {
        at[axis] = rest % lengths[axis];
      }
      std::memcpy(&moved[to.index_of(at) * width], ub + x.start + from.index_of(at) * width, width);
    }
    std::memcpy(ub + out.start, moved.data(), moved.size());
  });
}

}  // namespace

void transpose_axes(const Call& call, std::uint32_t number, const std::uint32_t (&axes)[4],
                    const Vector& result, const Vector& source) {
  using enum AscendC::TransposeType;
  Routine routine(call);
  if (!routine) {
    return;
  }
  const auto type = static_cast<AscendC::TransposeType>(number);
  const bool is_newer = type >= TRANSPOSE_ND2ND_021;
  routine.require(!is_newer || routine.has_registers(), "a TransposeType that only dav-3510 has");
  const bool has_heads = type < TRANSPOSE_ND2ND_ONLY;
  const Lengths n = has_heads
                        ? Lengths{axes[0], axes[1], axes[2], axes[3]}
                        : Lengths{1, type == TRANSPOSE_ND2ND_ONLY ? 1 : axes[0], axes[1], axes[2]};
  const Arrangement own = has_heads ? in_strips(n, {0, 1, 2, 3}) : ordered(n, {0, 1, 2, 3});
  const auto move = [&](const Arrangement& to, const Arrangement& from) {
    move_elements(routine, n, result, to, source, from, has_heads ? kOneBlock : ScratchNeed{},
                  !is_newer);
  };
  switch (type) {
    case TRANSPOSE_NZ2ND_0213:
      return move(ordered(n, {0, 2, 1, 3}, kFractalSide), own);
    case TRANSPOSE_NZ2NZ_0213:
      return move(in_strips(n, {0, 2, 1, 3}), own);
    case TRANSPOSE_NZ2NZ_012_WITH_N:
      return move(own, with_heads_joined(n, true));
    case TRANSPOSE_NZ2ND_012_WITH_N:
      return move(ordered(n, {0, 1, 2, 3}, kFractalSide), with_heads_joined(n, true));
    case TRANSPOSE_NZ2ND_012_WITHOUT_N:
      return move(with_heads_joined(n, false), own);
    case TRANSPOSE_NZ2NZ_012_WITHOUT_N:
      return move(with_heads_joined(n, true), own);
    case TRANSPOSE_ND2ND_ONLY:
      routine.require(n[2] % kFractalSide == 0 && n[3] % kFractalSide == 0,
                      "a matrix whose sides are not multiples of 16");
      [[fallthrough]];
    case TRANSPOSE_ND2ND_021:
      return move(ordered(n, {0, 1, 3, 2}), own);
    case TRANSPOSE_ND2ND_102:
      return move(ordered(n, {0, 2, 1, 3}), own);
    case TRANSPOSE_ND2ND_210:
      return move(ordered(n, {0, 3, 2, 1}), own);
    case TRANSPOSE_ND2NZ_WITH_INTLV:
      return move(in_strips(n, {0, 1, 2, 3}, kBlockBytes, 1), own);
    default:
      routine.require(false, "a TransposeType that it does not take with a tiling");
  }
}

void convert_format(const Call& call, bool fractal, bool to_plain, const std::uint32_t (&axes)[5],
                    const Vector& result, const Vector& source) {
  Routine routine(call);
  if (!routine) {
    return;
  }
  // N, C, D, and H and W as one.
  const Lengths n{axes[0], axes[1], axes[2], std::uint64_t{axes[3]} * axes[4]};
  const Arrangement plain = ordered(n, {0, 1, 2, 3}, kFractalSide);
  const std::uint64_t strips = ceil_div(n[1], kFractalSide);
  const std::uint64_t batch = fractal ? round_up(n[0], kFractalSide) : n[0];
  const Arrangement split{
      batch * n[2] * strips * n[3] * kFractalSide, [=](const Lengths& at) {
        const std::uint64_t pixel = (at[2] * strips + at[1] / kFractalSide) * n[3] + at[3];
        const std::uint64_t block =
            fractal ? pixel * batch + at[0] : at[0] * n[2] * strips * n[3] + pixel;
        return block * kFractalSide + at[1] % kFractalSide;
      }};
  move_elements(routine, n, result, to_plain ? plain : split, source, to_plain ? split : plain,
                kOneBlock, false);
}

void repitch(const Call& call, const Rows& rows, std::uint32_t left, std::uint32_t pitch,
             const Vector& value, const Vector& result, const Vector& source) {
  Routine routine(call);
  if (!routine) {
    return;
  }
  routine.require(rows.pitch != 0, "a tiling that nothing has filled in");
  routine.require(rows.columns <= rows.pitch && left + rows.columns <= pitch,
                  "more padding than its rows have room for");
  const Tile x = routine.reads(source, rows);
  const Tile out = routine.writes(result, Rows{rows.count, pitch, pitch});
  const ScratchNeed scratch = pitch == rows.pitch ? ScratchNeed{} : kOneBlock;
  routine.run({4, out.bytes_of(out.size()), scratch}, [=](std::byte* ub) {
    const std::vector<std::uint64_t> elements = x.bits(ub);
    std::vector<std::uint64_t> placed(out.size(), value.at.address);
    for (std::size_t index = 0; index < elements.size(); ++index) {
      placed[index / rows.columns * pitch + left + index % rows.columns] = elements[index];
    }
    out.store(ub, placed);
  });
}

}  // namespace shmsim::ascendc::library
