#include "device/core/backlog.h"

#include <algorithm>
#include <functional>

#include "device/core/core_parts.h"
#include "device/memory/global_memory.h"
#include "device/settings/settings.h"
#include "device/workers/forecast.h"

namespace shmsim {
namespace {

// A product has up to a dozen loads for each Mmad. So whoever runs half of these keeps the core's
// buffers in its caches for twenty Mmads or more.
constexpr std::size_t kMostTasks = 512;
constexpr std::size_t kMostOriginBounds = 32;  // Each write to GM is compared with them.

bool is_inside(const Access& access) { return access.space > Space::ub && access.owner == nullptr; }

// No other process writes there, and no host thread.
bool reads_private_gm(const Access& access) {
  if (access.space != Space::gm || access.writes() || !the<GlobalMemory>().aliases.empty()) {
    return false;
  }
  const Window* window = the<GlobalMemory>().window_at(GmAddress{access.extent.lowest()});
  return window != nullptr && window->fabric == nullptr && !window->in_host_memory &&
         window->range.contains(GmAddress{access.extent.end() - 1});
}

}  // namespace

// The checker and a debugger look into the buffers whenever they like.
Backlog::Backlog()
    : is_allowed_(!settings().check && !settings().patient && !settings().skip_cube) {}

bool Backlog::can_lag(const Operation& operation) const {
  const bool may_read_gm = the<Backlogs>().running_threads_ == 0;
  return is_allowed_ && std::ranges::any_of(operation.accesses(), &Access::writes) &&
         std::ranges::all_of(operation.accesses(), [&](const Access& access) {
           return is_inside(access) || (may_read_gm && reads_private_gm(access));
         });
}

void Backlog::run(Core& core, const Operation& operation, Port& port, KeptEffect&& effect) {
  expected_ = nullptr;
  if (may_keep(operation) && try_open(port)) {
    add(operation, port, std::move(effect));
  } else {
    the<Backlogs>().make_way(&core, operation);
    effect(port);
  }
}

bool Backlog::try_open(const Port& port) {
  if (queue_ != nullptr) {
    return true;
  }
  tasks_.resize(kMostTasks);
  touches_.resize(kMostTasks);
  queue_ = the<Workers>().open([tasks = tasks_.data(), detached = port.detached()](
                                   TaskQueue::Number task, bool has_next) mutable {
    Forecast::of_this_thread().expect(has_next ? tasks[(task + 1) % kMostTasks].in_gm
                                               : Forecast::Extents{});
    tasks[task % kMostTasks].effect(detached);
  });
  if (queue_ != nullptr) {
    finished_ = queue_->end();
    the<Backlogs>().open_.push_back(this);
  }
  return queue_ != nullptr;
}

void Backlog::add(const Operation& operation, Port& port, KeptEffect&& effect) {
  if (origin_bounds_.size() >= kMostOriginBounds) {
    fill_in_all();
  }
  const Forwarded forwarded = effect.forward(origins_);
  LocalTouches touches{};
  auto touch = touches.begin();
  for (const Access& access : operation.accesses()) {
    if (access.space != Space::gm && !forwarded.wholly &&
        std::ranges::count(forwarded.detours, access.space, &Forwarded::Detour::instead_of) == 0) {
      fill_in(*touch++ = LocalTouch::of(access));
    }
  }
  Task task{std::move(effect)};
  for (const Access& access : operation.accesses()) {
    if (access.space == Space::gm) {
      port.note_read(access.extent);
      forwarded.wholly ? note_origins_in(GmTouch::of(access)) : note_gm_read(GmTouch::of(access));
      task.in_gm[0] = access.extent;
    }
  }
  for (std::size_t index = 0; index < task.in_gm.size(); ++index) {
    if (const Extent& bytes = forwarded.detours[index].bytes; bytes.rows != 0) {
      note_gm_read({bytes.lowest(), bytes.end()});
      task.in_gm[index] = bytes;
    }
  }
  if (!forwarded.wholly) {
    post(std::move(task), touches, is_long(operation));
  }
}

void Backlog::post(Task task, const LocalTouches& touches, bool is_long) {
  const TaskQueue::Number number = queue_->end();
  if (number - finished_ == kMostTasks) {
    finish_before(number - kMostTasks / 2);
  }
  tasks_[number % kMostTasks] = std::move(task);
  touches_[number % kMostTasks] = touches;
  the<Workers>().post(*queue_, is_long);
}

// The blocks of one matrix lie near each other, and mostly share their bounds.
void Backlog::note_origins_in(const GmTouch& touch) {
  const auto near = std::ranges::find_if(origin_bounds_, [&](const GmTouch& known) {
    const GmTouch both = known.joined_with(touch);
    return both.end - both.low <= known.end - known.low + (touch.end - touch.low) * 9 / 8;
  });
  if (near != origin_bounds_.end()) {
    *near = near->joined_with(touch);
  } else {
    origin_bounds_.push_back(touch);
  }
}

// A fractal is filled in at most once, so this never copies more than the operations would have.
void Backlog::fill_in(const LocalTouch& touch) {
  if (origin_bounds_.empty()) {
    return;
  }
  std::vector<Origins::Absent> absent = origins_.take(touch.space, touch.low, touch.end);
  if (absent.empty()) {
    return;
  }
  const LocalTouch written{static_cast<std::uint32_t>(absent.front().address),
                           static_cast<std::uint32_t>(absent.back().address + Origin::kBytes),
                           touch.space, true};
  std::ranges::for_each(origin_bounds_, std::bind_front(&Backlog::note_gm_read, this));
  auto fill = [absent = std::move(absent), space = touch.space](Port& port) mutable {
    // Fractals that lie side by side in GM share lines of the host's caches.
    std::ranges::sort(absent, {}, [](const Origins::Absent& one) { return one.origin.first_row; });
    for (const auto& [address, origin] : absent) {
      origin.copy_to(port.local(space, LocalAddress{address}));
    }
  };
  post({KeptEffect(std::move(fill))}, {written}, false);
}

void Backlog::fill_in_all() {
  for (const Space space : Origins::kSpaces) {
    fill_in({0, UINT32_MAX, space});
  }
  origin_bounds_.clear();
}

void Backlog::finish_before(TaskQueue::Number end) {
  the<Workers>().finish(*queue_, end);
  finished_ = end;
  std::erase_if(gm_reads_, [&](const GmRead& read) { return read.task < end; });
}

void Backlog::finish_conflicts(const LocalTouch& touch) {
  fill_in(touch);
  const auto conflicts = [&](const LocalTouch& kept) { return kept.conflicts_with(touch); };
  for (TaskQueue::Number end = queue_->end(); end > finished_; --end) {
    if (std::ranges::any_of(touches_[(end - 1) % kMostTasks], conflicts)) {
      return finish_before(end);
    }
  }
}

void Backlog::finish_conflicts(const GmTouch& touch) {
  if (std::ranges::any_of(origin_bounds_, std::bind_front(&GmTouch::conflicts_with, &touch))) {
    fill_in_all();
  }
  const auto last = std::find_if(gm_reads_.rbegin(), gm_reads_.rend(), [&](const GmRead& read) {
    return read.touch.conflicts_with(touch);
  });
  if (last != gm_reads_.rend()) {
    finish_before(last->task + 1);
  }
}

void Backlog::finish() {
  if (queue_ != nullptr) {
    fill_in_all();
    the<Workers>().close(*std::exchange(queue_, nullptr));
    gm_reads_.clear();
    std::erase(the<Backlogs>().open_, this);
  }
}

void Backlogs::finish_conflicts(Core* core, const Operation& operation) {
  if (core != nullptr && core->parts().backlog.expected_ == &operation) {
    return;
  }
  // An effect that announces no write has a result of some other kind, such as a sparse B's
  // indices.
  const bool only_reads = std::ranges::none_of(operation.accesses(), &Access::writes);
  for (const Access& access : operation.accesses()) {
    if (access.space > Space::ub) {
      Backlog& backlog = (access.owner != nullptr ? access.owner : core)->parts().backlog;
      if (backlog.queue_ != nullptr) {
        only_reads ? backlog.finish() : backlog.finish_conflicts(Backlog::LocalTouch::of(access));
      }
    } else if (access.space == Space::gm && access.writes()) {
      make_way({GmAddress{access.extent.lowest()}, access.extent.end() - access.extent.lowest()});
    }
  }
}

void Backlogs::make_way(GmRange written) {
  for (Backlog* backlog : open_) {
    backlog->finish_conflicts(
        Backlog::GmTouch{raw(written.start), raw(written.end()), Space::gm, true});
  }
}

void Backlogs::note_threads_begin() {
  if (running_threads_++ == 0) {
    make_way({GmAddress{}, UINT64_MAX});
  }
}

}  // namespace shmsim
