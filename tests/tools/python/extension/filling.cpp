// An operator as projects write them, which uses each of torch_npu's headers.
#include <torch/library.h>

#include "torch_npu/csrc/aten/common/from_blob.h"
#include "torch_npu/csrc/core/npu/NPUCachingAllocator.h"
#include "torch_npu/csrc/core/npu/NPUEvent.h"
#include "torch_npu/csrc/framework/utils/OpAdapter.h"

extern "C" void launch_fill(void* stream, int* to, int count, int value);

namespace {

at::Tensor filled_like(const at::Tensor& like, int64_t value) {
  torch_npu::utils::torch_check_npu(like);
  TORCH_CHECK(like.scalar_type() == at::kInt, "it fills integers", OPS_ERROR(ErrCode::TYPE));
  const c10_npu::OptionalNPUGuard guard(like.device());
  const at::Tensor result = at_npu::native::empty_with_format(like.sizes(), like.options(),
                                                              at_npu::native::get_npu_format(like));
  const at::Tensor same = at_npu::native::from_blob(result.data_ptr(), like.numel(), like.dtype());

  const c10_npu::NPUStream side = c10_npu::getNPUStreamFromPool();
  c10_npu::NPUEvent event;
  event.record();
  event.block(side);
  at_npu::native::OpCommand command;
  command.Name("fill").SetCustomHandler([&] {
    launch_fill(side.stream(false), same.data_ptr<int>(), same.numel(), value);
    return 0;
  });
  command.Run();
  c10_npu::NPUCachingAllocator::recordStream(result.storage().data_ptr(), side);
  event.record(side);
  event.block(c10_npu::getCurrentNPUStream());
  return result;
}

}  // namespace

TORCH_LIBRARY(filling, library) { library.def("filled_like(Tensor like, int value) -> Tensor"); }
TORCH_LIBRARY_IMPL(filling, PrivateUse1, library) { library.impl("filled_like", filled_like); }
