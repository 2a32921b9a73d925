#include "device/ascendc/vector/walk.h"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace shmsim::ascendc {
namespace {

using Bytes = std::bitset<8192>;

Bytes bytes_used(const Stream& stream, const Walk& walk) {
  const std::uint64_t size = bits_of(stream.type) / 8;
  Bytes used;
  for (std::uint64_t repeat = 0; repeat < walk.repeats; ++repeat) {
    for (std::uint64_t byte = 0; byte < kRepeatBytes; ++byte) {
      if (walk.mask_of(repeat)[byte / size]) {
        used.set(stream.start + repeat * stream.repeat_stride + byte / 32 * stream.block_stride +
                 byte % 32);
      }
    }
  }
  return used;
}

TEST(Walk, AnnouncesExactlyItsBytesOrElseABound) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const ElementType type = random() % 2 == 0 ? ElementType::float16 : ElementType::float32;
    const std::uint32_t lanes = 8 * kRepeatBytes / bits_of(type);
    const Stream stream{64, type, random() % 3 * 32, random() % 20 * 32};
    const LaneMask masks[] = {LaneMask::leading(1 + random() % lanes),
                              LaneMask{{0x0001000100010001}}, LaneMask{{random()}}};
    const int form = trial % 4;
    const Walk walk = form == 3 ? Walk::dense(lanes, 1 + random() % 300)
                                : Walk::uniform(lanes, 1 + random() % 4, masks[form]);

    Operation operation("test", Pipe::vector);
    stream.announce(operation, AccessMode::read, walk);
    Bytes exact;
    Bytes bound;
    for (const Access& access : operation.accesses()) {
      access.extent.for_each_row([&](std::uint64_t start) {
        (access.loose ? bound : exact) |= ~Bytes{} >> (exact.size() - access.extent.row_bytes)
                                                          << start;
      });
    }
    const Bytes used = bytes_used(stream, walk);
    ASSERT_TRUE((used & ~(exact | bound)).none()) << "unannounced bytes in trial " << trial;
    ASSERT_TRUE((exact & ~used).none()) << "untouched bytes in trial " << trial;
    ASSERT_TRUE(form != 0 || bound.none()) << "a leading mask is loose in trial " << trial;
    ASSERT_LE(operation.accesses().size(), 2U);
  }
}

}  // namespace
}  // namespace shmsim::ascendc
