#include "device/core/core_pool.h"

#include <algorithm>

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
      seats_(cubes_ + device.chip().vector_cores) {}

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

Time CorePool::free_at(BlockShape shape, std::uint32_t place) const {
  Time time{};
  for_each_seat(shape, place, [&](std::uint32_t index) {
    const Seat& seat = seats_[index];
    time = std::max(time, seat.taken ? kNever : seat.core ? seat.core->agent().now() : Time{});
  });
  return time;
}

bool CorePool::has_room(BlockShape shape, std::uint32_t blocks) const {
  for (std::uint32_t place = 0; place < most(shape) && blocks > 0; ++place) {
    blocks -= free_at(shape, place) != kNever ? 1 : 0;
  }
  return blocks == 0;
}

std::vector<Core*> CorePool::take(BlockShape shape, Time time) {
  std::uint32_t best = 0;
  Time best_time = kNever;
  for (std::uint32_t place = 0; place < most(shape) && best_time > time; ++place) {
    if (const Time free = free_at(shape, place); free < best_time) {
      best = place;
      best_time = free;
    }
  }
  std::vector<Core*> cores;
  for_each_seat(shape, best, [&](std::uint32_t index) {
    Seat& seat = seats_[index];
    if (!seat.core) {
      const CoreType first_type = shape.unified ? CoreType::unified : CoreType::cube;
      seat.core = index < cubes_
                      ? std::make_unique<Core>(device_, first_type, index)
                      : std::make_unique<Core>(device_, CoreType::vector, index - cubes_);
    }
    seat.taken = true;
    cores.push_back(seat.core.get());
  });
  return cores;
}

void CorePool::give_back(Core& core) {
  seats_[core.physical_index() + (core.type() == CoreType::vector ? cubes_ : 0)].taken = false;
  freed_.notify(core.agent().now());
}

}  // namespace shmsim
