// The machine's side of reporting: what the PEs of a job share so that each finding prints once.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "device/findings/finding.h"

namespace shmsim {

// Starts as zeros. When it is full, PEs may print what another has printed.
struct SharedFindings {
  struct Entry {
    std::atomic<std::uint64_t> key;
    std::atomic<std::uint64_t> count;
  };
  std::array<Entry, 4096> entries;

  // Returns whether the key is new, and its entry if there is room for one.
  std::pair<bool, Entry*> claim(std::uint64_t key);
};

// For a finding that is new to this host. It returns whether it is new to all hosts of the job, and
// has then put the line in the job's file of findings; or nothing if it cannot ask.
using ClaimInJob = std::function<std::optional<bool>(std::uint64_t key, std::string_view line)>;

// Null before the table is unmapped.
void share_findings(SharedFindings* table, ClaimInJob claim);

// The listener hears each finding that this process prints, on the thread that reports it.
void listen_to_findings(void (*listener)(const Finding&));

// Reads the settings' suppressions now, so that a bad file ends the run before it has begun.
void open_finding_log();

// For a fault after which the caller ends the job. It is an error, and cannot be suppressed.
void report_fatal(const Finding& finding);

// Prints how often findings were repeated, and returns whether any was an error.
bool close_finding_log();

}  // namespace shmsim
