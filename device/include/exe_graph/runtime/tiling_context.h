// What an operator's host functions are given.
#pragma once

#include <cstring>
#include <memory>

#include "exe_graph/runtime/tensor.h"
#include "platform/platform_infos_def.h"

namespace gert {

// One call of an operator. Each parameter of its definition has none, one or several tensors.
class ExtendedKernelContext {
 public:
  const char* GetNodeType() const { return type; }
  const char* GetNodeName() const { return type; }
  const RuntimeAttrs* GetAttrs() const { return &attributes; }
  const ExtendedKernelContext* GetComputeNodeInfo() const { return this; }
  size_t GetInputsNum() const { return count_of(inputs); }
  size_t GetOutputsNum() const { return count_of(outputs); }
  size_t GetIrInputsNum() const { return inputs.size(); }
  size_t GetIrOutputsNum() const { return outputs.size(); }
  size_t GetComputeNodeInputNum() const { return count_of(inputs); }
  size_t GetComputeNodeOutputNum() const { return count_of(outputs); }

  // These count the tensors that are there.
  const Tensor* GetInputTensor(size_t index) const { return nth(inputs, index, 0); }
  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return nth(outputs, index, 1); }

  // These count the parameters.
  const Tensor* GetDynamicInputTensor(size_t parameter, size_t index) const {
    return parameter < inputs.size() && index < inputs[parameter].size() ? &inputs[parameter][index]
                                                                         : nullptr;
  }
  const Tensor* GetOptionalInputTensor(size_t at) const { return GetDynamicInputTensor(at, 0); }
  const Tensor* GetRequiredInputTensor(size_t at) const { return GetDynamicInputTensor(at, 0); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t parameter, size_t index) const {
    return GetDynamicInputTensor(parameter, index);
  }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t at) const {
    return GetDynamicInputTensor(at, 0);
  }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t at) const {
    return GetDynamicInputTensor(at, 0);
  }

  const char* type = "";
  std::vector<std::vector<Tensor>> inputs;
  std::vector<std::vector<Tensor>> outputs;
  RuntimeAttrs attributes;

 protected:
  static size_t count_of(const std::vector<std::vector<Tensor>>& parameters) {
    size_t count = 0;
    for (const auto& tensors : parameters) {
      count += tensors.size();
    }
    return count;
  }
  // An absent parameter takes so many places.
  static const Tensor* nth(const std::vector<std::vector<Tensor>>& parameters, size_t index,
                           size_t places_if_absent) {
    for (const auto& tensors : parameters) {
      const size_t places = tensors.empty() ? places_if_absent : tensors.size();
      if (index < places) {
        return tensors.empty() ? nullptr : &tensors[index];
      }
      index -= places;
    }
    return nullptr;
  }
};

class TilingData {
 public:
  size_t GetCapacity() const { return bytes_.size(); }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return bytes_.data(); }
  const void* GetData() const { return bytes_.data(); }
  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (size_ + count * sizeof(T) > bytes_.size()) {
      return ge::GRAPH_FAILED;
    }
    std::memcpy(&bytes_[size_], values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }
  template <typename T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  std::vector<uint8_t> bytes_ = std::vector<uint8_t>(64 * 1024);
  size_t size_ = 0;
};

class TilingContext : public ExtendedKernelContext {
 public:
  const StorageShape* GetInputShape(size_t index) const { return shape_of(GetInputTensor(index)); }
  const StorageShape* GetOutputShape(size_t index) const {
    return shape_of(nth(outputs, index, 1));
  }
  const StorageShape* GetDynamicInputShape(size_t parameter, size_t index) const {
    return shape_of(GetDynamicInputTensor(parameter, index));
  }
  const StorageShape* GetOptionalInputShape(size_t at) const { return GetDynamicInputShape(at, 0); }
  const StorageShape* GetRequiredInputShape(size_t at) const { return GetDynamicInputShape(at, 0); }
  fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }
  int32_t GetDeterministic() const { return 0; }
  template <typename T = void>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(compile_info);
  }

  TilingData* GetRawTilingData() { return &data_; }
  template <typename T>
  T* GetTilingData() {
    data_.SetDataSize(sizeof(T));
    return sizeof(T) <= data_.GetCapacity() ? static_cast<T*>(data_.GetData()) : nullptr;
  }
  size_t* GetWorkspaceSizes(size_t count) {
    workspaces_ = count;
    return count <= kMostWorkspaces ? workspace_bytes_ : nullptr;
  }
  size_t GetWorkspaceNum() const { return workspaces_; }

  uint64_t GetTilingKey() const { return key_; }
  uint32_t GetBlockDim() const { return blocks_; }
  uint32_t GetSimdNumBlocks() const { return blocks_; }
  uint32_t GetScheduleMode() const { return schedule_mode_; }
  uint32_t GetDynUBufSize() const { return dynamic_ub_bytes_; }
  ge::graphStatus SetTilingKey(uint64_t key) { return set(key_, key); }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return set(blocks_, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return set(blocks_, blocks); }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return set(schedule_mode_, mode); }
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return set(dynamic_ub_bytes_, bytes); }
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return SetDynUBufSize(bytes); }
  // The server of the Hccl class has no blocks here.
  ge::graphStatus SetAicpuBlockDim(uint32_t) { return ge::GRAPH_SUCCESS; }
  ge::graphStatus SetAicpuNumBlocks(uint32_t) { return ge::GRAPH_SUCCESS; }

  const void* compile_info = nullptr;

 private:
  static constexpr size_t kMostWorkspaces = 16;

  static const StorageShape* shape_of(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->shape : nullptr;
  }
  template <typename T>
  static ge::graphStatus set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }

  mutable fe::PlatFormInfos platform_;
  TilingData data_;
  size_t workspace_bytes_[kMostWorkspaces] = {};
  size_t workspaces_ = 0;
  uint64_t key_ = 0;
  uint32_t blocks_ = 0;
  uint32_t schedule_mode_ = 0;
  uint32_t dynamic_ub_bytes_ = 0;
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  fe::PlatFormInfos* GetPlatformInfo() const { return &platform_; }
  const char* GetCompiledJson() const { return "{}"; }
  template <typename T>
  T* GetCompiledInfo() {
    return static_cast<T*>(compile_info);
  }

  void* compile_info = nullptr;

 private:
  mutable fe::PlatFormInfos platform_;
};

// Only a graph infers shapes and types. An aclnn call is given its outputs, and runs neither.
class InferShapeContext : public ExtendedKernelContext {
 public:
  const Shape* GetInputShape(size_t index) const { return shape_of(GetInputTensor(index)); }
  const Shape* GetDynamicInputShape(size_t parameter, size_t index) const {
    return shape_of(GetDynamicInputTensor(parameter, index));
  }
  const Shape* GetOptionalInputShape(size_t at) const { return GetDynamicInputShape(at, 0); }
  const Shape* GetRequiredInputShape(size_t at) const { return GetDynamicInputShape(at, 0); }
  Shape* GetOutputShape(size_t index) {
    return const_cast<Shape*>(shape_of(nth(outputs, index, 1)));
  }

 private:
  static const Shape* shape_of(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetOriginShape() : nullptr;
  }
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  ge::DataType GetInputDataType(size_t index) const { return type_of(GetInputDesc(index)); }
  ge::DataType GetOutputDataType(size_t index) const { return type_of(GetOutputDesc(index)); }
  ge::DataType GetDynamicInputDataType(size_t parameter, size_t index) const {
    return type_of(GetDynamicInputDesc(parameter, index));
  }
  ge::DataType GetOptionalInputDataType(size_t at) const { return GetDynamicInputDataType(at, 0); }
  ge::DataType GetRequiredInputDataType(size_t at) const { return GetDynamicInputDataType(at, 0); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType to) {
    auto* tensor = const_cast<Tensor*>(nth(outputs, index, 1));
    if (tensor == nullptr) {
      return ge::GRAPH_PARAM_INVALID;
    }
    tensor->type = to;
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType type_of(const CompileTimeTensorDesc* tensor) {
    return tensor != nullptr ? tensor->type : ge::DT_UNDEFINED;
  }
};

}  // namespace gert
