// A list of tensors in GM, as the framework passes a variable number of inputs.
//
// It is an array of 64-bit words. The first is the byte offset of the tensors' addresses. Between
// the two, each tensor has a word with its rank and its index, and then a word for each size.
#pragma once

#include "shmsim/ascendc/tensor.h"

namespace AscendC {

template <typename T>
class TensorDesc {
 public:
  __aicore__ TensorDesc() {}

  __aicore__ void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  __aicore__ uint64_t GetDim() const { return rank_; }
  __aicore__ uint64_t GetIndex() const { return index_; }
  __aicore__ uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  __aicore__ __gm__ T* GetDataPtr() const { return data_; }
  __aicore__ GlobalTensor<T> GetDataObj() const {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < rank_; ++axis) {
      count *= shape_[axis];
    }
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, count);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  __gm__ T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  __aicore__ ListTensorDesc() {}
  __aicore__ ListTensorDesc(__gm__ void* list, uint32_t = 0, uint32_t = 0) { Init(list); }

  __aicore__ void Init(__gm__ void* list, uint32_t = 0, uint32_t = 0) {
    words_ = static_cast<__gm__ uint64_t*>(list);
  }
  __aicore__ uint32_t GetSize() const { return (FirstAddress() - 1) / WordsPerTensor(); }

  template <typename T>
  __aicore__ __gm__ T* GetDataPtr(uint32_t index) const {
    return reinterpret_cast<__gm__ T*>(words_[FirstAddress() + index]);
  }
  template <typename T>
  __aicore__ void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    const __gm__ uint64_t* entry = words_ + 1 + index * WordsPerTensor();
    desc.rank_ = static_cast<uint32_t>(entry[0]);
    desc.index_ = entry[0] >> 32;
    desc.data_ = GetDataPtr<T>(index);
    for (uint32_t axis = 0; axis < desc.rank_; ++axis) {
      desc.shape_[axis] = entry[1 + axis];
    }
  }

 private:
  __aicore__ uint64_t FirstAddress() const { return words_[0] / sizeof(uint64_t); }
  // A scalar has one word in place of its sizes.
  __aicore__ uint64_t WordsPerTensor() const {
    const uint32_t rank = static_cast<uint32_t>(words_[1]);
    return 1 + (rank == 0 ? 1 : rank);
  }

  __gm__ uint64_t* words_ = nullptr;
};

}  // namespace AscendC
