// Words that the checker's findings have in common.
#pragma once

#include <cstdint>
#include <string>

#include "device/base/operation.h"
#include "observers/checker/history/ledger.h"
#include "observers/checker/history/record.h"

namespace shmsim::checker {

inline constexpr const char* kFlush = "DataCacheCleanAndInvalid() or aclshmem_quiet()";

const char* verb(AccessMode mode);  // "reads".
std::string byte_count(std::uint64_t bytes);
std::string byte_range(Span offsets);  // "bytes [0, 4)".

// One of the accesses that a finding is about.
struct Party {
  Party(Ledger& ledger, const Record& record);

  bool by_engine() const;     // SDMA, RDMA or UDMA, on behalf of a core.
  std::string who() const;    // "PE 1 core 0 (MTE3)".
  std::string owner() const;  // The same without the pipe.
  const char* verb() const;
  const char* noun() const;     // "read".
  std::string through() const;  // " in aclshmem_putmem", or nothing.
  // "PE 1 core 0 (MTE3) writes 64 bytes here in aclshmem_putmem".
  std::string acts_here() const;

  Record record;
  Origin origin;
};

}  // namespace shmsim::checker
