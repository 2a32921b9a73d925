// Whether a process that says hello belongs to the job, and how the hub words who is absent.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "bootstrap/error.h"

namespace shmsim::rendezvous {
class Hello;
}

namespace shmsim::bootstrap {

// Why the caller is of another job than PE 0, whose hello is `own`. That must not disturb this job.
std::optional<Error> find_foreign(const rendezvous::Hello& own, const rendezvous::Hello& caller);

// Why a PE of this job cannot work with PE 0. That fails the job.
std::optional<Error> find_conflict(const rendezvous::Hello& own, const rendezvous::Hello& caller);

Error lack_of_secret(std::string_view pe_0s_host);

// "PE 3 on host 'a'", or "PE 3" if the host's name is empty.
std::string name_pe(std::uint32_t pe, std::string_view host);

// "PE 3" or "PEs 1, 4-7", from ascending numbers.
std::string name_pes(std::span<const std::uint32_t> pes);

}  // namespace shmsim::bootstrap
