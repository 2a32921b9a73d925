#include "device/core/backlog.h"

#include <algorithm>

#include "device/core/core_parts.h"
#include "device/memory/global_memory.h"
#include "device/settings/settings.h"

namespace shmsim {
namespace {

// A product has a dozen loads for each Mmad. So whoever runs half of these keeps the core's buffers
// in its caches for some twenty Mmads.
constexpr std::size_t kMostTasks = 512;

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

void Backlog::run(Core& core, const Operation& operation, Port& port,
                  std::function<void(Port&)>&& effect) {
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
  effects_.resize(kMostTasks);
  touches_.resize(kMostTasks);
  queue_ = the<Workers>().open(
      [effects = effects_.data(), detached = port.detached()](TaskQueue::Number task) mutable {
        effects[task % kMostTasks](detached);
      });
  if (queue_ != nullptr) {
    finished_ = queue_->end();
    the<Backlogs>().open_.push_back(this);
  }
  return queue_ != nullptr;
}

void Backlog::add(const Operation& operation, Port& port, std::function<void(Port&)>&& effect) {
  const TaskQueue::Number task = queue_->end();
  if (task - finished_ == kMostTasks) {
    finish_before(task - kMostTasks / 2);
  }
  effects_[task % kMostTasks] = std::move(effect);
  auto& touches = touches_[task % kMostTasks] = {};
  auto touch = touches.begin();
  for (const Access& access : operation.accesses()) {
    if (access.space == Space::gm) {
      port.note_read(access.extent);
      gm_reads_.push_back({GmTouch::of(access), task});
    } else {
      *touch++ = LocalTouch::of(access);
    }
  }
  the<Workers>().post(*queue_, is_long(operation));
}

void Backlog::finish_before(TaskQueue::Number end) {
  the<Workers>().finish(*queue_, end);
  finished_ = end;
  std::erase_if(gm_reads_, [&](const GmRead& read) { return read.task < end; });
}

void Backlog::finish_conflicts(const LocalTouch& touch) {
  const auto conflicts = [&](const LocalTouch& kept) { return kept.conflicts_with(touch); };
  for (TaskQueue::Number end = queue_->end(); end > finished_; --end) {
    if (std::ranges::any_of(touches_[(end - 1) % kMostTasks], conflicts)) {
      return finish_before(end);
    }
  }
}

void Backlog::finish_conflicts(const GmTouch& touch) {
  const auto last = std::find_if(gm_reads_.rbegin(), gm_reads_.rend(), [&](const GmRead& read) {
    return read.touch.conflicts_with(touch);
  });
  if (last != gm_reads_.rend()) {
    finish_before(last->task + 1);
  }
}

void Backlog::finish() {
  if (queue_ != nullptr) {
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
