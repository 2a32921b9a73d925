#include "shmsim/operators/tuning.h"

namespace tuningtiling {

std::map<ge::AscendString, TuningTilingDefConstructor>& TuningTilingClassFactory::RegisterInfo() {
  static std::map<ge::AscendString, TuningTilingDefConstructor> makers;
  return makers;
}

void TuningTilingClassFactory::RegisterTilingData(const ge::AscendString& type,
                                                  TuningTilingDefConstructor make) {
  RegisterInfo()[type] = make;
}

std::shared_ptr<TuningTilingDef> TuningTilingClassFactory::CreateTilingDataInstance(
    const ge::AscendString& type) {
  const auto found = RegisterInfo().find(type);
  return found == RegisterInfo().end() ? nullptr : found->second();
}

}  // namespace tuningtiling
