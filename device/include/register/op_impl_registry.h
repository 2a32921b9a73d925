// Gives an operator its tiling function, apart from its definition.
#pragma once

// Programs count on the vendor's header to bring these along.
#include <array>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "exe_graph/runtime/tiling_context.h"
#include "shmsim/operators/registry.h"

#define FMK_FUNC_HOST_VISIBILITY __attribute__((visibility("default")))

namespace gert {

class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(const char* type)
      : operator_(&shmsim::operators::operator_named(type)) {}

  OpImplRegisterV2& Tiling(ge::graphStatus (*tile)(TilingContext*), size_t /*most_bytes*/ = 0) {
    operator_->tile = tile;
    return *this;
  }
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*parse)(TilingParseContext*)) {
    operator_->parse = parse;
    operator_->make_compile_info = []() -> std::shared_ptr<void> {
      return std::make_shared<CompileInfo>();
    };
    return *this;
  }

  // These are for graphs.
  OpImplRegisterV2& InferShape(ge::graphStatus (*)(InferShapeContext*)) { return *this; }
  OpImplRegisterV2& InferDataType(ge::graphStatus (*)(InferDataTypeContext*)) { return *this; }
  OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (*)(TilingContext*, char*)) { return *this; }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t>) { return *this; }

 private:
  shmsim::operators::Operator* operator_;
};

}  // namespace gert

#define SHMSIM_JOIN_NOW(left, right) left##right
#define SHMSIM_JOIN(left, right) SHMSIM_JOIN_NOW(left, right)
#define IMPL_OP(type)                                                 \
  [[maybe_unused]] static const ::gert::OpImplRegisterV2 SHMSIM_JOIN( \
      shmsim_operator_, __COUNTER__) = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
#define DEVICE_IMPL_OP_OPTILING(type) IMPL_OP(type)
