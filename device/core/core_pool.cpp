#include "device/core/core_pool.h"

#include <algorithm>
#include <cstring>

#include "device/core/device.h"

namespace shmsim {

BlockShape BlockShape::of(abi::KernelType type) {
  using enum abi::KernelType;
  const bool has_cube = type != vector_only && type != mix_0_1;
  const bool has_vector = type != cube_only && type != mix_1_0 && type != unified;
  return {has_cube ? 1U : 0U, type == mix_1_2 ? 2U : has_vector ? 1U : 0U, type == unified};
}

CorePool::CorePool(Device& device)
    : device_(device),
      cubes_(device.chip().cube_cores),
      seats_(cubes_ + device.chip().vector_cores),
      is_free_(seats_.size(), 1) {}

std::uint32_t CorePool::most(BlockShape shape) const {
  return shape.cube > 0 ? cubes_ : static_cast<std::uint32_t>(seats_.size()) - cubes_;
}

template <typename Visit>
void CorePool::for_each_seat(BlockShape shape, std::uint32_t place, Visit visit) const {
  if (shape.cube > 0) {
    visit(place);
  }
  for (std::uint32_t i = 0; i < shape.vector; ++i) {
    visit(cubes_ + (shape.cube > 0 ? 2 * place + i : place));
  }
}

// In a long launch few are, and memchr finds them quickly.
template <typename Visit>
void CorePool::for_each_free_place(BlockShape shape, Visit visit) const {
  const std::uint8_t* const first = is_free_.data() + (shape.cube > 0 ? 0 : cubes_);
  const std::uint32_t places = most(shape);
  for (std::uint32_t place = 0; place < places; ++place) {
    const void* found = std::memchr(first + place, 1, places - place);
    if (found == nullptr) {
      return;
    }
    place = static_cast<const std::uint8_t*>(found) - first;
    Time free_at{};
    for_each_seat(shape, place, [&](std::uint32_t seat) {
      const Time idle_since = seats_[seat] ? seats_[seat]->agent().now() : Time{};
      free_at = std::max(free_at, is_free_[seat] != 0 ? idle_since : kNever);
    });
    if (free_at != kNever && !visit(place, free_at)) {
      return;
    }
  }
}

bool CorePool::has_room(BlockShape shape, std::uint32_t blocks) const {
  if (blocks != 0) {
    for_each_free_place(shape, [&](std::uint32_t, Time) { return --blocks != 0; });
  }
  return blocks == 0;
}

CorePool::Cores CorePool::take(BlockShape shape, Time time) {
  std::uint32_t best = 0;
  Time best_time = kNever;
  for_each_free_place(shape, [&](std::uint32_t place, Time free_at) {
    if (free_at < best_time) {
      best = place;
      best_time = free_at;
    }
    return best_time > time;
  });
  Cores cores;
  for_each_seat(shape, best, [&](std::uint32_t seat) {
    std::unique_ptr<Core>& core = seats_[seat];
    if (!core) {
      const CoreType first_type = shape.unified ? CoreType::unified : CoreType::cube;
      core = seat < cubes_ ? std::make_unique<Core>(device_, first_type, seat)
                           : std::make_unique<Core>(device_, CoreType::vector, seat - cubes_);
    }
    is_free_[seat] = 0;
    cores.push_back(core.get());
  });
  return cores;
}

void CorePool::give_back(Core& core) {
  is_free_[core.physical_index() + (core.type() == CoreType::vector ? cubes_ : 0)] = 1;
  freed_.notify(core.agent().now());
}

}  // namespace shmsim
