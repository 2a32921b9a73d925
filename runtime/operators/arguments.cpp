#include "runtime/operators/arguments.h"

#include "runtime/operators/types.h"

namespace {

template <typename Array, typename Value>
Array* array_of(const Value* values, uint64_t count) {
  return values == nullptr && count != 0 ? nullptr : new Array{{values, values + count}};
}

template <typename Object>
aclnnStatus destroy(const Object* object) {
  delete object;
  return ACLNN_SUCCESS;
}

}  // namespace

aclTensor* aclCreateTensor(const int64_t* lengths, uint64_t axes, aclDataType type,
                           const int64_t* strides, int64_t offset, aclFormat format,
                           const int64_t* storage_lengths, uint64_t storage_axes, void* data) {
  if ((lengths == nullptr && axes != 0) || (storage_lengths == nullptr && storage_axes != 0) ||
      std::max(axes, storage_axes) > gert::Shape::kMaxDimNum) {
    return nullptr;
  }
  gert::Tensor described;
  described.type = type == ACL_DT_UNDEFINED ? ge::DT_UNDEFINED : static_cast<ge::DataType>(type);
  described.storage =
      format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_ND : static_cast<ge::Format>(format);
  const bool is_plain = shmsim::operators::is_plain(described.storage);
  described.origin = is_plain ? described.storage : ge::FORMAT_ND;
  // Callers give the storage of a plain tensor as one axis, which tiling never sees.
  for (uint64_t axis = 0; axis < (is_plain ? axes : storage_axes); ++axis) {
    described.shape.MutableStorageShape().AppendDim((is_plain ? lengths : storage_lengths)[axis]);
  }
  bool is_contiguous = true;
  int64_t step = 1;
  for (uint64_t axis = axes; axis-- > 0; step *= lengths[axis]) {
    described.shape.MutableOriginShape().SetDim(axis, lengths[axis]);
    is_contiguous &= strides == nullptr || lengths[axis] == 1 || strides[axis] == step;
  }
  const int64_t bytes = offset * shmsim::operators::bits_of(described.type) / 8;
  return new aclTensor{described, data != nullptr ? static_cast<char*>(data) + bytes : nullptr,
                       is_contiguous || step == 0};
}

aclScalar* aclCreateScalar(void* value, aclDataType type) {
  const auto* bytes = static_cast<const std::uint8_t*>(value);
  return value == nullptr ? nullptr : new aclScalar{type, {bytes, bytes + aclDataTypeSize(type)}};
}

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count) {
  return array_of<aclIntArray>(values, count);
}
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count) {
  return array_of<aclFloatArray>(values, count);
}
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count) {
  return array_of<aclBoolArray>(values, count);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t count) {
  return array_of<aclTensorList>(tensors, count);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroy(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroy(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroy(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroy(array); }

aclnnStatus aclDestroyTensorList(const aclTensorList* list) {
  if (list != nullptr) {
    std::ranges::for_each(list->tensors, aclDestroyTensor);
  }
  return destroy(list);
}
