// The `hccl` backend of torch.distributed. Its communicators form at their first use, as the
// vendor's do, since a program may choose its device after it has made the group.
#pragma once

#include <torch/csrc/distributed/c10d/Backend.hpp>

#include <map>
#include <memory>
#include <optional>

#include "distributed/channel.h"

namespace shmsim::pytorch {

class C10_NPU_API HcclBackend final : public c10d::Backend {
 public:
  using Lists = std::vector<Tensors>;

  HcclBackend(c10::intrusive_ptr<c10d::Store> store, Channel::Plan plan);

  // The group's own, which operators look up by its name.
  HcclComm communicator() { return whole(std::nullopt).communicator(); }
  const std::string& communicator_name() const { return plan_.name; }

  const std::string getBackendName() const override { return "hccl"; }
  void shutdown() override { channels_.clear(); }
  void setSequenceNumberForGroup() override {}
  std::uint64_t getSequenceNumberForGroup() override { return calls_; }

  WorkHandle barrier(const c10d::BarrierOptions& options) override;
  WorkHandle broadcast(Tensors& tensors, const c10d::BroadcastOptions& options) override;
  WorkHandle allreduce(Tensors& tensors, const c10d::AllreduceOptions& options) override;
  WorkHandle allreduce_coalesced(Tensors& tensors,
                                 const c10d::AllreduceCoalescedOptions& options) override;
  WorkHandle reduce(Tensors& tensors, const c10d::ReduceOptions& options) override;
  WorkHandle allgather(Lists& outputs, Tensors& inputs, const c10d::AllgatherOptions&) override;
  WorkHandle _allgather_base(at::Tensor& output, at::Tensor& input,
                             const c10d::AllgatherOptions& options) override;
  WorkHandle allgather_into_tensor_coalesced(Tensors& outputs, Tensors& inputs,
                                             const c10d::AllgatherOptions&) override;
  WorkHandle reduce_scatter(Tensors& outputs, Lists& inputs,
                            const c10d::ReduceScatterOptions& options) override;
  WorkHandle _reduce_scatter_base(at::Tensor& output, at::Tensor& input,
                                  const c10d::ReduceScatterOptions& options) override;
  WorkHandle reduce_scatter_tensor_coalesced(Tensors& outputs, Tensors& inputs,
                                             const c10d::ReduceScatterOptions& options) override;
  WorkHandle gather(Lists& outputs, Tensors& inputs, const c10d::GatherOptions& options) override;
  WorkHandle scatter(Tensors& outputs, Lists& inputs, const c10d::ScatterOptions& options) override;
  WorkHandle alltoall(Tensors& outputs, Tensors& inputs, const c10d::AllToAllOptions&) override;
  WorkHandle alltoall_base(at::Tensor& output, at::Tensor& input,
                           std::vector<std::int64_t>& output_rows,
                           std::vector<std::int64_t>& input_rows,
                           const c10d::AllToAllOptions&) override;

  WorkHandle send(Tensors& tensors, int rank, int tag) override;
  WorkHandle recv(Tensors& tensors, int rank, int tag) override;
  bool supportsCoalescing() const override { return true; }
  void startCoalescing() override { batch_.emplace(); }
  WorkHandle endCoalescing() override;

 private:
  struct Batch {
    Tensors tensors;
    std::vector<HcclSendRecvItem> items;
  };

  // That of the whole group, or of this rank and one peer.
  Channel& channel(std::optional<int> peer, std::optional<c10::Device> device);
  Channel& whole(std::optional<c10::Device> device) { return channel(std::nullopt, device); }
  WorkHandle collect(const Tensors& inputs, const Tensors& outputs, Channel::Body body);
  WorkHandle exchange(const Tensors& outputs, const Tensors& inputs);
  WorkHandle send_or_receive(const Tensors& tensors, int rank, HcclSendRecvType direction);
  // A list with one tensor at the root, and empty ones for the other ranks.
  Tensors only_for(std::int64_t root, const at::Tensor& tensor) const;
  const Tensors& one_for_each_rank(const Tensors& tensors) const;
  std::vector<std::int64_t> elements_by_rank(const at::Tensor& tensor,
                                             std::vector<std::int64_t> rows) const;

  c10::intrusive_ptr<c10d::Store> store_;
  Channel::Plan plan_;
  std::map<std::optional<int>, std::unique_ptr<Channel>> channels_;
  std::optional<Batch> batch_;
  std::uint64_t calls_ = 0;
};

}  // namespace shmsim::pytorch
