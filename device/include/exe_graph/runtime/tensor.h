// Shapes, tensors and attributes, as an operator's host functions see them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <vector>

#include "graph/types.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> lengths) {
    for (const int64_t length : lengths) {
      AppendDim(length);
    }
  }

  size_t GetDimNum() const { return axes_; }
  void SetDimNum(size_t axes) { axes_ = axes; }
  bool IsScalar() const { return axes_ == 0; }
  void SetScalar() { axes_ = 0; }
  int64_t GetDim(size_t axis) const {
    return axis < kMaxDimNum ? lengths_[axis] : kInvalidDimValue;
  }
  void SetDim(size_t axis, int64_t length) {
    if (axis < kMaxDimNum) {
      lengths_[axis] = length;
      axes_ = std::max(axes_, axis + 1);
    }
  }
  Shape& AppendDim(int64_t length) {
    SetDim(axes_, length);
    return *this;
  }
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t axis = 0; axis < axes_; ++axis) {
      if (__builtin_mul_overflow(size, lengths_[axis], &size)) {
        return kInvalidDimValue;
      }
    }
    return size;
  }
  const int64_t& operator[](size_t axis) const { return lengths_[axis]; }
  int64_t& operator[](size_t axis) { return lengths_[axis]; }
  bool operator==(const Shape& other) const {
    return std::equal(lengths_, lengths_ + axes_, other.lengths_, other.lengths_ + other.axes_);
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t axes_ = 0;
  int64_t lengths_[kMaxDimNum] = {};
};

class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

 private:
  Shape origin_;
  Shape storage_;
};

// The axes that a format adds to a shape. No format that shmsim has adds any.
class ExpandDimsType {};

struct StorageFormat {
  StorageFormat() = default;
  StorageFormat(ge::Format of_origin, ge::Format of_storage, const ExpandDimsType&)
      : origin(of_origin), storage(of_storage) {}

  ge::Format GetOriginFormat() const { return origin; }
  ge::Format GetStorageFormat() const { return storage; }
  void SetOriginFormat(ge::Format format) { origin = format; }
  void SetStorageFormat(ge::Format format) { storage = format; }

  ge::Format origin = ge::FORMAT_ND;
  ge::Format storage = ge::FORMAT_ND;
};

struct CompileTimeTensorDesc : StorageFormat {
  ge::DataType GetDataType() const { return type; }
  void SetDataType(ge::DataType given) { type = given; }
  const StorageFormat& GetFormat() const { return *this; }

  ge::DataType type = ge::DT_UNDEFINED;
};

struct Tensor : CompileTimeTensorDesc {
  Tensor() = default;
  Tensor(const StorageShape& lengths, const StorageFormat& format, ge::DataType elements)
      : CompileTimeTensorDesc{format, elements}, shape(lengths) {}

  const StorageShape& GetShape() const { return shape; }
  const Shape& GetOriginShape() const { return shape.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape.GetStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  // Null unless the definition says that tiling depends on its values.
  template <typename T>
  const T* GetData() const {
    return values.empty() ? nullptr : reinterpret_cast<const T*>(values.data());
  }

  StorageShape shape;
  std::vector<uint8_t> values;
};

// Its elements follow it in memory.
class ContinuousVector {
 public:
  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return this + 1; }

 private:
  size_t size_;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

struct RuntimeAttrs {
  size_t GetAttrNum() const { return values.size(); }
  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return index < values.size() ? reinterpret_cast<const T*>(values[index].data()) : nullptr;
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }

  std::vector<std::vector<uint8_t>> values;
};

}  // namespace gert
