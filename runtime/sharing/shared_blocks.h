// Blocks of device memory that the PEs of one launch open to each other.
//
// The PEs form a job for it, whose window has a part for each that mirrors its private GM. An
// exported block moves there, and its old addresses become an alias. The job forms in the
// background, since an exporter must be able to hand its key to a PE that has yet to join.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "device/base/site.h"

namespace shmsim::sharing {

// From the program's threads. Each returns an aclError.
int export_block(const HostCall& call, const void* start, std::uint64_t bytes, bool to_anybody,
                 std::span<char> key);
int admit(const HostCall& call, const char* key, std::span<const std::int32_t> processes);
int import_block(const HostCall& call, const char* key, void** address);
// After its exporter has closed a key, nobody can import it.
int close_key(const HostCall& call, const char* key);
int close_import(const HostCall& call, const void* address);

}  // namespace shmsim::sharing
