// What an operator project's libraries tell libshmsim as they are loaded. Nothing here holds a
// std::string, whose layout projects choose for themselves.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "graph/types.h"

namespace gert {
class TilingContext;
class TilingParseContext;
}  // namespace gert

namespace shmsim::operators {

const char* keep(const char* text);  // A copy that lasts.

enum class Presence { optional, required, list };

// Entry i of all parameters is one combination. A parameter with one entry has it in all, and the
// entries of a free one go with any combination.
struct Parameter {
  const char* name;
  Presence presence = Presence::required;
  std::vector<ge::DataType> types = {};
  std::vector<ge::Format> formats = {};
  bool has_free_types = false;
  bool has_free_formats = false;
  const char* follows = nullptr;  // The input whose type and format it has.
  bool is_read_by_tiling = false;
};

enum class AttributeType { integer, real, boolean, text, integers, reals, booleans };

struct Attribute {
  const char* name;
  AttributeType type = AttributeType::integer;
  const char* default_text = "";
};

// What one chip changes.
struct Configuration {
  const char* soc = "";
  std::vector<Parameter> inputs = {};
  std::vector<Parameter> outputs = {};
  const char* file = nullptr;
  const char* kernel = nullptr;
};

struct Definition {
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<Attribute> attributes;
  std::vector<Configuration> configurations;
  std::vector<const char*> hccl_groups;  // The attributes that name them.
};

struct TemplateParameter {
  enum class Kind { type, number, choice, kernel_type, ignored };

  const char* name;
  Kind kind;
  uint32_t bits;  // Of the key. A choice is there as its place among the values.
  std::vector<uint64_t> values;
};
using TemplateParameters = std::vector<TemplateParameter>;

struct Operator {
  const char* type;
  std::unique_ptr<Definition> definition = {};
  ge::graphStatus (*tile)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  std::shared_ptr<void> (*make_compile_info)() = nullptr;
  TemplateParameters template_parameters = {};
  std::vector<TemplateParameters> selections = {};
};

// Made at first use. Case and underscores do not count.
Operator& operator_named(const char* type);
std::vector<Operator*> defined_operators();

// What the build knows of the kernels. An empty type or chip stands for all.
struct Package {
  struct Source {
    const char* type;
    const char* folder;
    const char* file;
  };
  struct Option {
    const char* type;
    const char* soc;
    const char* word;
  };

  const char* name;
  const char* base;   // Of the sources' folders.
  const char* cache;  // For compiled variants.
  std::vector<const char*> socs;
  std::vector<Source> sources;
  std::vector<Option> options;
};

}  // namespace shmsim::operators
