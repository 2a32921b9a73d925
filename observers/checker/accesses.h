// Takes each operation through the rules: bounds, writes, reads, polls and unwritten memory.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "observers/checker/reads.h"
#include "observers/checker/reporter.h"
#include "observers/checker/waits.h"
#include "observers/checker/writes.h"

namespace shmsim::checker {

class Accesses {
 public:
  Accesses(Order& order, MemoryMap& memory, Reporter& reporter)
      : order_(order),
        memory_(memory),
        reporter_(reporter),
        writes_(reporter),
        waits_(order, reporter) {}

  void begin(Actor& actor, const Operation& operation);
  void end(Actor& actor, const Operation& operation);
  // Before the actor's clock changes, or another learns it.
  void end_load_runs(Actor& actor) {
    if (actor.is_scalar_unit() && actor.core() != nullptr && !actor.core()->loads.is_empty()) {
      end_load_runs(actor, [](const LoadRuns::Run&) { return true; });
    }
  }

  void flush(CoreState& core, Span lines);
  // Reports the copies that were held back and have not proved to be polls.
  void settle(CoreState& core);
  void hear_complaints();
  void abandon() { writes_.abandon(); }
  Waits& waits() { return waits_; }

 private:
  bool joins_load_run(Actor& scalar_unit, const Operation& operation);
  void end_load_runs(Actor& scalar_unit, FunctionRef<bool(const LoadRuns::Run&)> chosen);
  void start(Actor& actor, const Operation& operation);
  void finish(Actor& actor, const Operation& operation);
  void fill_record(Touch& touch, const Interval& interval, Role role);
  void finish_write(Touch& touch, Feed feed);
  Feed finish_read(const Touch& touch, Reading& reading);
  void read_all(const Touch& touch, bool is_poll, Reading& reading);
  void read_line(const Touch& touch, Span part, std::uint64_t offset, Reading& reading);
  void finish_poll(const Touch& touch, Reading& reading);
  void follow_feed(Actor& reader, Feed feed, Site site);
  Feed hold_back(const Touch& copy, Reading& reading);
  void order_vector_calls(Actor& pipe, const Operation& operation);
  WarpOrder* warps_of(const Actor& actor, const Operation& operation) const;
  void learn_from_all(const Touch& touch, Reading& reading);
  void report_all(const Touch& touch, Reading& reading);
  void hear_complaints(Ledger& ledger);

  std::span<Touch> touches() { return {touches_.data(), touch_count_}; }

  Order& order_;
  MemoryMap& memory_;
  Reporter& reporter_;
  Writes writes_;
  Waits waits_;
  // Of the running operation. An update is a read and a write.
  std::array<Touch, 2 * Operation::kMaxAccesses> touches_;
  std::array<Reading, 2 * Operation::kMaxAccesses> readings_;
  std::size_t touch_count_ = 0;
  bool in_load_run_ = false;
  bool direct_write_ = false;
};

}  // namespace shmsim::checker
