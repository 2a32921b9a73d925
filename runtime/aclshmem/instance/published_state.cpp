#include "runtime/aclshmem/instance/published_state.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "device/acl/services.h"
#include "device/base/parse_number.h"
#include "device/core/device.h"
#include "runtime/job/backing.h"

namespace shmsim::shmem {
namespace {

using Record = PublishedState::Record;

// By engine.
constexpr aclshmem_ub_config_t Record::* kConfigurations[] = {
    &Record::mte_config, &Record::sdma_config, &Record::rdma_config, &Record::udma_config};

constexpr void** Record::* kDeviceTables[] = {
    &Record::p2p_device_heap_base, &Record::rdma_device_heap_base, &Record::sdma_device_heap_base};
constexpr void** Record::* kHostTables[] = {
    &Record::p2p_host_heap_base, &Record::rdma_host_heap_base, &Record::sdma_host_heap_base};

std::optional<int> profiled_pe() {
  const char* variable = std::getenv("SHMEM_CYCLE_PROF_PE");
  return number_from<int>(variable ? variable : "");
}

template <typename T>
T* pointer_to(GmAddress address) {
  return static_cast<T*>(to_pointer(address));
}

}  // namespace

template <typename T>
T* PublishedState::readable(T* in_gm) const {
  return in_gm ? &backing<T>(device_.memory(), gm_address(in_gm)) : nullptr;
}

GmAddress PublishedState::allocate(Host& host, std::uint64_t bytes) const {
  if (const auto block = acl::allocate(host, device_, bytes)) {
    return *block;
  }
  throw std::runtime_error("the device's memory is full");
}

// The two tables of heaps follow the record.
PublishedState::PublishedState(Host& host, Device& device, PeId self, std::uint32_t pes)
    : device_(device),
      address_(allocate(host, sizeof(Record) + 2 * sizeof(void*) * pes)),
      record_(backing<Record>(device.memory(), address_)) {
  record_.version = (1 << 16) + sizeof(Record);
  record_.mype = static_cast<int>(self);
  record_.npes = static_cast<int>(pes);
  record_.is_aclshmem_created = record_.is_aclshmem_initialized = true;
  void** tables = pointer_to<void*>(address_ + sizeof(Record));
  for (std::size_t engine = 0; engine < std::size(kDeviceTables); ++engine) {
    record_.*kDeviceTables[engine] = tables;
    record_.*kHostTables[engine] = tables + pes;
  }
  if (const auto pe = profiled_pe()) {
    record_.profs = pointer_to<aclshmem_prof_pe_t>(allocate(host, sizeof(aclshmem_prof_pe_t)));
    readable(record_.profs)->pe_id = *pe;
  }
  restore_host_configuration();
}

void PublishedState::release(Host& host) {
  for (aclshmemx_team_t* team : record_.team_pools) {
    if (team) {
      acl::release(host, gm_address(team));
    }
  }
  if (record_.profs) {
    acl::release(host, gm_address(record_.profs));
  }
  acl::release(host, address_);
}

void PublishedState::copy_to_host(Record& copy) const {
  copy = record_;
  for (const auto& tables : {kDeviceTables, kHostTables}) {
    for (const auto table : std::span(tables, std::size(kDeviceTables))) {
      copy.*table = readable(copy.*table);
    }
  }
  for (aclshmemx_team_t*& team : copy.team_pools) {
    team = readable(team);
  }
}

void PublishedState::add_heap(const Heap& heap) {
  const bool on_host = heap.window().in_host_memory;
  (on_host ? record_.host_heap_base : record_.heap_base) = to_pointer(heap.own().start);
  record_.heap_size = heap.own().bytes;
  void** table = readable(on_host ? record_.p2p_host_heap_base : record_.p2p_device_heap_base);
  for (int pe = 0; pe < record_.npes; ++pe) {
    table[pe] = to_pointer(heap.base(static_cast<PeId>(pe)));
  }
}

void PublishedState::add_team(Host& host, aclshmem_team_t handle, const Members& members) {
  record_.team_pools[handle] =
      pointer_to<aclshmemx_team_t>(allocate(host, sizeof(aclshmemx_team_t)));
  aclshmemx_team_t& team = *readable(record_.team_pools[handle]);
  team.mype = static_cast<int>(members.rank_of(static_cast<PeId>(record_.mype)).value());
  team.start = static_cast<int>(members.start);
  team.stride = static_cast<int>(members.stride);
  team.size = static_cast<int>(members.size);
  team.team_idx = handle;
  for (std::uint32_t rank = 0; rank < members.size; ++rank) {
    team.pe_mapping[rank] = static_cast<int>(members.at(rank));
  }
  restore_host_configuration();
}

void PublishedState::remove_team(Host& host, aclshmem_team_t handle) {
  acl::release(host, gm_address(std::exchange(record_.team_pools[handle], nullptr)));
  restore_host_configuration();
}

std::optional<aclshmem_team_t> PublishedState::handle_of(const aclshmemx_team_t* team) const {
  const auto found = std::ranges::find(record_.team_pools, team);
  if (team == nullptr || found == std::end(record_.team_pools)) {
    return std::nullopt;
  }
  return found - record_.team_pools;
}

Staging PublishedState::staging(Engine engine) const {
  const aclshmem_ub_config_t& config = record_.*kConfigurations[raw(engine)];
  return {static_cast<std::uint64_t>(config.aclshmem_ub), config.ub_size, config.sync_id};
}

void PublishedState::configure_from_kernel(Engine engine, Staging staging) {
  record_.*kConfigurations[raw(engine)] = {static_cast<std::int64_t>(staging.offset), staging.bytes,
                                           staging.event};
}

void PublishedState::configure_from_host(Engine engine, Staging staging) {
  host_configuration_[raw(engine)] = staging;
  restore_host_configuration();
}

void PublishedState::restore_host_configuration() {
  for (const Engine engine : {Engine::mte, Engine::sdma, Engine::rdma, Engine::udma}) {
    configure_from_kernel(engine, host_configuration_[raw(engine)]);
  }
}

aclshmem_prof_pe_t* PublishedState::profile() const {
  aclshmem_prof_pe_t* counters = readable(record_.profs);
  return counters && counters->pe_id == record_.mype ? counters : nullptr;
}

}  // namespace shmsim::shmem
