// An operator's definition: its tensors with their types, its attributes, and its chips.
#pragma once

#include <cstring>
#include <deque>
#include <string>

#include "register/op_impl_registry.h"

namespace ops {

enum Option { OPTIONAL = 1, REQUIRED, DYNAMIC };
enum class DependScope : uint32_t { ALL, TILING };
enum class HcclServerType : uint32_t { AICPU, AICORE, CCU };

// A setting that only a graph or the vendor's compiler reads.
#define SHMSIM_UNREAD(name, ...) \
  auto& name(__VA_ARGS__) { return *this; }

class OpParamDef : public shmsim::operators::Parameter {
 public:
  explicit OpParamDef(const char* given) : Parameter{shmsim::operators::keep(given)} {}

  OpParamDef& ParamType(Option option) {
    presence = static_cast<shmsim::operators::Presence>(option - OPTIONAL);
    return *this;
  }
  OpParamDef& DataType(std::vector<ge::DataType> all) {
    types = std::move(all);
    return *this;
  }
  OpParamDef& Format(std::vector<ge::Format> all) {
    formats = std::move(all);
    return *this;
  }
  OpParamDef& DataTypeList(std::vector<ge::DataType> all) {
    has_free_types = true;
    return DataType(std::move(all));
  }
  OpParamDef& FormatList(std::vector<ge::Format> all) {
    has_free_formats = true;
    return Format(std::move(all));
  }
  OpParamDef& Follow(const char* input) {
    follows = shmsim::operators::keep(input);
    return *this;
  }
  OpParamDef& ValueDepend(Option, DependScope = DependScope::ALL) {
    is_read_by_tiling = true;
    return *this;
  }
  SHMSIM_UNREAD(UnknownShapeFormat, const std::vector<ge::Format>&)
  SHMSIM_UNREAD(Comment, const char*)
  // A call refuses a tensor that is not contiguous, with or without these.
  SHMSIM_UNREAD(AutoContiguous)
  SHMSIM_UNREAD(IgnoreContiguous)
};

// An aclnn call gives every attribute, so only a text can fall back on its default.
class OpAttrDef : public shmsim::operators::Attribute {
  using Type = shmsim::operators::AttributeType;

 public:
  explicit OpAttrDef(const char* given) : Attribute{shmsim::operators::keep(given)} {}

  OpAttrDef& Int(int64_t = 0) { return As(Type::integer); }
  OpAttrDef& Float(float = 0) { return As(Type::real); }
  OpAttrDef& Bool(bool = false) { return As(Type::boolean); }
  OpAttrDef& String(const char* text = "") {
    default_text = shmsim::operators::keep(text);
    return As(Type::text);
  }
  OpAttrDef& ListInt(const std::vector<int64_t>& = {}) { return As(Type::integers); }
  OpAttrDef& ListFloat(const std::vector<float>& = {}) { return As(Type::reals); }
  OpAttrDef& ListBool(const std::vector<bool>& = {}) { return As(Type::booleans); }
  SHMSIM_UNREAD(AttrType, Option)
  SHMSIM_UNREAD(Comment, const char*)

 private:
  OpAttrDef& As(Type given) {
    type = given;
    return *this;
  }
};

}  // namespace ops

namespace shmsim::operators {

template <typename Entry>
Entry& entry_named(std::deque<Entry>& entries, const char* name) {
  for (Entry& entry : entries) {
    if (std::strcmp(entry.name, name) == 0) {
      return entry;
    }
  }
  return entries.emplace_back(name);
}

class ParameterLists {
 public:
  ops::OpParamDef& Input(const char* name) { return entry_named(inputs_, name); }
  ops::OpParamDef& Output(const char* name) { return entry_named(outputs_, name); }

  template <typename Record>
  void copy_parameters(Record& into) const {
    into.inputs.assign(inputs_.begin(), inputs_.end());
    into.outputs.assign(outputs_.begin(), outputs_.end());
  }

 private:
  std::deque<ops::OpParamDef> inputs_;
  std::deque<ops::OpParamDef> outputs_;
};

}  // namespace shmsim::operators

namespace ops {

class OpAICoreConfig : public shmsim::operators::ParameterLists {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*soc*/) {}

  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value) {
    if (std::strcmp(key, "opFile.value") == 0) {
      names_.file = shmsim::operators::keep(value);
    } else if (std::strcmp(key, "opInterface.value") == 0) {
      names_.kernel = shmsim::operators::keep(value);
    }
    return *this;
  }
  SHMSIM_UNREAD(DynamicCompileStaticFlag, bool)
  SHMSIM_UNREAD(DynamicFormatFlag, bool)
  SHMSIM_UNREAD(DynamicRankSupportFlag, bool)
  SHMSIM_UNREAD(DynamicShapeSupportFlag, bool)
  SHMSIM_UNREAD(NeedCheckSupportFlag, bool)
  SHMSIM_UNREAD(PrecisionReduceFlag, bool)

 private:
  friend class OpAICoreDef;

  shmsim::operators::Configuration names_;
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(ge::graphStatus (*tile)(gert::TilingContext*)) {
    tile_ = tile;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = {}) {
    shmsim::operators::Configuration& added = configurations_.emplace_back(config.names_);
    added.soc = shmsim::operators::keep(soc);
    config.copy_parameters(added);
    return *this;
  }

 private:
  friend class OpDef;

  ge::graphStatus (*tile_)(gert::TilingContext*) = nullptr;
  std::vector<shmsim::operators::Configuration> configurations_;
};

class OpMC2Def {
 public:
  OpMC2Def& HcclGroup(const char* attribute) {
    groups_.push_back(shmsim::operators::keep(attribute));
    return *this;
  }
  OpMC2Def& HcclGroup(std::initializer_list<const char*> attributes) {
    for (const char* attribute : attributes) {
      HcclGroup(attribute);
    }
    return *this;
  }
  SHMSIM_UNREAD(HcclServerType, ops::HcclServerType, const char* = nullptr)

 private:
  friend class OpDef;

  std::vector<const char*> groups_;
};

class OpDef : public shmsim::operators::ParameterLists {
 public:
  explicit OpDef(const char* type) : type_(shmsim::operators::keep(type)) {}

  OpAttrDef& Attr(const char* name) { return shmsim::operators::entry_named(attributes_, name); }
  OpAICoreDef& AICore() { return core_; }
  OpMC2Def& MC2() { return communication_; }
  SHMSIM_UNREAD(SetInferShape, ge::graphStatus (*)(gert::InferShapeContext*))
  SHMSIM_UNREAD(SetInferDataType, ge::graphStatus (*)(gert::InferDataTypeContext*))
  SHMSIM_UNREAD(EnableFallBack)

  bool add_to_registry() const {
    shmsim::operators::Operator& entry = shmsim::operators::operator_named(type_);
    entry.type = type_;
    entry.tile = core_.tile_ != nullptr ? core_.tile_ : entry.tile;
    entry.definition = std::make_unique<shmsim::operators::Definition>();
    copy_parameters(*entry.definition);
    entry.definition->attributes.assign(attributes_.begin(), attributes_.end());
    entry.definition->configurations = core_.configurations_;
    entry.definition->hccl_groups = communication_.groups_;
    return true;
  }

 private:
  const char* type_;
  std::deque<OpAttrDef> attributes_;
  OpAICoreDef core_;
  OpMC2Def communication_;
};

#undef SHMSIM_UNREAD

}  // namespace ops

#define OP_ADD(Type, ...) \
  [[maybe_unused]] static const bool shmsim_added_##Type = Type(#Type).add_to_registry()
