#include "runtime/aclshmem/instance/instance.h"

#include <fmt/core.h>
#include <pthread.h>

#include <stdexcept>

#include "device/acl/services.h"
#include "device/core/device.h"
#include "device/findings/finding.h"
#include "device/job/step.h"
#include "device/memory/allocation.h"
#include "device/os/process.h"
#include "runtime/aclshmem/instance/engine_queues.h"
#include "shmemi_host_def.h"

aclshmem_device_host_state_t g_state;
aclshmem_host_state_t g_state_host;

namespace shmsim::shmem {
namespace {

// By engine.
constexpr data_op_engine_type_t kRequests[] = {ACLSHMEM_DATA_OP_MTE, ACLSHMEM_DATA_OP_SDMA,
                                               ACLSHMEM_DATA_OP_ROCE, ACLSHMEM_DATA_OP_UDMA};
constexpr aclshmem_transport_t kTransports[] = {ACLSHMEM_TRANSPORT_MTE, ACLSHMEM_TRANSPORT_SDMA,
                                                ACLSHMEM_TRANSPORT_ROCE, ACLSHMEM_TRANSPORT_UDMA};

void forget_host_state() {
  g_state = {};
  g_state_host = {};
}

// A forked child has a new machine, and so no instance.
const int kForgetsAfterFork = pthread_atfork(nullptr, nullptr, forget_host_state);

// A part's worth of addresses stays unmapped before and after each heap, so that a pointer made for
// PE -1 or PE n reaches nothing.
std::uint64_t offset_of_heap(const InstancePlan& plan, std::uint32_t pes, std::uint32_t index) {
  return round_up(plan.heap_bytes, kGiB) * (1 + index * (pes + 1));
}

Heap map_heap(Job& job, const InstancePlan& plan, bool in_host_memory) {
  const std::uint64_t offset = offset_of_heap(plan, job.fabric().members(), in_host_memory ? 1 : 0);
  return {job.map(offset, round_up(plan.heap_bytes, kGiB), in_host_memory), job.fabric().self(),
          plan.heap_bytes};
}

GmAddress reserve(Host& host, Device& device, std::uint64_t bytes) {
  device.memory();  // Throws if the process has no addresses for it, which is another matter.
  if (const auto block = acl::allocate(host, device, bytes)) {
    return *block;
  }
  throw std::runtime_error(
      fmt::format("a heap of {} bytes does not fit in what is free of the {} GiB of an {}", bytes,
                  device.chip().capacity(Space::gm) / kGiB, device.chip().soc_name));
}

}  // namespace

std::uint64_t InstancePlan::window_bytes(std::uint32_t pes) const {
  return offset_of_heap(*this, pes, 2);
}

Instance::Use::Use(Instance& instance, Site site) : instance_(instance) {
  ++instance.uses_;
  instance.latest_use_ = site;
  note_host_ready();
}

Instance::Use::~Use() {
  if (--instance_.uses_ == 0) {
    instance_.unused_.notify({});
  }
}

Instance::Instance(Host& host, Job& job, const InstancePlan& plan)
    : plan_(plan),
      job_(job),
      device_heap_(map_heap(job, plan, false)),
      reservation_(reserve(host, device(), plan.heap_bytes)),
      published_(host, device(), self(), pes()),
      teams_(job.hall(), published_) {
  published_.add_heap(device_heap_);
  describe_topology();
  teams_.add(host, {0, 1, pes()});
  host_state_.default_stream = acl::create_stream(host, device());
  host_state_.default_block_num = 1;
  if (enabled(Engine::sdma)) {
    for (void*& notify : host_state_.notify_arr) {
      notify = acl::create_notify(device());
    }
  }
}

Instance::~Instance() = default;

void Instance::wait_until_unused(Host& host) {
  if (uses_ != 0) {
    report(
        FindingKind::api_misuse, Gravity::fault, host.call.site,
        fmt::format("PE {} finalizes while its device is still at work in SHMEM", raw(*this_pe())),
        {{latest_use_.locate(), "that work made this call"},
         {{}, "missing step: synchronize the streams before finalizing"}});
    const auto words = [] { return std::string("waiting to finalize until its kernels end"); };
    unused_.wait(host.agent, {host.call.site, words, true}, [&] { return uses_ == 0; });
  }
}

void Instance::close(Host& host) {
  wait_until_unused(host);
  // The blocks go first, so that the checker sees a transfer that nothing has completed.
  for (Heap* heap : {&device_heap_, host_heap()}) {
    if (heap) {
      for (const auto& [offset, bytes] : heap->allocator().blocks()) {
        announce_free(host.agent, heap->address(offset), host.call);
      }
    }
  }
  EngineQueues::of(device()).drain_all(host.agent, host.call.site);
  acl::destroy_stream(host, host_state_.default_stream);
  for (void* notify : host_state_.notify_arr) {
    if (notify) {
      acl::destroy_notify(notify);
    }
  }
  published_.release(host);
  acl::release(host, reservation_);
}

// MTE is always there, whatever the program asked for.
bool Instance::enabled(Engine engine) const {
  return engine == Engine::mte || (plan_.engines & kRequests[raw(engine)]) != 0;
}

bool Instance::reaches(Engine engine, PeId pe) const {
  return enabled(engine) && (engine == Engine::rdma || on_this_server(pe));
}

void Instance::describe_topology() {
  for (std::uint32_t pe = 0; pe < pes(); ++pe) {
    for (const Engine engine : {Engine::mte, Engine::sdma, Engine::rdma, Engine::udma}) {
      if (reaches(engine, PeId{pe})) {
        published_.record().topo_list[pe] |= kTransports[raw(engine)];
      }
    }
  }
}

Heap& Instance::open_host_heap() {
  if (!host_heap_) {
    published_.add_heap(host_heap_.emplace(map_heap(job_, plan_, true)));
    Instances::all().make_current(id());
  }
  return *host_heap_;
}

Heap* Instance::heap_holding(GmAddress address) {
  if (device_heap_.own().contains(address)) {
    return &device_heap_;
  }
  return host_heap_ && host_heap_->own().contains(address) ? &*host_heap_ : nullptr;
}

Instance* Instances::find(InstanceId id) const {
  const auto found = live_.find(id);
  return found == live_.end() ? nullptr : found->second.get();
}

Site Instances::finalized_at(InstanceId id) const {
  const auto found = finalized_.find(id);
  return found == finalized_.end() ? Site{} : found->second;
}

void Instances::add(std::unique_ptr<Instance> instance) {
  const InstanceId id = instance->id();
  live_[id] = std::move(instance);
  make_current(id);
}

void Instances::remove(Host& host, InstanceId id) {
  const auto instance = live_.extract(id);
  finalized_[id] = host.call.site;
  make_current(InstanceId::first);
  instance.mapped()->close(host);
}

void Instances::make_current(InstanceId id) {
  current_ = id;
  if (Instance* instance = current()) {
    instance->published().copy_to_host(g_state);
    g_state_host = instance->host_state();
  } else {
    forget_host_state();
  }
}

}  // namespace shmsim::shmem
