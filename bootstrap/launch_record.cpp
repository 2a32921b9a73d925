#include "bootstrap/launch_record.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdlib>

#include "bootstrap/error.h"
#include "bootstrap/memory_file.h"

namespace shmsim::bootstrap {
namespace {

constexpr const char* kJob = "SHMSIM_JOB";
constexpr const char* kAddress = "SHMSIM_IPPORT";
constexpr const char* kSharingAddress = "SHMSIM_SHARING_IPPORT";
constexpr const char* kPes = "SHMSIM_NPES";
constexpr const char* kDepartures = "SHMSIM_DEPARTURES";

std::optional<Address> address_in(const char* name) {
  const std::string text = variable(name);
  return text.empty() ? std::nullopt : std::optional(parse_address(text));
}

}  // namespace

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

LaunchRecord::LaunchRecord(const std::string& job, const Address& address, std::uint32_t pes)
    : departures_(create_memory_file("shmsim-departures", 0)) {
  ::unsetenv(kSharingAddress);
  ::setenv(kJob, job.c_str(), 1);
  ::setenv(kAddress, address.to_string().c_str(), 1);
  ::setenv(kPes, std::to_string(pes).c_str(), 1);
  // A path, since a wrapper between the launcher and the PE may close descriptors.
  ::setenv(kDepartures, fmt::format("/proc/{}/fd/{}", ::getpid(), departures_.get()).c_str(), 1);
}

void LaunchRecord::offer_sharing() {
  sharing_port_ = reserve_port(Address::loopback());
  ::setenv(kSharingAddress, sharing_port_.address.to_string().c_str(), 1);
}

void LaunchRecord::note_departure(std::uint32_t pe) {
  if (::write(departures_.get(), &pe, sizeof pe) < 0) {
    throw_system_error("write the job's record");
  }
}

std::chrono::milliseconds unless_patient(std::chrono::milliseconds timeout) {
  return variable(kPatientVariable) == "1" ? std::chrono::years(1) : timeout;
}

std::string launched_job(const Address& address) {
  return variable(kAddress) == address.to_string() ? variable(kJob) : "";
}

std::optional<Address> launched_address() { return address_in(kAddress); }

std::optional<Address> sharing_address() { return address_in(kSharingAddress); }

std::optional<std::uint32_t> departed_pe(const Address& address, std::uint32_t pes) {
  if (launched_job(address).empty() || variable(kPes) != std::to_string(pes)) {
    return std::nullopt;
  }
  const Descriptor file(::open(variable(kDepartures).c_str(), O_RDONLY | O_CLOEXEC));
  std::uint32_t pe = 0;
  return ::read(file.get(), &pe, sizeof pe) == sizeof pe ? std::optional(pe) : std::nullopt;
}

}  // namespace shmsim::bootstrap
