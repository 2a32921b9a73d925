// One initialised instance of SHMEM in this process: its PEs, heaps, teams and engines. Everything
// here is for the machine's thread.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>

#include "device/order/attachments.h"
#include "runtime/aclshmem/instance/heap.h"
#include "runtime/aclshmem/instance/published_state.h"
#include "runtime/aclshmem/instance/teams.h"
#include "runtime/job/job.h"

namespace shmsim::shmem {

enum class InstanceId : std::uint64_t { first = 0 };

struct InstancePlan {
  InstanceId id;
  std::uint64_t heap_bytes;
  std::uint32_t engines;  // A set of data_op_engine_type_t.

  std::uint64_t window_bytes(std::uint32_t pes) const;
};

class Instance {
 public:
  // While one lives, finalizing waits: a block or a command is at work in the instance.
  class Use {
   public:
    Use(Instance& instance, Site site);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

    Instance& instance() const { return instance_; }

   private:
    Instance& instance_;
  };

  // Throws std::runtime_error, whose text says what is lacking.
  Instance(Host& host, Job& job, const InstancePlan& plan);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();  // In a host call.

  // Reports work that is still using the instance, and waits for it.
  void wait_until_unused(Host& host);
  // Gives back what the instance took of the device.
  void close(Host& host);

  InstanceId id() const { return plan_.id; }
  PeId self() const { return job_.fabric().self(); }
  std::uint32_t pes() const { return job_.fabric().members(); }
  std::uint64_t heap_bytes() const { return plan_.heap_bytes; }
  Device& device() const { return job_.device(); }
  Job& job() const { return job_; }

  bool enabled(Engine engine) const;
  bool on_this_server(PeId pe) const { return !job_.fabric().member(pe).home.is_far; }
  bool reaches(Engine engine, PeId pe) const;

  Heap& device_heap() { return device_heap_; }
  Heap* host_heap() { return host_heap_ ? &*host_heap_ : nullptr; }
  Heap& open_host_heap();  // Throws std::system_error.
  // The heap whose part on this PE holds the address, or null.
  Heap* heap_holding(GmAddress address);

  Teams& teams() { return teams_; }
  PublishedState& published() { return published_; }
  const aclshmem_host_state_t& host_state() const { return host_state_; }

 private:
  void describe_topology();

  InstancePlan plan_;
  Job& job_;
  Heap device_heap_;
  std::optional<Heap> host_heap_;
  GmAddress reservation_;  // Stands for the heap in the device's own memory, and is never touched.
  PublishedState published_;
  Teams teams_;
  aclshmem_host_state_t host_state_{};

  std::uint32_t uses_ = 0;
  Site latest_use_;
  WaitList unused_;
};

// The live instances, and which of them the host's calls act on.
class Instances {
 public:
  static constexpr std::size_t kMost = 255;

  static Instances& all() { return machine_state<Instances>(); }

  Instance* find(InstanceId id) const;
  Instance* current() const { return find(current_); }
  InstanceId current_id() const { return current_; }
  const std::map<InstanceId, std::unique_ptr<Instance>>& live() const { return live_; }
  // Where an instance that is gone was finalized.
  Site finalized_at(InstanceId id) const;

  void add(std::unique_ptr<Instance> instance);
  void remove(Host& host, InstanceId id);
  // Also brings `g_state` and `g_state_host` up to date.
  void make_current(InstanceId id);

 private:
  std::map<InstanceId, std::unique_ptr<Instance>> live_;
  std::map<InstanceId, Site> finalized_;
  InstanceId current_ = InstanceId::first;
};

}  // namespace shmsim::shmem
