#include "device/core/backlog.h"

#include <algorithm>

#include "device/core/core_parts.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

// A product has a dozen loads for each Mmad, and two steps of four Mmads on their way.
constexpr std::size_t kMostTasks = 256;

bool is_inside(const Access& access) { return access.space > Space::ub && access.owner == nullptr; }

}  // namespace

// The checker and a debugger look into the buffers whenever they like.
Backlog::Backlog()
    : is_allowed_(!settings().check && !settings().patient && !settings().skip_cube) {}

bool Backlog::changes_only_inside(const Operation& operation) {
  return std::ranges::all_of(operation.accesses(), is_inside) &&
         std::ranges::any_of(operation.accesses(), &Access::writes);
}

Backlog::Touch Backlog::touch_of(const Access& access) {
  return {static_cast<std::uint32_t>(access.extent.lowest()),
          static_cast<std::uint32_t>(access.extent.end()), access.space, access.writes()};
}

void Backlog::run(const Operation& operation, Port& port, std::function<void(Port&)>&& effect) {
  Workers& workers = the<Workers>();
  if (is_long(operation) && !(workers.are_available() && try_open())) {
    finish();
  }
  if (queue_ == nullptr) {
    return effect(port);
  }
  const TaskQueue::Number number = queue_->end();
  if (number >= kMostTasks) {
    workers.finish(*queue_, number + 1 - kMostTasks);
  }
  Task& task = tasks_[number % kMostTasks];
  task.effect = std::move(effect);
  task.port.emplace(port);
  auto& touches = touches_[number % kMostTasks] = {};
  std::ranges::transform(operation.accesses(), touches.begin(), touch_of);
  workers.post(*queue_, is_long(operation));
}

bool Backlog::try_open() {
  if (queue_ == nullptr) {
    tasks_.resize(kMostTasks);
    touches_.resize(kMostTasks);
    queue_ = the<Workers>().open([tasks = tasks_.data()](TaskQueue::Number number) {
      Task& task = tasks[number % kMostTasks];
      task.effect(*task.port);
    });
  }
  return queue_ != nullptr;
}

void Backlog::make_way(Core& core, const Operation& operation) {
  if (changes_only_inside(operation)) {
    return;  // It comes to `run` if anything is kept.
  }
  // An effect that announces no write has a result of some other kind, such as a sparse B's
  // indices.
  const bool only_reads = std::ranges::none_of(operation.accesses(), &Access::writes);
  for (const Access& access : operation.accesses()) {
    Backlog& backlog = (access.owner != nullptr ? *access.owner : core).parts().backlog;
    if (access.space > Space::ub && backlog.queue_ != nullptr) {
      only_reads ? backlog.finish() : backlog.finish_conflicts(touch_of(access));
    }
  }
}

void Backlog::finish_conflicts(const Touch& touch) {
  const auto conflicts = [&](const Touch& kept) { return kept.conflicts_with(touch); };
  for (auto end = queue_->end(), first = queue_->first_undone(); end > first; --end) {
    if (std::ranges::any_of(touches_[(end - 1) % kMostTasks], conflicts)) {
      return the<Workers>().finish(*queue_, end);
    }
  }
}

void Backlog::finish() {
  if (queue_ != nullptr) {
    the<Workers>().close(*std::exchange(queue_, nullptr));
  }
}

}  // namespace shmsim
