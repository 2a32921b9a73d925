#include "runtime/aclshmem/host/memberships.h"

#include <fmt/core.h>
#include <pthread.h>

#include <cstdlib>

#include "device/findings/finding.h"
#include "device/os/process.h"

namespace shmsim::shmem {
namespace {

// Registered as the library loads, so that it runs after the program's own destructors.
const int kChecksAtExit = on_exit(
    [](int status, void*) {
      if (status == 0) {
        Memberships::all().report_unfinalized();
      }
    },
    nullptr);

}  // namespace

Memberships& Memberships::all() {
  // A forked child is no member, and must not touch what is its parent's.
  static Memberships* memberships = [] {
    pthread_atfork(nullptr, nullptr, [] { memberships = new Memberships; });
    return new Memberships;
  }();
  return *memberships;
}

void Memberships::add(InstanceId id, std::unique_ptr<Job> job, Site site) {
  const std::lock_guard lock(mutex_);
  entries_[id] = {std::move(job), site};
}

std::unique_ptr<Job> Memberships::take(InstanceId id) {
  const std::lock_guard lock(mutex_);
  auto entry = entries_.extract(id);
  return entry ? std::move(entry.mapped().job) : nullptr;
}

Site Memberships::site_of(InstanceId id) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(id);
  return found != entries_.end() ? found->second.site : Site{};
}

void Memberships::report_unfinalized() {
  for (const auto& [id, entry] : entries_) {
    report(FindingKind::api_misuse, Gravity::fault, entry.site,
           fmt::format("PE {} exits without finalizing what it initialised here",
                       raw(this_pe().value_or(PeId{}))),
           {{{},
             "missing step: call aclshmem_finalize on every PE, as the others may still use "
             "this one's heap"}});
  }
}

}  // namespace shmsim::shmem
