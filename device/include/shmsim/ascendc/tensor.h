// LocalTensor and GlobalTensor: a typed address, and the scalar unit's access to its elements.
#pragma once

#include "shmsim/abi.h"
#include "shmsim/ascendc/basics.h"

// Programs that give their tensors no shapes define it as 0.
#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace shmsim::ascendc {

constexpr int kShapeRoom = K_MAX_SHAPE_DIM > 0 ? K_MAX_SHAPE_DIM : 1;

// The next plain access to this element stands for the tensor's own, and is synchronised like it.
__aicore__ void name_element(Operand element, uint32_t bytes);

// Where an element starts in its byte: 0 unless it has 4 bits.
template <typename T>
constexpr uint32_t bit_offset(uint64_t index) {
  return index * kElementBits<T> % 8;
}

// A byte with one of its 4-bit elements replaced.
constexpr uint64_t with_nibble(uint64_t byte, uint32_t offset, uint64_t nibble) {
  return (byte & ~(0xFU << offset)) | (nibble & 0xF) << offset;
}

}  // namespace shmsim::ascendc

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
enum class CacheMode : uint8_t {
  CACHE_MODE_DISABLE = 0,
  CACHE_MODE_NORMAL = 1,
  CACHE_MODE_PERSISTENT = 4,
};
enum CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

struct ShapeInfo {
  __aicore__ ShapeInfo() {}
  __aicore__ ShapeInfo(uint8_t dimensions, const uint32_t sizes[], uint8_t originalDimensions,
                       const uint32_t originalSizes[], DataFormat format)
      : shapeDim(dimensions), originalShapeDim(originalDimensions), dataFormat(format) {
    for (int axis = 0; axis < shmsim::ascendc::kShapeRoom; ++axis) {
      shape[axis] = axis < dimensions ? sizes[axis] : 0;
      originalShape[axis] = axis < originalDimensions ? originalSizes[axis] : 0;
    }
  }
  __aicore__ ShapeInfo(uint8_t dimensions, const uint32_t sizes[],
                       DataFormat format = DataFormat::ND)
      : ShapeInfo(dimensions, sizes, dimensions, sizes, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  uint32_t shape[shmsim::ascendc::kShapeRoom];
  uint32_t originalShape[shmsim::ascendc::kShapeRoom];
};

__aicore__ inline uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = 1;
  for (int axis = 0; axis < info.shapeDim; ++axis) {
    size *= info.shape[axis];
  }
  return size;
}

using TBufHandle = uint8_t*;
using TTagType = int32_t;

// Programs assign these fields to place a tensor by hand.
struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  TBufHandle bufferHandle = nullptr;  // A number that names a queue's buffer; never dereferenced.
  uint8_t logicPos = static_cast<uint8_t>(TPosition::VECCALC);
  uint32_t bufferEnd = 0;  // See Operand::buffer_end.
};

template <typename T>
class LocalTensor {
 public:
  using PrimType = T;

  __aicore__ LocalTensor() {}
  __aicore__ explicit LocalTensor(const TBuffAddr& address) : address_(address) {}
  __aicore__ LocalTensor(TPosition position, uint32_t address, uint32_t count) {
    address_.logicPos = static_cast<uint8_t>(position);
    address_.bufferAddr = address;
    SetSize(count);
  }

  // `z = x + y`, for expressions of tensors.
  template <typename Expression, typename = typename Expression::IsTensorExpression>
  __aicore__ void operator=(const Expression& expression) const {
    expression.assign_to(*this);
  }

  __aicore__ uint64_t GetPhyAddr(uint32_t offset = 0) const {
    return address_.bufferAddr + Bytes(offset);
  }
  __aicore__ T GetValue(uint32_t index) const {
    const uint64_t bits =
        shmsim_ub_load(GetPhyAddr(index), sizeof(T), shmsim::abi::kViaTensor, address_.bufferEnd);
    return shmsim::ascendc::from_bits<T>(bits >> shmsim::ascendc::bit_offset<T>(index));
  }
  template <typename Value>
  __aicore__ void SetValue(uint32_t index, const Value value) const {
    uint64_t bits = shmsim::ascendc::to_bits(static_cast<T>(value));
    if constexpr (kBits < 8) {
      const uint64_t byte =
          shmsim_ub_load(GetPhyAddr(index), 1, shmsim::abi::kViaTensor, address_.bufferEnd);
      bits = shmsim::ascendc::with_nibble(byte, shmsim::ascendc::bit_offset<T>(index), bits);
    }
    shmsim_ub_store(GetPhyAddr(index), bits, sizeof(T), shmsim::abi::kViaTensor,
                    address_.bufferEnd);
  }
  __aicore__ __ubuf__ T& operator()(uint32_t index) const {
    shmsim::ascendc::name_element({GetPhyAddr(index), 0, TPosition::VECCALC, false}, sizeof(T));
    return *reinterpret_cast<__ubuf__ T*>(GetPhyAddr(index));
  }

  __aicore__ LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest(address_);
    const uint32_t skipped = Bytes(offset);
    rest.address_.bufferAddr += skipped;
    rest.address_.dataLen -= skipped < address_.dataLen ? skipped : address_.dataLen;
    return rest;
  }
  template <typename U>
  __aicore__ LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(address_);
  }
  template <typename U>
  __aicore__ void SetAddrWithOffset(const LocalTensor<U>& base, uint32_t offset) {
    address_ = base[offset].address_;
  }

  __aicore__ void InitBuffer(uint32_t address, uint32_t count) {
    address_.bufferAddr = address;
    address_.bufferEnd = 0;
    SetSize(count);
  }
  __aicore__ void SetAddr(const TBuffAddr& address) { address_ = address; }
  __aicore__ TBufHandle GetBufferHandle() const { return address_.bufferHandle; }
  __aicore__ int32_t GetPosition() const { return address_.logicPos; }
  __aicore__ uint32_t GetSize() const { return uint64_t{address_.dataLen} * 8 / kBits; }
  __aicore__ void SetSize(uint32_t count) { address_.dataLen = Bytes(count); }
  __aicore__ uint32_t GetLength() const { return address_.dataLen; }
  __aicore__ void SetBufferLen(uint32_t bytes) { address_.dataLen = bytes; }
  __aicore__ void SetShapeInfo(const ShapeInfo& info) { shapeInfo_ = info; }
  __aicore__ ShapeInfo GetShapeInfo() const { return shapeInfo_; }
  // A tag stays with a queue's buffer, from EnQue to DeQue. Defined with the queues.
  __aicore__ void SetUserTag(TTagType tag);
  __aicore__ TTagType GetUserTag() const;

  TBuffAddr address_;
  ShapeInfo shapeInfo_;

 private:
  static constexpr uint32_t kBits = shmsim::ascendc::kElementBits<T>;

  __aicore__ static uint32_t Bytes(uint32_t count) { return shmsim::ascendc::bytes_of<T>(count); }
};

template <typename T>
class GlobalTensor {
 public:
  using PrimType = T;

  __aicore__ GlobalTensor() {}

  __aicore__ void SetGlobalBuffer(__gm__ T* buffer, uint64_t count = 0) {
    address_ = buffer;
    bufferSize_ = count;
  }
  __aicore__ const __gm__ T* GetPhyAddr() const { return address_; }
  __aicore__ __gm__ T* GetPhyAddr(uint64_t offset) const {
    return reinterpret_cast<__gm__ T*>(reinterpret_cast<uintptr_t>(address_) +
                                       shmsim::ascendc::bytes_of<T>(offset));
  }
  __aicore__ T GetValue(uint64_t index) const {
    const uint64_t bits = shmsim_load(GetPhyAddr(index), sizeof(T), shmsim::abi::kViaTensor);
    return shmsim::ascendc::from_bits<T>(bits >> shmsim::ascendc::bit_offset<T>(index));
  }

  __aicore__ void SetValue(uint64_t index, T value) const {
    uint64_t bits = shmsim::ascendc::to_bits(value);
    if constexpr (shmsim::ascendc::kElementBits<T> < 8) {
      const uint64_t byte = shmsim_load(GetPhyAddr(index), 1, shmsim::abi::kViaTensor);
      bits = shmsim::ascendc::with_nibble(byte, shmsim::ascendc::bit_offset<T>(index), bits);
    }
    shmsim_store(GetPhyAddr(index), bits, sizeof(T), shmsim::abi::kViaTensor);
  }

  __aicore__ __gm__ T& operator()(uint64_t index) const {
    __gm__ T* element = GetPhyAddr(index);
    shmsim::ascendc::name_element({reinterpret_cast<uintptr_t>(element), 0, TPosition::GM, false},
                                  sizeof(T));
    return *element;
  }

  __aicore__ GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest;
    rest.SetGlobalBuffer(GetPhyAddr(offset), offset < bufferSize_ ? bufferSize_ - offset : 0);
    rest.cacheMode_ = cacheMode_;
    return rest;
  }
  template <typename U>
  __aicore__ GlobalTensor<U> ReinterpretCast() const {
    using shmsim::ascendc::kElementBits;
    GlobalTensor<U> other;
    other.SetGlobalBuffer(reinterpret_cast<__gm__ U*>(address_),
                          bufferSize_ * kElementBits<T> / kElementBits<U>);
    other.cacheMode_ = cacheMode_;
    return other;
  }

  __aicore__ uint64_t GetSize() const { return bufferSize_; }
  __aicore__ void SetShapeInfo(const ShapeInfo& info) { shapeInfo_ = info; }
  __aicore__ ShapeInfo GetShapeInfo() const { return shapeInfo_; }
  template <CacheRwMode = CacheRwMode::RW>
  __aicore__ void SetL2CacheHint(CacheMode mode) {
    cacheMode_ = mode;
  }

  __gm__ T* address_ = nullptr;
  uint64_t bufferSize_ = 0;
  CacheMode cacheMode_ = CacheMode::CACHE_MODE_NORMAL;
  ShapeInfo shapeInfo_;
};

}  // namespace AscendC

namespace shmsim::ascendc {

template <typename T>
__aicore__ inline Operand operand(const AscendC::LocalTensor<T>& tensor) {
  const AscendC::TBuffAddr& at = tensor.address_;
  return {at.bufferAddr, at.bufferEnd, static_cast<AscendC::TPosition>(at.logicPos), false};
}

template <typename T>
__aicore__ inline Operand operand(const AscendC::GlobalTensor<T>& tensor) {
  return {reinterpret_cast<uintptr_t>(tensor.address_), 0, AscendC::TPosition::GM,
          tensor.cacheMode_ == AscendC::CacheMode::CACHE_MODE_DISABLE};
}

}  // namespace shmsim::ascendc
