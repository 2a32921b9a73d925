// How a core's scalar unit spends its time, hands work to the pipes, and orders them.
#include <fmt/core.h>

#include "device/core/core_parts.h"
#include "device/core/device.h"
#include "device/core/kernel_run.h"
#include "device/core/usable_ub.h"
#include "device/order/observer.h"

namespace shmsim {
namespace {

constexpr auto kNoEffect = [](Port&) {};

// Under --skip-cube, nothing that touches the cube's buffers is carried out.
bool is_skipped(const CoreParts& parts, const Operation& operation) {
  return parts.skips_cube && std::ranges::any_of(operation.accesses(), [](const Access& access) {
           return access.space != Space::gm && access.space != Space::ub;
         });
}

[[noreturn]] __attribute__((noinline, cold)) void fail_past_buffer(Core& core,
                                                                   const Operation& operation,
                                                                   const Access& access) {
  core.fail(FindingKind::out_of_bounds,
            fmt::format("{} bytes [{}, {}) of {} in {}, but {} has only {} bytes{}",
                        access.writes() ? "writes" : "reads",
                        static_cast<std::int64_t>(access.extent.lowest()),
                        static_cast<std::int64_t>(access.extent.end()), name_of(access.space),
                        operation.name, name_of(access.space), core.capacity(access.space),
                        access.space == Space::ub
                            ? who_has_the_other_ub(core.chip(), *core.launch().kernel)
                            : ""));
}

// A loop with no register instruction, such as a poll, must still take time.
__attribute__((noinline)) void spend_on_vector_pipe(Core& core, std::int64_t instructions,
                                                    Duration more) {
  const CoreParts& parts = core.parts();
  const bool is_scalar = !charge_register_instructions(core) && parts.threads() == nullptr;
  core.agent(Pipe::vector).spend(more + parts.instruction_time * (is_scalar ? instructions : 0));
}

}  // namespace

Time Core::now() {
  spend({});
  return agent(parts_->on_vector_pipe ? Pipe::vector : Pipe::scalar).now();
}

void Core::spend(Duration duration) {
  CoreParts& parts = *parts_;
  const std::int64_t instructions = parts.settle_budget(registers_);
  if (parts.on_vector_pipe) [[unlikely]] {
    spend_on_vector_pipe(*this, instructions, duration);
  } else {
    agent().spend(parts.instruction_time * instructions + duration);
  }
}

// Every operation passes through these two, so they are flattened.
__attribute__((flatten)) Core::Admission Core::admit(Operation& operation) {
  CoreParts& parts = *parts_;
  if (!has(operation.pipe)) {
    return Admission::dropped;
  }
  for (const Access& access : operation.accesses()) {
    if (access.space == Space::gm) {
      continue;
    }
    if (access.owner == nullptr && !has(access.space)) {
      return Admission::dropped;
    }
    const std::uint64_t capacity = this->capacity(access.space);
    if (access.extent.lowest() > capacity || access.extent.end() > capacity) [[unlikely]] {
      if (!enters_reserved_ub(access.space, access.extent.lowest(), access.extent.end())) {
        fail_past_buffer(*this, operation, access);
      }
    }
  }
  operation.site = site();
  if (parts.on_vector_pipe) [[unlikely]] {
    return Admission::now;
  }
  spend(parts.issue_time);
  if (operation.via_tensor && parts.auto_sync_on && parts.auto_sync.note_operation(operation)) {
    parts.flags.order(Pipe::scalar, operation.pipe);
  }
  const bool is_free = operation.pipe == Pipe::scalar || parts.pipes.is_free(operation.pipe);
  return is_free && !parts.backlog.may_keep(operation) ? Admission::now : Admission::kept;
}

__attribute__((flatten)) void Core::execute(Operation& operation, EffectRef effect) {
  perform(parts_->pipes.take_from_scalar(operation.pipe), device_, operation,
          is_skipped(*parts_, operation) ? EffectRef(kNoEffect) : effect);
}

void Core::keep(Operation& operation, KeptEffect effect) {
  parts_->pipes.take(operation,
                     is_skipped(*parts_, operation) ? KeptEffect(kNoEffect) : std::move(effect));
}

void Core::shorten_budget(std::int64_t instructions) {
  const std::int64_t cut = std::max<std::int64_t>(registers_.budget - instructions, 0);
  registers_.budget -= cut;
  parts_->budget_when_settled -= cut;
}

void Core::run_on_vector_pipe(const char* name, WorkKind work, FunctionRef<void()> body) {
  if (enter_vector_pipe(name, work)) {
    body();
    leave_vector_pipe();
  } else if (has(Pipe::vector)) {
    body();
  }
}

bool Core::enter_vector_pipe(const char* name, WorkKind work) {
  CoreParts& parts = *parts_;
  if (!has(Pipe::vector) || parts.on_vector_pipe) {
    return false;
  }
  spend(parts.issue_time);
  parts.pipes.finish(Pipe::vector);
  parts.pipes.take_from_scalar(Pipe::vector);
  parts.polls.note_progress();
  parts.on_vector_pipe = {name, work};
  if (work == WorkKind::simt) {
    the<Backlogs>().note_threads_begin();
  }
  parts.register_pipeline.start();
  return true;
}

void Core::leave_vector_pipe() {
  now();
  parts_->end_vector_function();
  parts_->refresh_ub_hooks();
}

void Core::set_flag_in_full(Pipe from, Pipe to, EventId id) {
  if (has(from) && has(to)) {
    spend(parts_->issue_time);
    parts_->flags.set(from, to, id);
  }
}

void Core::wait_flag_in_full(Pipe from, Pipe to, EventId id) {
  if (has(from) && has(to)) {
    spend(parts_->issue_time);
    parts_->flags.wait(from, to, id);
  }
}

void Core::order(Pipe before, Pipe after) {
  if (has(before) && has(after)) {
    now();
    parts_->flags.order(before, after);
  }
}

void Core::barrier(Pipe pipe) {
  if (has(pipe)) {
    spend(parts_->issue_time);
    parts_->pipes.then(pipe, [](Agent& agent) {
      agent.advance_to(agent.now());
      announce(&Observer::on_pipe_barrier, agent);
    });
  }
}

void Core::barrier_all() {
  spend(parts_->issue_time);
  parts_->pipes.finish_all();
  Agent& scalar = agent();
  const auto others = std::span(agents_).subspan(1);
  for (const auto& pipe : others) {
    if (pipe != nullptr) {
      scalar.catch_up_with(*pipe, Edge::drain, site());
    }
  }
  if (scalar.observed()) {
    for (const auto& pipe : others) {
      if (pipe != nullptr) {
        pipe->catch_up_with(scalar, Edge::drain, site());
      }
    }
  }
  parts_->auto_sync.reset();
}

void Core::lock(Pipe pipe, std::uint32_t id) {
  if (has(pipe)) {
    spend(parts_->issue_time);
    parts_->flags.lock(pipe, id);
  }
}

void Core::unlock(Pipe pipe, std::uint32_t id) {
  if (has(pipe)) {
    spend(parts_->issue_time);
    parts_->flags.unlock(pipe, id);
  }
}

void Core::set_cross_core_flag(CrossCoreMode mode, Pipe pipe, EventId id) {
  spend(parts_->issue_time);
  parts_->polls.note_progress();
  parts_->run->meetings().set(*this, mode, has(pipe) ? pipe : Pipe::scalar, id);
}

void Core::wait_cross_core_flag(Pipe pipe, EventId id) {
  spend(parts_->issue_time);
  parts_->polls.note_progress();
  parts_->run->meetings().wait(*this, has(pipe) ? pipe : Pipe::scalar, id);
}

void Core::sync_all(bool vector_only, bool drain_pipes) {
  if (vector_only && type_ == CoreType::cube) {
    return;
  }
  drain_pipes ? barrier_all() : spend(parts_->issue_time);
  parts_->polls.note_progress();
  parts_->run->meetings().sync_all(*this, vector_only);
}

}  // namespace shmsim
