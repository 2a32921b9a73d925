#include "device/order/observer.h"
#include "device/settings/settings.h"

#include <map>
#include <string>

namespace shmsim {
namespace {

std::map<std::string, ObserverFactory>& factories() {
  static std::map<std::string, ObserverFactory> registered;
  return registered;
}

}  // namespace

bool register_observer(const char* name, ObserverFactory factory) {
  return factories().emplace(name, factory).second;
}

void Observers::make() {
  for (const auto& [name, factory] : factories()) {
    if (auto observer = factory(settings())) {
      all.push_back(std::move(observer));
    }
  }
}

}  // namespace shmsim
