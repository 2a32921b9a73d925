// The jobs of this process's live instances. Unlike the instances themselves, they
// belong to the program's threads.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "runtime/aclshmem/instance/instance.h"

namespace shmsim::shmem {

class Memberships {
 public:
  static Memberships& all();

  void add(InstanceId id, std::unique_ptr<Job> job, Site site);
  // Null if this process has no such instance.
  std::unique_ptr<Job> take(InstanceId id);
  // Where the instance was initialised, if it is live.
  Site site_of(InstanceId id);

  void report_unfinalized();

 private:
  struct Entry {
    std::unique_ptr<Job> job;
    Site site;
  };

  std::mutex mutex_;
  std::map<InstanceId, Entry> entries_;
};

}  // namespace shmsim::shmem
