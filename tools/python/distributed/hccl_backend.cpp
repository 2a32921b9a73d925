#include "distributed/hccl_backend.h"

#include <torch/csrc/distributed/c10d/Utils.hpp>

#include "backend/devices.h"
#include "distributed/operands.h"

namespace shmsim::pytorch {
namespace {

template <typename Element>
const Element& only(const std::vector<Element>& list) {
  TORCH_CHECK_VALUE(list.size() == 1, "hccl takes one tensor in each process");
  return list.front();
}

void require_multiple(const at::Tensor& whole, const at::Tensor& part, int ranks) {
  TORCH_CHECK_TYPE(whole.dtype() == part.dtype(), "the input and the output differ in their types");
  TORCH_CHECK_VALUE(whole.numel() == part.numel() * ranks, "a tensor of ", whole.numel(),
                    " elements is not one of ", part.numel(), " for each of ", ranks, " ranks");
}

void all_to_all(const at::Tensor& output, const std::vector<std::int64_t>& received,
                const at::Tensor& input, const std::vector<std::int64_t>& sent, HcclComm comm,
                aclrtStream stream) {
  const Operand from(input);
  const Operand to(output);
  const Parts sending(from, sent);
  const Parts receiving(to, received);
  check_hccl(HcclAlltoAllV(from.data, sending.counts.data(), sending.offsets.data(), from.type,
                           to.data, receiving.counts.data(), receiving.offsets.data(), to.type,
                           comm, stream));
}

}  // namespace

HcclBackend::HcclBackend(c10::intrusive_ptr<c10d::Store> store, Channel::Plan plan)
    : Backend(static_cast<int>(plan.rank), static_cast<int>(plan.ranks)),
      store_(std::move(store)),
      plan_(std::move(plan)) {}

Channel& HcclBackend::channel(std::optional<int> peer, std::optional<c10::Device> device) {
  std::unique_ptr<Channel>& channel = channels_[peer];
  if (!channel) {
    const c10::OptionalDeviceGuard guard(device);
    channel = std::make_unique<Channel>(
        *store_, !peer ? plan_
                       : Channel::Plan{c10::str(plan_.name, "_", std::min(rank_, *peer), "_",
                                                std::max(rank_, *peer)),
                                       rank_ > *peer, 2, /*window_mib=*/1});
  }
  return *channel;
}

WorkHandle HcclBackend::collect(const Tensors& inputs, const Tensors& outputs, Channel::Body body) {
  ++calls_;
  return whole(outputs.at(0).device()).run(inputs, outputs, body);
}

const Tensors& HcclBackend::one_for_each_rank(const Tensors& tensors) const {
  TORCH_CHECK_VALUE(std::ssize(tensors) == size_, "the list has ", tensors.size(),
                    " tensors, and the group ", size_, " ranks");
  return tensors;
}

Tensors HcclBackend::only_for(std::int64_t root, const at::Tensor& tensor) const {
  Tensors list(size_, at::empty({0}, tensor.options()));
  list.at(root) = tensor;
  return list;
}

std::vector<std::int64_t> HcclBackend::elements_by_rank(const at::Tensor& tensor,
                                                        std::vector<std::int64_t> rows) const {
  TORCH_CHECK_VALUE(tensor.is_contiguous(), "Tensors must be contiguous");
  c10d::checkSplitSizes(rows, tensor, size_);
  if (rows.empty()) {
    rows.assign(size_, tensor.size(0) / size_);
  }
  for (std::int64_t& count : rows) {
    count *= c10::multiply_integers(tensor.sizes().slice(1));
  }
  return rows;
}

WorkHandle HcclBackend::barrier(const c10d::BarrierOptions& options) {
  ++calls_;
  const auto device =
      options.device_ids.empty()
          ? std::nullopt
          : std::optional(npu(static_cast<c10::DeviceIndex>(options.device_ids[0])));
  return whole(device).run(
      {}, {}, [](HcclComm comm, aclrtStream stream) { check_hccl(HcclBarrier(comm, stream)); },
      /*holds_host=*/true);
}

WorkHandle HcclBackend::broadcast(Tensors& tensors, const c10d::BroadcastOptions& options) {
  return collect({}, tensors, [&](HcclComm comm, aclrtStream stream) {
    const Operand data(only(tensors));
    check_hccl(HcclBroadcast(data.data, data.count, data.type, options.rootRank, comm, stream));
  });
}

WorkHandle HcclBackend::allreduce(Tensors& tensors, const c10d::AllreduceOptions& options) {
  return collect({}, tensors, [&](HcclComm comm, aclrtStream stream) {
    for (const at::Tensor& tensor : tensors) {
      reduce_with(tensor, tensor, options.reduceOp, size_,
                  [&](Operand from, void* to, HcclReduceOp op) {
                    return HcclAllReduce(from.data, to, from.count, from.type, op, comm, stream);
                  });
    }
  });
}

WorkHandle HcclBackend::allreduce_coalesced(Tensors& tensors,
                                            const c10d::AllreduceCoalescedOptions& options) {
  return allreduce(tensors, options);
}

WorkHandle HcclBackend::reduce(Tensors& tensors, const c10d::ReduceOptions& options) {
  return collect({}, tensors, [&](HcclComm comm, aclrtStream stream) {
    reduce_with(only(tensors), rank_ == options.rootRank ? only(tensors) : at::Tensor(),
                options.reduceOp, size_, [&](Operand from, void* to, HcclReduceOp op) {
                  return HcclReduce(from.data, to, from.count, from.type, op, options.rootRank,
                                    comm, stream);
                });
  });
}

WorkHandle HcclBackend::allgather(Lists& outputs, Tensors& inputs, const c10d::AllgatherOptions&) {
  const Tensors& list = one_for_each_rank(only(outputs));
  return collect(inputs, list, [&](HcclComm comm, aclrtStream stream) {
    const at::Tensor input = only(inputs).contiguous();
    const at::Tensor all = room_for(list, input);
    const Operand from(input);
    const Parts parts(from, element_counts(list));
    check_hccl(HcclAllGatherV(from.data, from.count, all.data_ptr(), parts.counts.data(),
                              parts.offsets.data(), from.type, comm, stream));
    hand_out(all, list);
  });
}

WorkHandle HcclBackend::_allgather_base(at::Tensor& output, at::Tensor& input,
                                        const c10d::AllgatherOptions& options) {
  Tensors outputs{output};
  Tensors inputs{input};
  return allgather_into_tensor_coalesced(outputs, inputs, options);
}

WorkHandle HcclBackend::allgather_into_tensor_coalesced(Tensors& outputs, Tensors& inputs,
                                                        const c10d::AllgatherOptions&) {
  return collect(inputs, outputs, [&](HcclComm comm, aclrtStream stream) {
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      require_multiple(outputs.at(index), inputs[index], size_);
      const Operand from(inputs[index]);
      check_hccl(HcclAllGather(from.data, Operand(outputs[index]).data, from.count, from.type, comm,
                               stream));
    }
  });
}

WorkHandle HcclBackend::reduce_scatter(Tensors& outputs, Lists& inputs,
                                       const c10d::ReduceScatterOptions& options) {
  const Tensors& list = one_for_each_rank(only(inputs));
  const at::Tensor& output = only(outputs);
  return collect(list, outputs, [&](HcclComm comm, aclrtStream stream) {
    reduce_with(joined(list, output), output, options.reduceOp, size_,
                [&](Operand from, void* to, HcclReduceOp op) {
                  const Parts parts(from, element_counts(list));
                  return HcclReduceScatterV(from.data, parts.counts.data(), parts.offsets.data(),
                                            to, output.numel(), from.type, op, comm, stream);
                });
  });
}

WorkHandle HcclBackend::_reduce_scatter_base(at::Tensor& output, at::Tensor& input,
                                             const c10d::ReduceScatterOptions& options) {
  Tensors outputs{output};
  Tensors inputs{input};
  return reduce_scatter_tensor_coalesced(outputs, inputs, options);
}

WorkHandle HcclBackend::reduce_scatter_tensor_coalesced(Tensors& outputs, Tensors& inputs,
                                                        const c10d::ReduceScatterOptions& options) {
  return collect(inputs, outputs, [&](HcclComm comm, aclrtStream stream) {
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const at::Tensor& output = outputs.at(index);
      require_multiple(inputs[index], output, size_);
      reduce_with(inputs[index], output, options.reduceOp, size_,
                  [&](Operand from, void* to, HcclReduceOp op) {
                    return HcclReduceScatter(from.data, to, output.numel(), from.type, op, comm,
                                             stream);
                  });
    }
  });
}

WorkHandle HcclBackend::exchange(const Tensors& outputs, const Tensors& inputs) {
  const at::Tensor& like = one_for_each_rank(outputs).front();
  return collect(one_for_each_rank(inputs), outputs, [&](HcclComm comm, aclrtStream stream) {
    const at::Tensor received = room_for(outputs, like);
    all_to_all(received, element_counts(outputs), joined(inputs, like), element_counts(inputs),
               comm, stream);
    hand_out(received, outputs);
  });
}

WorkHandle HcclBackend::gather(Lists& outputs, Tensors& inputs,
                               const c10d::GatherOptions& options) {
  const at::Tensor& input = only(inputs);
  return exchange(
      rank_ == options.rootRank ? only(outputs) : Tensors(size_, at::empty({0}, input.options())),
      only_for(options.rootRank, input));
}

WorkHandle HcclBackend::scatter(Tensors& outputs, Lists& inputs,
                                const c10d::ScatterOptions& options) {
  const at::Tensor& output = only(outputs);
  return exchange(
      only_for(options.rootRank, output),
      rank_ == options.rootRank ? only(inputs) : Tensors(size_, at::empty({0}, output.options())));
}

WorkHandle HcclBackend::alltoall(Tensors& outputs, Tensors& inputs, const c10d::AllToAllOptions&) {
  return exchange(outputs, inputs);
}

WorkHandle HcclBackend::alltoall_base(at::Tensor& output, at::Tensor& input,
                                      std::vector<std::int64_t>& output_rows,
                                      std::vector<std::int64_t>& input_rows,
                                      const c10d::AllToAllOptions&) {
  return collect({input}, {output}, [&](HcclComm comm, aclrtStream stream) {
    all_to_all(output, elements_by_rank(output, output_rows), input,
               elements_by_rank(input, input_rows), comm, stream);
  });
}

WorkHandle HcclBackend::send_or_receive(const Tensors& tensors, int rank,
                                        HcclSendRecvType direction) {
  const Operand data(only(tensors));
  if (batch_) {
    batch_->tensors.push_back(only(tensors));
    batch_->items.push_back(
        {direction, data.data, data.count, data.type, static_cast<std::uint32_t>(rank)});
    return {};
  }
  TORCH_CHECK_VALUE(rank >= 0 && rank < size_ && rank != rank_, "rank ", rank_, " of ", size_,
                    " has no peer ", rank);
  return channel(rank, only(tensors).device())
      .run({}, tensors, [&](HcclComm comm, aclrtStream stream) {
        const auto call = direction == HCCL_SEND ? HcclSend : HcclRecv;
        check_hccl(call(data.data, data.count, data.type, rank > rank_, comm, stream));
      });
}

WorkHandle HcclBackend::send(Tensors& tensors, int rank, int) {
  return send_or_receive(tensors, rank, HCCL_SEND);
}

WorkHandle HcclBackend::recv(Tensors& tensors, int rank, int) {
  return send_or_receive(tensors, rank, HCCL_RECV);
}

// The collectives of the batch are on the stream already.
WorkHandle HcclBackend::endCoalescing() {
  Batch batch = std::exchange(batch_, std::nullopt).value();
  const auto device =
      batch.tensors.empty() ? std::nullopt : std::optional(batch.tensors.front().device());
  return whole(device).run({}, batch.tensors, [&](HcclComm comm, aclrtStream stream) {
    if (!batch.items.empty()) {
      check_hccl(HcclBatchSendRecv(batch.items.data(), batch.items.size(), comm, stream));
    }
  });
}

}  // namespace shmsim::pytorch
