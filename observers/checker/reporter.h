// Words the checker's findings: both accesses, the memory, the synchronisation that was seen, and
// the step that is missing.
#pragma once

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
  explicit Reporter(const MemoryMap& memory) : memory_(memory) {}

  void report(const Conflict& conflict);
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
  Finding word(const Conflict& conflict) const;

  const MemoryMap& memory_;
  std::uint32_t launches_ = 0;
  std::map<Key, Finding> worded_;
};

}  // namespace shmsim::checker
