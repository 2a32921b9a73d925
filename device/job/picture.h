// Turns the records of all PEs into a few groups of alike waiters, and words them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/findings/finding.h"
#include "device/job/board.h"

namespace shmsim {

struct WaiterGroup {
  WaiterRecord::Role role;
  SourceLocation where;
  std::string text;  // "PEs 1-7, cores 0-47 are waiting for ..."
  std::vector<std::string> details;
};

// In order of interest. PEs that have exited or did not answer come last. The board has
// the pictures of all who have.
std::vector<WaiterGroup> group_waiters(const Board& board, std::span<const Slot> slots,
                                       bool in_job);

void append_notes(const WaiterGroup& group, std::vector<Note>& notes);

// An error for each group of cores that waits, or else for each group of hosts; the rest are notes.
std::vector<Finding> deadlock_findings(const std::vector<WaiterGroup>& groups);

// Nothing if nobody waits for another.
std::optional<Finding> stall_finding(const std::vector<WaiterGroup>& groups);

}  // namespace shmsim
