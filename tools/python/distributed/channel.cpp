#include "distributed/channel.h"

#include <c10/core/Event.h>
#include <c10/core/StreamGuard.h>

#include <cstring>

#include "backend/devices.h"
#include "backend/interpreter.h"
#include "shmsim/framework.h"

namespace shmsim::pytorch {
namespace {

class StreamWork final : public c10d::Work {
 public:
  StreamWork(c10::Stream stream, Tensors outputs, bool holds_host)
      : stream_(stream), outputs_(std::move(outputs)), holds_host_(holds_host) {
    end_.record(stream);
  }

  bool isCompleted() override { return end_.query(); }
  bool isSuccess() const override { return true; }
  Tensors result() override { return outputs_; }
  void blockCurrentStream() override {
    end_.block(c10_npu::getCurrentNPUStream(stream_.device_index()));
  }
  void synchronize() override { blockCurrentStream(); }
  bool wait(std::chrono::milliseconds) override {
    blockCurrentStream();
    if (holds_host_) {
      c10_npu::getCurrentNPUStream(stream_.device_index()).synchronize();
    }
    return true;
  }

  // A future takes the current stream's work for what it stands for.
  c10::intrusive_ptr<c10::ivalue::Future> getFuture() override {
    const c10::StreamGuard guard(stream_);
    auto future = c10::make_intrusive<c10::ivalue::Future>(c10::ListType::ofTensors(),
                                                           std::vector{stream_.device()});
    future->markCompleted(outputs_);
    return future;
  }

 private:
  c10::Stream stream_;
  Tensors outputs_;
  bool holds_host_;
  c10::Event end_{c10::kPrivateUse1};
};

// A pooled stream would be shared with the program after a while.
c10_npu::NPUStream new_stream() {
  const c10::DeviceIndex device = c10_npu::current_device();
  aclrtStream stream = nullptr;
  NPU_CHECK_ERROR(aclrtCreateStream(&stream));
  return c10_npu::getStreamFromExternal(stream, device);
}

// A store can outlive a group, and then still has the root of its last communicator.
HcclRootInfo share_root(c10d::Store& store, const Channel::Plan& plan) {
  const std::int64_t generation = (store.add(plan.name + "/joined", 1) - 1) / plan.ranks;
  const std::string key = plan.name + "/root/" + std::to_string(generation);
  HcclRootInfo root{};
  auto* bytes = reinterpret_cast<std::uint8_t*>(&root);
  if (plan.rank == 0) {
    check_hccl(HcclGetRootInfo(&root));
    store.set(key, std::vector<std::uint8_t>(bytes, bytes + sizeof root));
    return root;
  }
  std::vector<std::uint8_t> stored;
  framework::await_peers("the first call of an hccl group, which its rank 0 has not made",
                         framework::Peers::any_to_come, [&] { stored = store.get(key); });
  TORCH_CHECK(stored.size() == sizeof root, "the store's ", key, " is no root of HCCL");
  std::ranges::copy(stored, bytes);
  return root;
}

}  // namespace

void check_hccl(HcclResult result) {
  TORCH_CHECK_WITH(DistBackendError, result == HCCL_SUCCESS, "a call of HCCL failed with ",
                   static_cast<int>(result), ", for the reason that shmsim has printed");
}

Channel::Channel(c10d::Store& store, const Plan& plan) : stream_(new_stream()) {
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  config.hcclBufferSize = plan.window_mib;
  plan.name.copy(config.hcclCommName, sizeof config.hcclCommName - 1);
  blocking([&] {
    const HcclRootInfo root = share_root(store, plan);
    check_hccl(HcclCommInitRootInfoConfig(plan.ranks, &root, plan.rank, &config, &communicator_));
  });
}

// Kernels on other streams may use its windows. The stream stays, for the blocks that name it.
Channel::~Channel() {
  if (devices_are_usable()) {
    const c10_npu::NPUGuard guard(stream_.device());
    c10_npu::npuSynchronizeDevice(/*check_error=*/false);
    HcclCommDestroy(communicator_);
  }
}

WorkHandle Channel::run(const Tensors& inputs, const Tensors& outputs, Body body,
                        bool holds_host) const {
  for (const Tensors* tensors : {&inputs, &outputs}) {
    for (const at::Tensor& tensor : *tensors) {
      TORCH_CHECK_VALUE(tensor.device() == stream_.device(), "this hccl group is on ",
                        stream_.device(), ", and has got a tensor on ", tensor.device());
      tensor.record_stream(stream_);
    }
  }
  c10::Event ready(c10::kPrivateUse1);
  ready.record(c10_npu::getCurrentNPUStream(stream_.device_index()));
  ready.block(stream_);
  const c10::StreamGuard guard(stream_);
  const at::AutoDispatchBelowAutograd no_autograd;
  body(communicator_, stream_);
  return c10::make_intrusive<StreamWork>(stream_, outputs, holds_host);
}

}  // namespace shmsim::pytorch
