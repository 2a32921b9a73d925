// What a poll learns from the writes that it finds.
//
// Where its condition is known, it comes after the first writes that would have met it, not the
// last that it happened to see: otherwise a sender that runs rounds ahead would hide its own races.
#pragma once

#include "observers/checker/reads.h"
#include "observers/checker/reporter.h"

namespace shmsim::checker {

// Null unless the running read is of one word, and only its comparison matters.
const abi::Comparison* comparison_of(const Touch& read);

class Waits {
 public:
  Waits(Order& order, Reporter& reporter) : order_(order), reporter_(reporter) {}

  void finish_poll(const Touch& poll, const Reading& reading);
  // The core gets order that its doubts cannot follow, or its block ends.
  void close(CoreState& core);
  void review();                      // Of the doubts whose words have had rival writes.
  void forget(const Ledger& ledger);  // It is about to go, and all doubts are closed.

 private:
  bool follow_first_sufficient(const Touch& poll, const Reading& reading);
  static std::optional<Doubt> begin_doubt(const Touch& poll, const SignalLog& log, bool outcome,
                                          bool learns);
  void open(CoreState& core, Doubt doubt);
  void show_to_doubts(const Touch& poll, const Reading& reading);
  void close_if(CoreState& core, FunctionRef<bool(const Doubt&)> chosen);
  void review(Doubt& doubt);

  Order& order_;
  Reporter& reporter_;
  boost::circular_buffer<Doubt> closed_;  // The latest that have reliances.
};

}  // namespace shmsim::checker
