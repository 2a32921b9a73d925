#include "observers/checker/advice.h"

#include <fmt/core.h>

namespace shmsim::checker {
namespace {

bool is_shmem_call(const Party& party) {
  return party.origin.call.find("shmem") != std::string::npos;
}

const char* completing_call(const Party& party) {
  switch (party.origin.agent.kind) {
    case AgentKind::sdma:
      return "aclshmemx_sdma_quiet()";
    case AgentKind::rdma:
      return "aclshmemx_roce_quiet() for that peer";
    case AgentKind::udma:
      return "aclshmemx_udma_quiet() for that peer";
    default:
      break;
  }
  if (party.record.traits.cached) {
    return kFlush;
  }
  return is_shmem_call(party) ? "aclshmem_quiet()" : "PipeBarrier<PIPE_ALL>()";
}

std::optional<std::uint32_t> stream_of(const Party& party) {
  if (party.origin.agent.kind == AgentKind::host) {
    return std::nullopt;
  }
  return party.record.traits.of_core ? party.record.launch.stream : party.origin.agent.index;
}

// For the host's own put or get, which returns before it has run.
const char* how_to_await_stream(const Party& party) {
  return party.origin.by_host_call
             ? "wait for it with aclshmem_barrier_all(), or by synchronising its stream"
             : "call aclrtSynchronizeStream() on its stream (aclshmem_barrier_all() on the host "
               "does not wait for it)";
}

}  // namespace

bool on_one_core(const Party& first, const Party& second) {
  return first.record.traits.of_core && second.record.traits.of_core &&
         first.record.begun.process == second.record.begun.process &&
         first.record.begun.lane / kLanesPerCore == second.record.begun.lane / kLanesPerCore;
}

std::string how_to_complete(const Party& party) {
  return fmt::format("call {} on {}", completing_call(party),
                     party.by_engine() ? "the core that started it" : party.owner());
}

std::string how_to_order_pipes(const Party& first, const Party& second) {
  if (first.by_engine()) {
    return fmt::format("call {} between the two; aclshmem_quiet() does not wait for this engine",
                       completing_call(first));
  }
  // What a library stages in UB by MTE2 is in use until MTE3 has sent it on.
  const bool is_sent_on = first.record.traits.staged && first.origin.agent.pipe == Pipe::mte2;
  const Pipe from = is_sent_on ? Pipe::mte3 : first.origin.agent.pipe;
  const Pipe to = second.origin.agent.pipe;
  if (second.by_engine()) {
    return fmt::format("call {} between the two", completing_call(first));
  }
  if (from == to) {
    return fmt::format(
        "call PipeBarrier<PIPE_{}>() between the two; the operations of one pipe "
        "overlap",
        name_of(from));
  }
  return fmt::format("call SetFlag and WaitFlag<HardEvent::{}_{}> between the two, or {}",
                     name_of(from), name_of(to),
                     is_shmem_call(first) ? "aclshmem_quiet()" : "PipeBarrier<PIPE_ALL>()");
}

std::string how_to_order(const Party& one, const Party& other) {
  const bool one_on_host = !stream_of(one);
  const bool other_on_host = !stream_of(other);
  const Party& on_device = one_on_host ? other : one;
  if (one.record.begun.process != other.record.begun.process) {
    if (!one_on_host && !other_on_host) {
      return "order the two PEs with a barrier, or with a signal that is sent once the first "
             "access is complete and awaited before the second";
    }
    return fmt::format("order the two PEs with aclshmem_barrier_all(){}",
                       one_on_host && other_on_host
                           ? ""
                           : fmt::format("; if {} is to come first, synchronise its stream before "
                                         "the barrier",
                                         on_device.owner()));
  }
  if (one_on_host && other_on_host) {
    return "order the two threads with a join, a mutex, a condition variable or an atomic";
  }
  if (one_on_host || other_on_host) {
    return fmt::format("if the {} of {} is to come first, {}", on_device.noun(), on_device.owner(),
                       how_to_await_stream(on_device));
  }
  if (one.origin.agent.kind == AgentKind::hccl || other.origin.agent.kind == AgentKind::hccl) {
    return "complete a collective's inputs before it starts, and wait for it before its buffers "
           "are used again: with Hccl::Wait() in a kernel, or on its stream";
  }
  if (stream_of(one) != stream_of(other)) {
    return fmt::format("order streams {} and {} with aclrtRecordEvent() and aclrtStreamWaitEvent()",
                       *stream_of(one), *stream_of(other));
  }
  return "order the two cores with SyncAll(), a barrier or a signal, or give each its own bytes";
}

}  // namespace shmsim::checker
