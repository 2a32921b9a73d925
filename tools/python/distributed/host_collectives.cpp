// Collectives on CPU tensors, such as gloo's, go past shmsim. This tells it of them on their way
// through PyTorch's dispatcher, so that they order hosts for the checker and can be part of a hang.
#include <c10/util/hash.h>
#include <torch/library.h>
#include <torch/csrc/distributed/c10d/ProcessGroup.hpp>

#include <map>
#include <mutex>

#include "distributed/channel.h"
#include "shmsim/framework.h"

namespace shmsim::pytorch {
namespace {

enum class Flow : std::uint8_t { among_all, from_root, to_root, to_peer, from_peer };

const std::map<std::string, Flow> kFlows = {
    {"c10d::_allgather_base_", Flow::among_all},
    {"c10d::_reduce_scatter_base_", Flow::among_all},
    {"c10d::allgather_", Flow::among_all},
    {"c10d::allgather_coalesced_", Flow::among_all},
    {"c10d::allgather_into_tensor_coalesced_", Flow::among_all},
    {"c10d::allreduce_", Flow::among_all},
    {"c10d::allreduce_coalesced_", Flow::among_all},
    {"c10d::alltoall_", Flow::among_all},
    {"c10d::alltoall_base_", Flow::among_all},
    {"c10d::barrier", Flow::among_all},
    {"c10d::broadcast_", Flow::from_root},
    {"c10d::gather_", Flow::to_root},
    {"c10d::recv_", Flow::from_peer},
    {"c10d::reduce_", Flow::to_root},
    {"c10d::reduce_scatter_", Flow::among_all},
    {"c10d::scatter_", Flow::from_root},
    {"c10d::send", Flow::to_peer}};

// This rank's part in one call.
struct Role {
  const char* call;
  framework::Peers peers;
  framework::Message message;
  bool sends;
  bool receives;
};

class WatchedWork final : public c10d::Work {
 public:
  WatchedWork(WorkHandle work, const Role& role) : work_(std::move(work)), role_(role) {}

  bool wait(std::chrono::milliseconds timeout) override {
    if (is_over_) {
      return work_->wait(timeout);
    }
    bool has_succeeded = false;
    framework::await_peers(role_.call, role_.peers, [&] { has_succeeded = work_->wait(timeout); });
    note_end();
    return has_succeeded;
  }
  bool isCompleted() override {
    const bool is_completed = work_->isCompleted();
    if (is_completed) {
      note_end();
    }
    return is_completed;
  }

  bool isSuccess() const override { return work_->isSuccess(); }
  std::exception_ptr exception() const override { return work_->exception(); }
  int sourceRank() const override { return work_->sourceRank(); }
  Tensors result() override { return work_->result(); }
  void synchronize() override { work_->synchronize(); }
  void abort() override { work_->abort(); }
  c10::intrusive_ptr<c10::ivalue::Future> getFuture() override { return work_->getFuture(); }
  std::uint64_t getSequencenumber() const override { return work_->getSequencenumber(); }

 private:
  void note_end() {
    if (!std::exchange(is_over_, true) && role_.receives) {
      framework::note_received(role_.call, role_.message);
    }
  }

  WorkHandle work_;
  Role role_;
  bool is_over_ = false;
};

Role role_in(const c10::FunctionSchema& schema, const torch::jit::Stack& stack) {
  static std::mutex mutex;
  static std::map<std::uint64_t, std::uint64_t> calls_by_channel;
  static int largest_group = 0;

  const auto argument = [&](const char* name) {
    return stack.end()[schema.argumentIndexWithName(name).value() - std::ssize(schema.arguments())];
  };
  const auto group = argument("process_group").toCustomClass<c10d::ProcessGroup>();
  const std::int64_t rank = group->getRank();
  const Flow flow = kFlows.at(schema.name());
  Role role{schema.name().c_str(), framework::Peers::some, {}, true, true};
  role.message.channel = c10::get_hash(group->getGroupName(), group->getSize());
  if (flow == Flow::to_peer || flow == Flow::from_peer) {
    role.sends = flow == Flow::to_peer;
    role.receives = !role.sends;
    role.message.channel =
        c10::get_hash(role.message.channel, role.sends ? rank : argument("src").toInt(),
                      role.sends ? argument("dst").toInt() : rank, argument("tag").toInt());
  } else if (flow != Flow::among_all) {
    role.sends = (argument("root_rank").toInt() == rank) == (flow == Flow::from_root);
    role.receives = !role.sends;
  }
  const std::lock_guard lock(mutex);
  role.message.number = ++calls_by_channel[role.message.channel];
  largest_group = std::max(largest_group, group->getSize());
  if (flow != Flow::to_peer && flow != Flow::from_peer && group->getSize() == largest_group) {
    role.peers = framework::Peers::all;
  }
  return role;
}

void watch(const c10::OperatorHandle& op, c10::DispatchKeySet keys, torch::jit::Stack* stack) {
  keys =
      keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, c10::DispatchKey::BackendSelect);
  if (keys.highestPriorityTypeId() != c10::DispatchKey::CPU) {
    return op.redispatchBoxed(keys, stack);
  }
  const Role role = role_in(op.schema(), *stack);
  if (role.sends) {
    framework::note_sending(role.call, role.message);
  }
  op.redispatchBoxed(keys, stack);
  if (c10::IValue& result = stack->back(); WorkHandle work = result.toCustomClass<c10d::Work>()) {
    result = WorkHandle(c10::make_intrusive<WatchedWork>(std::move(work), role));
  }
}

TORCH_LIBRARY_IMPL(c10d, BackendSelect, library) {
  for (const auto& [name, flow] : kFlows) {
    library.impl(name.c_str(), torch::CppFunction::makeFromBoxedFunction<watch>());
  }
}

}  // namespace
}  // namespace shmsim::pytorch
