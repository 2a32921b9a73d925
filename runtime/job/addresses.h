// Finds addresses for a job's windows that are free in all its PEs, so that a pointer means the
// same in each.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

#include "device/base/units.h"

namespace shmsim {

// The PEs have met, but one of them lacks what the job needs. The text says what.
struct JobError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Whole GiB, which this process's later jobs keep clear of while it lives.
class JobAddresses {
 public:
  // What this process's jobs have taken, to tell the others.
  static std::string describe_taken();

  // The lowest that none of the PEs has taken. Throws JobError if there is no room.
  JobAddresses(std::uint64_t bytes, std::span<const std::string> taken_by_each);
  JobAddresses(const JobAddresses&) = delete;
  JobAddresses& operator=(const JobAddresses&) = delete;
  ~JobAddresses();

  GmRange range() const { return range_; }

 private:
  GmRange range_;
};

}  // namespace shmsim
