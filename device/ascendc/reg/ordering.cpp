#include "device/ascendc/reg/ordering.h"

#include <fmt/core.h>

#include "device/core/vector_function.h"
#include "device/settings/settings.h"
#include "shmsim/ascendc/reg/engine.h"

namespace shmsim::ascendc::reg {
namespace {

void report_unordered(Core& core, bool loads, std::uint64_t address, Site store) {
  // The vendor documents a barrier between two stores, but its own examples go without.
  const Gravity gravity = loads ? Gravity::fault : Gravity::harmless;
  if (count_repeat(FindingKind::pipe_hazard, gravity, core.site())) {
    return;
  }
  report(
      FindingKind::pipe_hazard, gravity, core.site(),
      fmt::format("pipe hazard: {} {} byte {} of UB, which a store from another register may still "
                  "be writing",
                  describe(core.agent(Pipe::vector)), loads ? "loads" : "stores to", address),
      {{store.locate(), "that store is here"},
       {core.site().locate(),
        fmt::format(
            "missing step: call LocalMemBar<MemType::VEC_STORE, MemType::VEC_{}>() between the two",
            loads ? "LOAD" : "STORE")}});
}

}  // namespace

const PendingStores::Store* PendingStores::last_before(std::uint64_t end) const {
  const auto next = stores_.lower_bound(end);
  return next == stores_.begin() ? nullptr : &std::prev(next)->second;
}

void PendingStores::load(Core& core, std::uint64_t address, const void* target) {
  const Store* old = last_before(address + 1);
  if (old != nullptr && old->end > address && old->source != target) {
    report_unordered(core, true, address, old->site);
  }
}

void PendingStores::store(Core& core, std::uint64_t address, std::uint64_t bytes,
                          const void* source) {
  const Store* old = last_before(address + bytes);
  if (old != nullptr && old->end > address && old->source != source && old->barriers == barriers_) {
    report_unordered(core, false, address, old->site);
  }
  stores_.erase(stores_.lower_bound(address), stores_.lower_bound(address + bytes));
  stores_[address] = {address + bytes, source, core.site(), barriers_};
}

void PendingStores::complete(bool for_loads) {
  ++barriers_;
  if (for_loads) {
    stores_.clear();
  }
}

void complete_stores(bool for_loads) {
  if (RegisterPipeline* pipeline = register_pipeline_of(Core::current()); pipeline && for_loads) {
    pipeline->order_after_stores();
  }
  if (settings().check) {
    Core::current().state<PendingStores>().complete(for_loads);
  }
}

}  // namespace shmsim::ascendc::reg
