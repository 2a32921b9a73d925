// The registry in which tiling code enters the classes of its tuning records. Projects bring their
// own copy of the vendor's header, and only link to this.
#pragma once

#include <map>
#include <memory>

#include "graph/utils/type_utils.h"

namespace tuningtiling {

class TuningTilingDef;
using TuningTilingDefConstructor = std::shared_ptr<TuningTilingDef> (*)();

class TuningTilingClassFactory {
 public:
  static std::map<ge::AscendString, TuningTilingDefConstructor>& RegisterInfo();
  static void RegisterTilingData(const ge::AscendString& type, TuningTilingDefConstructor make);
  // Null for a type that nothing has registered.
  static std::shared_ptr<TuningTilingDef> CreateTilingDataInstance(const ge::AscendString& type);
};

}  // namespace tuningtiling
