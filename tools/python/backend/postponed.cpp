#include "backend/postponed.h"

#include <atomic>
#include <mutex>

#include "backend/interpreter.h"

namespace shmsim::pytorch {
namespace {

struct Postponed {
  aclrtStream stream;
  framework::Work work;
  const void* result_block;
  const abi::CallChain* callers;
};

// Held until the work is on its stream, so that no other thread's passes it.
std::mutex g_postponing;
std::optional<Postponed> g_postponed;
std::atomic<bool> g_has_postponed = false;
thread_local std::optional<const abi::CallChain*> t_submitting;

// A stream that refuses it has failed, and says so at the call that follows.
void submit_under_lock() {
  if (g_postponed) {
    t_submitting = g_postponed->callers;
    framework::submit(g_postponed->stream, std::move(g_postponed->work));
    t_submitting.reset();
    g_postponed.reset();
    g_has_postponed = false;
  }
}

}  // namespace

bool is_worth_postponing(const framework::Work& work) {
  constexpr std::uint64_t kLeastMultiplyAdds = std::uint64_t{2048} * 2048 * 2048;
  return work.multiply_adds >= kLeastMultiplyAdds;
}

void postpone(aclrtStream stream, framework::Work work, const void* result_block) {
  const abi::CallChain* callers = python_callers();
  const std::lock_guard lock(g_postponing);
  submit_under_lock();
  g_postponed = {stream, std::move(work), result_block, callers};
  g_has_postponed = true;
}

void submit_postponed_work() {
  if (g_has_postponed) {
    const std::lock_guard lock(g_postponing);
    submit_under_lock();
  }
}

void note_freed(const void* block) {
  if (g_has_postponed) {
    const std::lock_guard lock(g_postponing);
    if (g_postponed && g_postponed->result_block == block) {
      g_postponed->work.compute = [] {};
    }
  }
}

std::optional<const abi::CallChain*> callers_of_work_being_submitted() { return t_submitting; }

}  // namespace shmsim::pytorch
