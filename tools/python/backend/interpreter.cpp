#include "backend/interpreter.h"

#include <atomic>

#include "backend/postponed.h"
#include "shmsim/framework.h"

namespace shmsim::pytorch {
namespace {

std::atomic<const Python*> g_python = nullptr;

const abi::CallChain* before_host_call() {
  if (const auto callers = callers_of_work_being_submitted()) {
    return *callers;
  }
  submit_postponed_work();
  return python_callers();
}

// The first two only serve sockets. Gloo's workers wait for peers on the program's behalf.
bool is_passive(std::string_view thread, bool awaits_peers) {
  return thread == "pt_tcpstore_uv" || thread == "gloo_tcp_loop" ||
         (awaits_peers && thread == "pt_gloo_runloop");
}

[[maybe_unused]] const bool kIsIntroduced =
    (framework::introduce({before_host_call, is_passive}), true);

}  // namespace

void use_python(const Python* python) { g_python = python; }

const abi::CallChain* python_callers() {
  const Python* python = g_python;
  return python != nullptr ? python->find_callers() : nullptr;
}

void blocking(c10::function_ref<void()> wait) {
  const Python* python = g_python;
  python != nullptr ? python->without_lock(wait) : wait();
}

}  // namespace shmsim::pytorch
