// What a launcher knows about its job, and the rendezvous at the launcher's address can use.
//
// The job's name tells its PEs from those of any other. The list of departures spares them the wait
// for a PE that has ended without ever calling.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "bootstrap/address.h"
#include "bootstrap/descriptor.h"
#include "bootstrap/endpoint.h"

namespace shmsim::bootstrap {

std::string variable(const char* name);  // Empty if it is unset.

// The launcher's side. It sets variables in this process's environment, for the PEs to inherit.
class LaunchRecord {
 public:
  LaunchRecord(const std::string& job, const Address& address, std::uint32_t pes);

  void offer_sharing();  // For a launcher that starts all the PEs.
  void note_departure(std::uint32_t pe);

 private:
  Descriptor departures_;
  ReservedPort sharing_port_;
};

// While this is 1, as under a debugger, no PE gives up waiting for another.
inline constexpr const char* kPatientVariable = "SHMSIM_PATIENT";
std::chrono::milliseconds unless_patient(std::chrono::milliseconds timeout);

std::optional<Address> launched_address();

// Empty unless a launcher has given this process the address.
std::string launched_job(const Address& address);

// Where the launcher's PEs meet to share blocks of device memory.
std::optional<Address> sharing_address();

// A PE that has ended, if a launcher has started this process as one of `pes` at the address.
std::optional<std::uint32_t> departed_pe(const Address& address, std::uint32_t pes);

}  // namespace shmsim::bootstrap
