// The machine's side of reporting: what the PEs of a job share so that each finding prints once.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "device/findings/finding.h"

namespace shmsim {

// Starts as zeros. When it is full, PEs may print what another has printed.
struct SharedFindings {
  struct Entry {
    std::atomic<std::uint64_t> key;
    std::atomic<std::uint64_t> count;
  };
  std::array<Entry, 4096> entries;
};

// Null before the table is unmapped.
void share_findings(SharedFindings* table);

// The listener hears each finding that this process prints, on the thread that reports it.
void listen_to_findings(void (*listener)(const Finding&));

// Reads the settings' suppressions now, so that a bad file ends the run before it has begun.
void open_finding_log();

// For a fault after which the caller ends the job. It is an error, and cannot be suppressed.
void report_fatal(const Finding& finding);

// Prints how often findings were repeated, and returns whether any was an error.
bool close_finding_log();

}  // namespace shmsim
