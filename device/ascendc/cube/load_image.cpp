// Unfolding a feature map. L1 holds it as [channel group][height][width][channel], a group being
// 32 bytes of channels, or fewer in the last. The matrix has a row for each place of the window,
// and its columns run [channel group][window row][window column][channel].
#include "shmsim/ascendc/cube/load_image.h"

#include <algorithm>
#include <optional>

#include "device/ascendc/core/modes.h"
#include "device/ascendc/cube/fractal.h"
#include "device/os/leftovers.h"

namespace shmsim::ascendc {
namespace {

constexpr std::uint32_t kLargeWindow = 256;

// How the window moves along one axis of the map.
struct Slide {
  std::int64_t size;
  std::int64_t before;  // Padding.
  std::int64_t after;
  std::int64_t stride;
  std::int64_t window;
  std::int64_t dilation;

  std::int64_t places() const {
    const std::int64_t room = before + size + after - ((window - 1) * dilation + 1);
    return std::max<std::int64_t>(room, 0) / std::max<std::int64_t>(stride, 1) + 1;
  }
  // The furthest index that the window covers there.
  std::int64_t reach(std::int64_t place) const {
    return place * stride + (window - 1) * dilation - before;
  }
  // None in the padding.
  std::optional<std::int64_t> index(std::int64_t place, std::int64_t tap) const {
    const std::int64_t at = place * stride + tap * dilation - before;
    return at >= 0 && at < size ? std::optional(at) : std::nullopt;
  }
};

// The rows or the columns that a load takes from the matrix: pieces at a stride, laid end to end.
struct Cut {
  std::uint32_t start;
  std::uint32_t length;
  std::uint32_t unit;  // Each piece fills whole units.
  std::uint32_t pieces = 1;
  std::uint32_t stride = 0;

  std::uint32_t padded() const { return round_up(length, unit); }
  std::uint32_t total() const { return pieces * padded(); }
  std::uint32_t end() const { return start + (pieces - 1) * stride + length; }
  std::uint32_t source(std::uint32_t index) const {
    return start + index / padded() * stride + index % padded();
  }
};

struct Unfolding {
  Place to;
  Place from;
  std::uint32_t bits;
  std::uint32_t channels;
  Slide down;
  Slide across;
  Cut rows;
  Cut columns;
  std::uint64_t padding;
  std::uint32_t boundary;
  bool transposes;
  Fractals target = {};

  std::uint32_t group() const { return fractal_columns(bits); }
  std::uint64_t taps() const { return down.window * across.window; }
  std::uint64_t bytes_before_channel(std::uint64_t channel) const {
    return channel * down.size * across.size * bits / 8;
  }

  Fractals unfolded() const {
    const std::uint32_t side = transposes ? std::max<std::uint32_t>(group(), kFractalRows) : 1;
    return Fractals::nz(round_up(rows.total(), side) / kFractalRows,
                        round_up(columns.total(), side) / group());
  }

  // How many of a channel group's pixels lie behind all that the rows come from.
  std::uint64_t pixels_unread() const {
    const std::int64_t last = rows.source(rows.total() - 1);
    const std::int64_t y = std::max<std::int64_t>(down.reach(last / across.places()), 0);
    if (y >= down.size || down.stride == 0) {
      return 0;
    }
    const std::int64_t x =
        std::clamp<std::int64_t>(across.reach(last % across.places()), 0, across.size - 1);
    return (down.size - y) * across.size - x - 1;
  }

  // The channel groups that the columns come from. Kernels start a map in the middle of a larger
  // one, so the rest of the last group may lie outside L1.
  Extent source() const {
    const std::uint64_t first = round_down(columns.start / taps(), group());
    const std::uint64_t end =
        std::min<std::uint64_t>(round_up(ceil_div(columns.end(), taps()), group()), channels);
    const std::uint64_t last_width = end <= first ? 0 : (end - 1) % group() + 1;
    const std::uint64_t low =
        from.address + bytes_before_channel(std::min<std::uint64_t>(first, channels));
    const std::uint64_t high =
        from.address + bytes_before_channel(end) - pixels_unread() * last_width * bits / 8;
    return boundary != 0 && high > boundary ? Extent::contiguous(0, boundary)
                                            : Extent::contiguous(low, high - low);
  }

  // Fills the channels that one tap gives, from `column` on. Returns how many those are.
  std::uint32_t unfold_tap(Port& port, std::byte* matrix, std::uint32_t column) const {
    const std::uint64_t wanted = columns.source(column);
    const std::uint64_t channel = round_down(wanted / taps(), group());
    std::byte* top = matrix + unfolded().offset(0, column / group()) + column % group() * bits / 8;
    if (wanted >= channels * taps()) {
      const std::uint32_t rest = group() - column % group();
      for (std::uint32_t row = 0; row < rows.total(); ++row) {
        fill_with_leftovers({top + row * kBlockBytes, rest * bits / 8});
      }
      return rest;
    }
    const std::uint32_t width = std::min<std::uint64_t>(group(), channels - channel);
    const std::int64_t tap = (wanted - channel * taps()) / width;
    const std::uint32_t skipped = (wanted - channel * taps()) % width;
    const std::uint32_t count = std::min(width - skipped, group() - column % group());
    const std::uint64_t bytes = count * bits / 8;
    for (std::uint32_t row = 0; row < rows.total(); ++row) {
      const std::int64_t place = rows.source(row);
      const auto y = down.index(place / across.places(), tap / across.window);
      const auto x = across.index(place % across.places(), tap % across.window);
      if (!y || !x) {
        fill_elements(top + row * kBlockBytes, bytes, padding, ceil_div(bits, 8));
        continue;
      }
      const std::uint64_t address = from.address + bytes_before_channel(channel) +
                                    ((*y * across.size + *x) * width + skipped) * bits / 8;
      read_bytes(port, top + row * kBlockBytes,
                 {from.space, boundary != 0 ? address % boundary : address}, bytes);
    }
    return count;
  }

  void operator()(Port& port) const {
    const Fractals shape = unfolded();
    std::vector<std::byte> matrix(shape.offset(0, shape.columns));
    for (std::uint32_t column = 0; column < columns.total();) {
      column += unfold_tap(port, matrix.data(), column);
    }
    if (transposes) {
      transpose_fractals(bytes_at(port, to), target, matrix.data(), shape, bits);
    } else {
      copy_fractals(bytes_at(port, to), target, matrix.data(), shape);
    }
  }
};

Fractals target_of(const Core& core, const Unfolding& load, std::uint32_t stride) {
  Fractals target = load.transposes ? load.unfolded().transposed(load.bits) : load.unfolded();
  if (arch_of(core) == abi::Arch::dav_3510) {
    target.column_stride = stride != 0 ? stride : target.rows;
  } else if (load.to.space == Space::l0a) {
    target = Fractals::zz(target.rows, target.columns);
  }
  return target;
}

ImageModes& modes() { return Core::current().state<ImageModes>(); }

}  // namespace

void set_feature_map(AscendC::FmatrixMode side, FeatureMap map) {
  modes().maps.at(raw(side)) = map;
}
void set_image_padding(std::uint64_t bits) { modes().padding = bits; }
void set_image_boundary(std::uint32_t address) { modes().boundary = address; }
void set_image_repeat(AscendC::LoadDataRepeatParamWithStride repeat) { modes().repeat = repeat; }

void load_image(Operand to, Operand from, AscendC::LoadData3DParamsV2Pro params,
                std::uint32_t bits) {
  Core& core = Core::current();
  const ImageModes& set = modes();
  const FeatureMap& map = set.maps[params.fMatrixCtrl ? 1 : 0];
  const auto word = [&](int index) {
    return static_cast<std::uint16_t>(params.extConfig >> 16 * index);
  };
  const auto byte = [&](int index) {
    return static_cast<std::uint8_t>(params.filterConfig >> 8 * index);
  };
  Unfolding load = {.to = place_of(core, to),
                    .from = place_of(core, from),
                    .bits = bits,
                    .channels = params.channelSize,
                    .down = {map.height, map.top, map.bottom, byte(1),
                             byte(3) + params.filterSizeH * kLargeWindow, byte(5)},
                    .across = {map.width, map.left, map.right, byte(0),
                               byte(2) + params.filterSizeW * kLargeWindow, byte(4)},
                    .rows = {word(3), word(1), kFractalRows},
                    .columns = {word(2), word(0), fractal_columns(bits)},
                    .padding = set.padding,
                    .boundary = set.boundary,
                    .transposes = params.enTranspose || space_of(core, to.position) == Space::l0b};
  Cut& repeated = set.repeat.repeatMode == 0 ? load.rows : load.columns;
  repeated.pieces = set.repeat.repeatTime;
  repeated.stride = set.repeat.repeatStride * repeated.unit;
  if (load.bytes_before_channel(load.channels) == 0 || load.taps() == 0 || load.rows.total() == 0 ||
      load.columns.total() == 0 ||
      !admit_load(core, "LoadData", chip_table::LoadDataOfImage, load.to, load.from, bits)) {
    return;
  }
  if (params.enSmallK) {
    core.fail(FindingKind::unsupported,
              "gives LoadData enSmallK, which these chips no longer have");
  }
  load.target = target_of(core, load, set.repeat.dstStride);
  Operation operation("LoadData", Pipe::mte1);
  operation.touch(load.from.space, AccessMode::read, load.source(), true);
  core.issue(operation.writes(load.to.space, load.target.extent(load.to.address)), load);
}

}  // namespace shmsim::ascendc
