// Why PEs could not meet, or stay, as a job.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace shmsim::bootstrap {

// The values travel between PEs, so new ones go at the end.
enum class Cause : std::uint8_t {
  bad_address,       // Malformed, or a name that does not resolve; also a damaged unique ID.
  cannot_listen,     // Mostly, the port is busy.
  missing_pe,        // The rendezvous timed out with PE 0 present.
  duplicate_pe,      // Two processes claim one number.
  other_host,        // The job has no secret, or no address, with which to span hosts.
  other_job,         // What answers at the address is another job, version or program.
  mismatch,          // The PEs disagree on a Term.
  peer_gone,         // A PE ended, or dropped its session, while others waited for it.
  control_timeout,   // A PE did not reach a barrier or an all-gather in time.
  mpi_unavailable,   // No MPI library could be loaded or started.
  mpi_disagrees,     // The PE's number or count is not the communicator's.
  out_of_resources,  // Descriptors, mostly.
  unreachable,       // PE 0 did not listen, or answer, in time.
  unprotected,       // A secret or TLS is needed, and cannot be used.
};

// The text is a whole sentence for the user, without "shmsim: " or a line end.
class Error : public std::runtime_error {
 public:
  Error(Cause cause, const std::string& text) : std::runtime_error(text), cause_(cause) {}

  Cause cause() const { return cause_; }

  // What the vendor's library returns in this case.
  int status_code() const;

 private:
  Cause cause_;
};

// Throws Cause::out_of_resources, saying "cannot <action>" and what errno means.
[[noreturn]] void throw_system_error(const char* action);

}  // namespace shmsim::bootstrap
