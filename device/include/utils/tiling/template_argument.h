// Tiling keys that stand for the arguments of a kernel template. The host makes the key, and the
// variant for it is an instance of the template.
#pragma once

#include "shmsim/operators/c_types.h"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#ifdef SHMSIM_OPERATOR_BUILD

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include "shmsim/operators/registry.h"

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace shmsim::operators {

// The values that follow ASCENDC_TPL_UI_RANGE or its kin, spelt out.
std::vector<uint64_t> listed_values(const std::vector<uint64_t>& given);
uint64_t template_key(const Operator& of, const std::vector<uint64_t>& arguments);

inline Operator& with_template(const char* type, TemplateParameters parameters) {
  Operator& entry = operator_named(type);
  entry.template_parameters = std::move(parameters);
  return entry;
}
inline bool select(Operator& of, std::vector<TemplateParameters> selections) {
  of.selections = std::move(selections);
  return true;
}

}  // namespace shmsim::operators

#define SHMSIM_TPL(name, kind, bits, ...)                                       \
  ::shmsim::operators::TemplateParameter {                                      \
    name, ::shmsim::operators::TemplateParameter::Kind::kind, bits, __VA_ARGS__ \
  }
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) SHMSIM_TPL(#name, type, 8, {__VA_ARGS__})
#define ASCENDC_TPL_DTYPE_DECL(name, ...) SHMSIM_TPL(#name, number, 8, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_DECL(name, ...) SHMSIM_TPL(#name, number, 8, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) SHMSIM_TPL(#name, number, 1, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) SHMSIM_TPL(#name, kernel_type, 8, {__VA_ARGS__})
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
  SHMSIM_TPL(#name, choice, bits, ::shmsim::operators::listed_values({__VA_ARGS__}))

#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCENDC_TPL_UINT_DECL(name, 0, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) SHMSIM_TPL("", kernel_type, 0, {__VA_ARGS__})
#define ASCENDC_TPL_TILING_STRUCT_SEL(name, ...) SHMSIM_TPL(#name, ignored, 0, {})
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) SHMSIM_TPL("", ignored, 0, {})
#define ASCENDC_TPL_ARGS_SEL(...) \
  ::shmsim::operators::TemplateParameters { __VA_ARGS__ }

#define ASCENDC_TPL_ARGS_DECL(type, ...)                                    \
  [[maybe_unused]] static ::shmsim::operators::Operator& shmsim_templated = \
      ::shmsim::operators::with_template(#type, {__VA_ARGS__})
#define ASCENDC_TPL_SEL(...)                           \
  [[maybe_unused]] static const bool shmsim_selected = \
      ::shmsim::operators::select(shmsim_templated, {__VA_ARGS__})
#define GET_TPL_TILING_KEY(...) ::shmsim::operators::template_key(shmsim_templated, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
