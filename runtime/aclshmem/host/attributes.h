// Reads what a program gives to aclshmemx_init_attr.
#pragma once

#include <stdexcept>
#include <string>

#include "bootstrap/session.h"
#include "host/shmem_host_def.h"

namespace shmsim::shmem {

// Why an init fails, and what it returns.
struct InitError : std::runtime_error {
  InitError(int status, const std::string& why) : std::runtime_error(why), status(status) {}

  int status;
};

// Each throws InitError.
void check_attributes(const aclshmemx_init_attr_t& attributes);
// Writes the port of a further instance back into the attributes, as the vendor's library does.
bootstrap::MeetingPoint meeting_point(aclshmemx_bootstrap_t mode,
                                      aclshmemx_init_attr_t& attributes);

// With the attributes and settings on which all PEs must agree.
bootstrap::Member member_of(const aclshmemx_init_attr_t& attributes);

}  // namespace shmsim::shmem
