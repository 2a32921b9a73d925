// Flags that programs build out of plain copies.
//
// A copy from GM is a poll if its bytes reach, through UB and any vector operations, a scalar load
// that decides whether a loop goes on. That shows only later, so what a copy conflicts with is held
// back: it becomes order if the copy proves to be a poll, and a finding once the block ends or
// kRemembered more copies have passed, if those bytes were used (trails.h). A poll is one as a
// whole, so a race on data that travels in the same copy as a flag is missed.
#pragma once

#include <cstdint>
#include <vector>

#include "device/base/function_ref.h"
#include "observers/checker/conflict.h"

namespace shmsim::checker {

// The scalar unit comes after the writes that a poll saw; and so do those writes' bytes in the
// blocks or lines that it read, although the rest of each write may still be on its way.
void learn_from(Actor& poller, const Conflict& sighting, Site site);

struct Copy {
  Ledger* ledger;  // Null once it has gone.
  Record read;     // Its span bounds all rows.
  Site site;
  Conflicts conflicts;  // Each holds a reference to the other's release.
  bool blind;           // No write to any of its bytes is sure to come before it.
  Span used;            // The bounds of the bytes whose values have mattered so far.
  bool polled = false;
};

class Polls {
 public:
  static constexpr std::size_t kRemembered = 1024;
  using Report = FunctionRef<void(const Conflict&)>;

  Feed add(Copy copy, Report report);
  void use(std::uint32_t serial, Span bytes);
  bool is_used(std::uint32_t serial, Span bytes) const;  // True once the copy is settled.
  // Takes unused bytes out of the shadow, for all copies or for the one that the next would settle.
  // Complaints about them that are still on their way must be heard before they are settled.
  bool withdraw_unused(bool all);
  // A write that came after a copy of this core. Returns false if the copy is already settled.
  bool hear(const Conflict& late_write);

  // A small copy back to GM carries its feed along, as in a loop of blocking gets.
  void forward(Span target, Feed feed);
  Feed forwarded_to(Span span) const;

  // Makes polls of a feed's copies, and shows those that were not yet. Complaints about them that
  // are still on their way must be heard before `forgive`.
  bool confirm(Feed feed, Actor& scalar_unit, Site site, FunctionRef<void(const Copy&)> confirmed);
  void forgive(Feed feed);

  void settle(Report report);
  void forget(const Ledger& ledger);  // It is about to go.

 private:
  struct Forwarded {
    Span target;
    Feed feed;
  };

  template <typename Visit>
  void for_each_copy(Feed feed, Visit visit);
  void settle_oldest(Report report);
  void drop_conflicts(Copy& copy);

  boost::circular_buffer<Copy> copies_;
  std::uint32_t oldest_serial_ = 1;
  std::size_t suspects_ = 0;  // Copies that have conflicts.
  std::vector<Forwarded> forwarded_;
};

}  // namespace shmsim::checker
