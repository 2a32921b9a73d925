// The record of an instance that the vendor's library keeps in GM, and that real kernels read
// through aclshmemi_get_state(). The host's `g_state` is a copy of it.
#pragma once

#include <cstdint>
#include <optional>

#include "device/host/host.h"
#include "runtime/aclshmem/instance/heap.h"
#include "runtime/job/members.h"
#include "shmsim/shmem/calls.h"

namespace shmsim::shmem {

class PublishedState {
 public:
  using Record = aclshmem_device_host_state_t;

  // Throws std::runtime_error if the device's memory is full, as does add_team.
  PublishedState(Host& host, Device& device, PeId self, std::uint32_t pes);
  void release(Host& host);

  GmAddress address() const { return address_; }
  Record& record() const { return record_; }
  // Its tables and teams are where the host can read them.
  void copy_to_host(Record& copy) const;

  void add_heap(const Heap& heap);
  void add_team(Host& host, aclshmem_team_t handle, const Members& members);
  void remove_team(Host& host, aclshmem_team_t handle);
  // The handle of the team whose record this is, if that team is alive.
  std::optional<aclshmem_team_t> handle_of(const aclshmemx_team_t* team) const;

  Staging staging(Engine engine) const;
  // A kernel's setting lasts until the host next changes anything in the record.
  void configure_from_kernel(Engine engine, Staging staging);
  void configure_from_host(Engine engine, Staging staging);

  // Null unless this is the PE that SHMEM_CYCLE_PROF_PE names.
  aclshmem_prof_pe_t* profile() const;

 private:
  GmAddress allocate(Host& host, std::uint64_t bytes) const;
  void restore_host_configuration();
  template <typename T>
  T* readable(T* in_gm) const;

  Device& device_;
  GmAddress address_;
  Record& record_;
  // By engine.
  Staging host_configuration_[4] = {{0, 16 * kKiB, 0},
                                    {191 * kKiB, ACLSHMEM_SDMA_FLAG_LENGTH, 0},
                                    {190 * kKiB, ACLSHMEM_RDMA_MTE_STAGING_UB_SIZE, 0},
                                    {189 * kKiB, ACLSHMEM_UDMA_MTE_STAGING_UB_SIZE, 0}};
};

}  // namespace shmsim::shmem
