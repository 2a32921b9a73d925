#include "device/order/observer.h"

#include <map>
#include <string>

#include "device/host/machine.h"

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

std::vector<std::unique_ptr<Observer>> make_observers() {
  std::vector<std::unique_ptr<Observer>> made;
  for (const auto& [name, factory] : factories()) {
    if (auto observer = factory(settings())) {
      made.push_back(std::move(observer));
    }
  }
  return made;
}

std::span<const std::unique_ptr<Observer>> observers() { return machine().observers; }

}  // namespace shmsim
