// Starting vector functions and pure SIMT kernels.
#include "device/ascendc/simt/short_turns.h"
#include "device/ascendc/simt/thread_block.h"
#include "shmsim/ascendc/reg/engine.h"
#include "shmsim/simt/calls.h"

namespace shmsim::simt {
namespace {

void run_threads_of(Core& core, dim3 shape, Closure body) {
  core.run_on_vector_pipe("SIMT threads", WorkKind::simt,
                          [&] { ThreadBlock::of(core).run(core, shape, body); });
}

}  // namespace

void run_simd_function(Closure body) {
  const abi::SimdScope scope = shmsim_enter_simd();
  if (scope != abi::SimdScope::skipped) {
    body.call(body.object);
  }
  shmsim_leave_simd(scope);
}

void run_threads(dim3 shape, Closure body) { run_threads_of(Core::current(), shape, body); }

void wait_for_block() { ThreadBlock::current().wait_for_block(); }

uint64_t core_cycles() {
  Core& core = Core::current();
  if (ThreadBlock& block = ThreadBlock::of(core); block.is_running()) {
    block.catch_up();
  }
  return core.now().time_since_epoch() / core.chip().cycle;
}

}  // namespace shmsim::simt

shmsim::abi::SimdScope shmsim_enter_simd() {
  using shmsim::abi::SimdScope;
  shmsim::Core& core = shmsim::Core::current();
  if (core.enter_vector_pipe("SIMD vector function", shmsim::WorkKind::cycles)) {
    return SimdScope::outermost;
  }
  return core.has(shmsim::Pipe::vector) ? SimdScope::nested : SimdScope::skipped;
}

void shmsim_leave_simd(shmsim::abi::SimdScope scope) {
  if (scope == shmsim::abi::SimdScope::outermost) {
    shmsim::ascendc::reg::complete_stores(true);
    shmsim::Core::current().leave_vector_pipe();
  }
}

void shmsim_start_simd_loop() {
  if (shmsim::RegisterPipeline* pipeline = register_pipeline_of(shmsim::Core::current())) {
    pipeline->start_loop();
  }
}

void shmsim_run_simt_kernel(shmsim::abi::KernelEntry thread, const void* arguments) {
  shmsim::Core& core = shmsim::Core::current();
  const uint32_t* threads = core.launch().shape.threads;
  const dim3 shape =
      core.launch().called_directly ? dim3() : dim3(threads[0], threads[1], threads[2]);
  shmsim::simt::run_threads_of(core, shape, {thread, arguments});
}

void shmsim_yield_thread(const shmsim::abi::Loop* loop, uint64_t turn) {
  shmsim::simt::ThreadBlock& block = shmsim::simt::ThreadBlock::of(shmsim::Core::current());
  if (block.is_running()) {
    block.yield(shmsim::simt::takes_short_turns(loop->flags, turn));
  }
}

bool shmsim_offer_sweep(const shmsim::abi::Sweep* sweep, const void* arguments) {
  return shmsim::simt::ThreadBlock::current().take_offer(*sweep, arguments);
}
