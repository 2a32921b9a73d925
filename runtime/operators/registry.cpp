#include "runtime/operators/registry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "register/tilingdata_base.h"
#include "runtime/operators/types.h"
#include "utils/tiling/template_argument.h"

namespace shmsim::operators {
namespace {

struct Record {
  std::string name;
  ascendc::TilingFields fields;
};

// Never destroyed, as other libraries' destructors may still run.
struct Registry {
  static Registry& get() {
    static Registry& registry = *new Registry;
    return registry;
  }

  std::recursive_mutex mutex;
  std::set<std::string> texts;
  std::map<std::string, Operator> operators;
  std::map<std::string, Record> records;  // By key.
};

// Several records may stand for one buffer, so each writes only the bytes that it has changed.
struct Binding {
  std::byte* buffer;
  std::vector<std::byte> when_bound;

  void write_changes(const void* record) const {
    const auto* now = static_cast<const std::byte*>(record);
    for (std::size_t at = 0; at < when_bound.size(); ++at) {
      if (now[at] != when_bound[at]) buffer[at] = now[at];
    }
  }
};

// By the record's address and size, as a record starts where its first field does.
thread_local std::map<std::pair<const void*, std::size_t>, Binding> t_bound_records;

void declare(const Record& record, std::set<std::string>& declared, std::string& text) {
  if (!declared.insert(record.name).second) {
    return;
  }
  std::string members;
  for (const ascendc::TilingField& field : record.fields) {
    std::string_view type = field.type;
    type.remove_prefix(type.starts_with("optiling::") ? type.find(':') + 2 : 0);
    for (const auto& [key, other] : Registry::get().records) {
      if (other.name == type) {
        declare(other, declared, text);
      }
    }
    members += fmt::format("  {} {}{};\n", type, field.name,
                           field.count != 0 ? fmt::format("[{}]", field.count) : "");
  }
  text += fmt::format("struct {} {{\n{}}};\n", record.name, members);
}

// ASCENDC_TPL_MIX_AIV_1_0 and those after it are two further on than KernelMetaType's.
std::uint64_t meta_type_of(std::uint64_t code) { return code < 2 ? code : code - 2; }

bool allows(const TemplateParameters& selection, const TemplateParameter& parameter,
            std::uint64_t value) {
  return std::ranges::all_of(selection, [&](const TemplateParameter& chosen) {
    return std::string_view(chosen.name) != parameter.name ||
           std::ranges::count(chosen.values, value) != 0;
  });
}

}  // namespace

const char* keep(const char* text) {
  const std::lock_guard lock(Registry::get().mutex);
  return Registry::get().texts.emplace(text).first->c_str();
}

Operator& operator_named(const char* type) {
  std::string key = in_snake_case(type);
  std::erase(key, '_');
  const std::lock_guard lock(Registry::get().mutex);
  return Registry::get().operators.try_emplace(key, Operator{keep(type)}).first->second;
}

std::vector<Operator*> defined_operators() {
  const std::lock_guard lock(Registry::get().mutex);
  std::vector<Operator*> defined;
  for (auto& [key, entry] : Registry::get().operators) {
    if (entry.definition) {
      defined.push_back(&entry);
    }
  }
  return defined;
}

void write_bound_records() {
  for (const auto& [record, binding] : std::exchange(t_bound_records, {})) {
    binding.write_changes(record.first);
  }
}

std::string tiling_declarations(const Operator& of, std::uint64_t key) {
  const std::lock_guard lock(Registry::get().mutex);
  const std::string type = of.type;
  std::set<std::string> declared;
  std::string text;
  std::string chosen;
  for (const auto& [name, record] : Registry::get().records) {
    if (name == type || name.starts_with(type + "_")) {
      declare(record, declared, text);
      chosen = chosen.empty() || name == fmt::format("{}_{}", type, key) ? record.name : chosen;
    }
  }
  return chosen.empty() ? text : text + fmt::format("using ShmsimDefaultTiling = {};\n", chosen);
}

std::vector<std::uint64_t> listed_values(const std::vector<std::uint64_t>& given) {
  if (given.at(0) == ASCENDC_TPL_UI_LIST) {
    return {given.begin() + 1, given.end()};
  }
  std::vector<std::uint64_t> values;
  std::size_t next = 2;
  for (std::uint64_t range = 0; range < given.at(1); ++range, next += 2) {
    for (std::uint64_t value = given.at(next); value <= given.at(next + 1); ++value) {
      values.push_back(value);
    }
  }
  values.insert(values.end(), given.begin() + static_cast<std::ptrdiff_t>(next), given.end());
  return values;
}

std::uint64_t template_key(const Operator& of, const std::vector<std::uint64_t>& arguments) {
  std::uint64_t key = 0;
  std::uint32_t shift = 0;
  for (std::size_t at = 0; at < std::min(arguments.size(), of.template_parameters.size()); ++at) {
    const TemplateParameter& parameter = of.template_parameters[at];
    const auto found = std::ranges::find(parameter.values, arguments[at]);
    const bool is_choice = parameter.kind == TemplateParameter::Kind::choice;
    if ((is_choice && found == parameter.values.end()) || shift + parameter.bits > 64) {
      return INVALID_TILING_KEY;
    }
    key |= (is_choice ? found - parameter.values.begin() : arguments[at]) << shift;
    shift += parameter.bits;
  }
  return key;
}

std::uint64_t first_selected_key(const Operator& of) {
  std::vector<std::uint64_t> arguments;
  for (const TemplateParameter& parameter : of.template_parameters) {
    const auto found = std::ranges::find_if(parameter.values, [&](std::uint64_t value) {
      return of.selections.empty() || allows(of.selections.front(), parameter, value);
    });
    arguments.push_back(found != parameter.values.end() ? *found : 0);
  }
  return template_key(of, arguments);
}

std::optional<TemplateInstance> instance_for(const Operator& of, std::uint64_t key) {
  using Kind = TemplateParameter::Kind;
  if (of.template_parameters.empty()) {
    return TemplateInstance{};
  }
  TemplateInstance instance;
  std::vector<TemplateParameters> selections = of.selections;
  for (const TemplateParameter& parameter : of.template_parameters) {
    std::uint64_t value = key & ((std::uint64_t{1} << parameter.bits) - 1);
    key >>= parameter.bits;
    if (parameter.kind == Kind::choice) {
      value = value < parameter.values.size() ? parameter.values[value] : INVALID_TILING_KEY;
    }
    std::erase_if(selections, [&](const auto& one) { return !allows(one, parameter, value); });
    const char* type = spelling_in_kernels(static_cast<ge::DataType>(value % ge::DT_MAX));
    instance.arguments += instance.arguments.empty() ? "<" : ", ";
    instance.arguments +=
        parameter.kind == Kind::type && type != nullptr ? type : std::to_string(value);
    if (parameter.kind == Kind::kernel_type) {
      instance.kernel_type = meta_type_of(value);
    }
  }
  if (selections.empty() || key != 0) {
    return std::nullopt;
  }
  for (const TemplateParameter& chosen : selections.front()) {
    if (chosen.kind == Kind::kernel_type && !instance.kernel_type) {
      instance.kernel_type = meta_type_of(chosen.values.at(0));
    }
  }
  instance.arguments += ">";
  return instance;
}

}  // namespace shmsim::operators

bool shmsim::ascendc::add_tiling_record(const char* key, const char* name,
                                        const TilingFields& fields) {
  auto& registry = operators::Registry::get();
  const std::lock_guard lock(registry.mutex);
  TilingFields kept;
  for (const TilingField& field : fields) {
    kept.push_back({operators::keep(field.type), operators::keep(field.name), field.count});
  }
  registry.records[key] = {name, std::move(kept)};
  return true;
}

void shmsim::ascendc::bind_record(void* record, size_t bytes, void* buffer) {
  auto* const first = static_cast<std::byte*>(buffer);
  std::memcpy(record, first, bytes);
  operators::t_bound_records[{record, bytes}] = {first, {first, first + bytes}};
}

void shmsim::ascendc::end_record(const void* record, size_t bytes) {
  if (const auto bound = operators::t_bound_records.extract({record, bytes})) {
    bound.mapped().write_changes(record);
  }
}
