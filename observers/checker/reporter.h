// Words the checker's findings: both accesses, the memory, the synchronisation that was seen, and
// the step that is missing.
#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "device/base/function_ref.h"
#include "device/findings/finding.h"
#include "observers/checker/conflict.h"
#include "observers/checker/memory_map.h"
#include "observers/checker/touch.h"

namespace shmsim::checker {

struct Party;

// No method may be called under a lock of the shadow.
class Reporter {
 public:
  // Whether the program may have ordered two accesses of this process in ways that cannot be seen.
  using Doubter = std::function<bool(const Party&, const Party&)>;
  Reporter(const MemoryMap& memory, Doubter may_be_ordered)
      : memory_(memory), may_be_ordered_(std::move(may_be_ordered)) {}

  void report(const Conflict& conflict);
  // Only a wait has kept the two apart, and another write of that ledger can end it.
  void report(const Conflict& conflict, Ledger& ledger, const WaitEnd& wait);
  void report_unwritten(const Touch& read, Span keys, OriginId undefined_by);
  void report_blind_poll(Ledger& ledger, const Record& poll);
  // A free or a finalize does not come after an access to its memory.
  void report_still_in_use(Ledger& ledger, const Record& access, const HostCall& call);
  void report_concurrent_posts(const Agent& queue, const Agent& poster, Site site, Site earlier);
  std::uint32_t count_launch() { return ++launches_; }
  void forget(const Ledger& ledger);  // It is about to go.

 private:
  // Wording is slow, and a fault in a loop comes many times.
  using Key = std::tuple<const Ledger*, FindingKind, std::size_t, OriginId, OriginId>;
  void report_once(const Key& key, FunctionRef<Finding()> word);

  Note memory_note(Space space, const Party& party, const Party* other, Span keys) const;
  void add_launches(const Party& party, const Party* other, std::vector<Note>& notes) const;
  std::uint32_t launch_number(const Party& party) const;
  void explain_wait(Ledger& ledger, const WaitEnd& wait, const Party& waiter,
                    std::vector<Note>& notes) const;
  void soften(const Party& one, const Party& other, Finding& finding) const;
  Finding word(const Conflict& conflict, Ledger* ledger_of_wait = nullptr,
               const WaitEnd* wait = nullptr) const;

  const MemoryMap& memory_;
  Doubter may_be_ordered_;
  std::uint32_t launches_ = 0;
  std::map<Key, Finding> worded_;
};

}  // namespace shmsim::checker
