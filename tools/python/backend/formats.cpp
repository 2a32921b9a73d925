// In FRACTAL_NZ a matrix is cut into strips of columns, each of which is stored whole, with rows
// and columns padded by zeros. The tensor keeps the sizes and strides that it would have without.
#include "backend/formats.h"

#include "backend/blocks.h"
#include "torch_npu/csrc/aten/common/from_blob.h"

namespace shmsim::pytorch {
namespace {

constexpr std::int64_t kFractalRows = 16;

const Fractals* fractals_of(const at::Tensor& tensor) {
  const Block* block = tensor.is_privateuseone() ? block_of(tensor.storage().data_ptr()) : nullptr;
  return block != nullptr && block->fractals ? &*block->fractals : nullptr;
}

// The last two become: strips, fractals in a strip, and a fractal's rows and columns.
std::vector<std::int64_t> stored_sizes(const Fractals& fractals) {
  const std::int64_t columns = c10::elementSize(fractals.type) == 1 ? 32 : 16;
  const auto parts = [](std::int64_t whole, std::int64_t part) {
    return (whole + part - 1) / part;
  };
  std::vector<std::int64_t> sizes(fractals.sizes.begin(), fractals.sizes.end() - 2);
  sizes.insert(sizes.end(), {parts(fractals.sizes.back(), columns),
                             parts(fractals.sizes.end()[-2], kFractalRows), kFractalRows, columns});
  return sizes;
}

// The stored elements, by rows and then by strips and columns.
at::Tensor by_rows(const at::Tensor& stored) { return stored.flatten(-3, -2).transpose(-3, -2); }

at::Tensor labelled(const at::Tensor& stored, const Fractals& fractals) {
  if (Block* block = block_of(stored.storage().data_ptr())) {
    block->fractals = fractals;
  }
  return at::empty({0}, stored.options()).set_(stored.storage(), 0, fractals.sizes);
}

bool is_fractal_format(std::int64_t format, std::size_t axes) {
  const bool is_base = format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW ||
                       format == ACL_FORMAT_NHWC || format == ACL_FORMAT_NCDHW ||
                       format == ACL_FORMAT_UNDEFINED;
  TORCH_CHECK_NOT_IMPLEMENTED(is_base || format == ACL_FORMAT_FRACTAL_NZ,
                              "shmsim lacks the tensor format ", format);
  TORCH_CHECK_NOT_IMPLEMENTED(is_base || axes >= 2, "FRACTAL_NZ needs two axes or more");
  return !is_base;
}

}  // namespace

at::Tensor in_base_format(const at::Tensor& tensor) {
  const Fractals* fractals = fractals_of(tensor);
  if (fractals == nullptr) {
    return tensor;
  }
  const at::Tensor stored =
      at_npu::native::from_blob(tensor.storage().mutable_data(), stored_sizes(*fractals),
                                at::dtype(fractals->type), tensor.device());
  const at::Tensor plain = by_rows(stored)
                               .flatten(-2)
                               .narrow(-2, 0, fractals->sizes.end()[-2])
                               .narrow(-1, 0, fractals->sizes.back())
                               .clone(c10::MemoryFormat::Contiguous);
  return at::empty({0}, tensor.options())
      .set_(plain.storage(), tensor.storage_offset(), tensor.sizes(), tensor.strides());
}

void require_base_format(const at::Tensor& written, std::string_view by) {
  TORCH_CHECK_NOT_IMPLEMENTED(fractals_of(written) == nullptr, "in shmsim, ", by,
                              " cannot write to a tensor in FRACTAL_NZ; cast it to ND first");
}

}  // namespace shmsim::pytorch

namespace at_npu::native {

using namespace shmsim::pytorch;

int64_t get_npu_format(const at::Tensor& tensor) {
  TORCH_CHECK(tensor.is_privateuseone(), "only an NPU's tensor has a format");
  return fractals_of(tensor) != nullptr ? ACL_FORMAT_FRACTAL_NZ
         : tensor.dim() == 4            ? ACL_FORMAT_NCHW
         : tensor.dim() == 5            ? ACL_FORMAT_NCDHW
                                        : ACL_FORMAT_ND;
}

std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& tensor) {
  const Fractals* fractals = fractals_of(tensor);
  return fractals != nullptr ? stored_sizes(*fractals) : tensor.sizes().vec();
}

at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t format) {
  TORCH_CHECK(tensor.is_privateuseone(), "only an NPU's tensor has a format");
  const at::Tensor plain = in_base_format(tensor);
  if (!is_fractal_format(format, tensor.dim())) {
    return plain;
  }
  const Fractals fractals{tensor.sizes().vec(), tensor.scalar_type()};
  const at::Tensor stored = at::empty(stored_sizes(fractals), tensor.options());
  const at::Tensor rows = by_rows(stored);
  const at::Tensor padded = at::constant_pad_nd(
      plain,
      {0, rows.size(-2) * rows.size(-1) - plain.size(-1), 0, rows.size(-3) - plain.size(-2)});
  rows.copy_(padded.reshape(rows.sizes()));
  return labelled(stored, fractals);
}

at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options,
                             int64_t format, bool) {
  if (!is_fractal_format(format, sizes.size())) {
    return at::empty(sizes, options);
  }
  const Fractals fractals{sizes.vec(), c10::typeMetaToScalarType(options.dtype())};
  return labelled(at::empty(stored_sizes(fractals), options), fractals);
}

}  // namespace at_npu::native
