// An HCCL communicator with the stream that carries its work.
#pragma once

#include <torch/csrc/distributed/c10d/Store.hpp>
#include <torch/csrc/distributed/c10d/Work.hpp>

#include <string>
#include <vector>

#include "hccl/hccl.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace shmsim::pytorch {

using WorkHandle = c10::intrusive_ptr<c10d::Work>;
using Tensors = std::vector<at::Tensor>;

// Throws unless it is success. shmsim has then reported why.
void check_hccl(HcclResult result);

class C10_NPU_API Channel {
 public:
  struct Plan {
    std::string name;  // The same in all its ranks.
    std::uint32_t rank;
    std::uint32_t ranks;
    std::uint32_t window_mib = HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET;
  };
  using Body = c10::function_ref<void(HcclComm, aclrtStream)>;

  // Collective, on the current device.
  Channel(c10d::Store& store, const Plan& plan);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();  // Waits for its work.

  HcclComm communicator() const { return communicator_; }

  // The body runs with the channel's stream as the current one, behind the caller's stream.
  WorkHandle run(const Tensors& inputs, const Tensors& outputs, Body body,
                 bool holds_host = false) const;

 private:
  c10_npu::NPUStream stream_;
  HcclComm communicator_ = nullptr;
};

}  // namespace shmsim::pytorch
