#include "runtime/aclshmem/instance/instance.h"

#include <fmt/core.h>
#include <pthread.h>

#include <stdexcept>

#include "device/acl/services.h"
#include "device/core/device.h"
#include "device/findings/finding.h"
#include "device/settings/settings.h"
#include "runtime/aclshmem/instance/backing.h"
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

// No team has this many twins.
constexpr std::uint32_t kHostsTwin = ACLSHMEM_MAX_TEAMS;
constexpr std::uint32_t kStartingLineTwin = kHostsTwin + 1;

void forget_host_state() {
  g_state = {};
  g_state_host = {};
}

// A forked child has a new machine, and so no instance.
const int kForgetsAfterFork = pthread_atfork(nullptr, nullptr, forget_host_state);

Heap map_heap(Fabric& fabric, int file, const Layout& layout, bool in_host_memory) {
  const Fabric::WindowRequest request = layout.heap(in_host_memory);
  return {fabric.map(file, request), fabric.self(), layout.heap_bytes(), request.file_offset};
}

Meeting meeting_of_hosts(const MeetingHall& hall, std::uint32_t pes) {
  const Members world{0, 1, pes};
  return {hall, hall.room_for(world, kHostsTwin).value(), world};
}

StartingLine starting_line_in(const MeetingHall& hall, std::uint32_t pes) {
  const GmAddress room = hall.room_for({0, 1, pes}, kStartingLineTwin).value();
  return {backing<std::atomic<std::uint32_t>>(hall.window(), room), pes};
}

GmRange own_part(const MeetingHall& hall) {
  const Window& window = hall.window();
  return {window.range.start + raw(hall.self()) * window.stride, window.stride};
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

Instance::Use::Use(Instance& instance, Site site) : instance_(instance) {
  ++instance.uses_;
  instance.latest_use_ = site;
  instance.starting_line_.arrive();
}

Instance::Use::~Use() {
  if (--instance_.uses_ == 0) {
    instance_.unused_.notify({});
  }
}

Instance::Instance(Host& host, Device& device, const InstancePlan& plan, bootstrap::Descriptor file)
    : plan_(plan),
      file_(std::move(file)),
      fabric_(device, self(), pes(), file_.get()),
      hall_(fabric_.map(file_.get(), layout().meeting_hall()), self(), pes()),
      hosts_meeting_(meeting_of_hosts(hall_, pes())),
      starting_line_(starting_line_in(hall_, pes())),
      device_heap_(map_heap(fabric_, file_.get(), layout(), false)),
      reservation_(reserve(host, device, layout().heap_bytes())),
      published_(host, device, self(), pes()),
      teams_(hall_, published_) {
  announce_allocation(host.agent,
                      {own_part(hall_), own_part(hall_).bytes, AllocationKind::library, host.call});
  published_.add_heap(device_heap_);
  describe_topology();
  teams_.add(host, {0, 1, pes()});
  host_state_.default_stream = acl::create_stream(host, device);
  host_state_.default_block_num = 1;
  if (enabled(Engine::sdma)) {
    for (void*& notify : host_state_.notify_arr) {
      notify = acl::create_notify(device);
    }
  }
}

Instance::~Instance() = default;

void Instance::wait_until_unused(Host& host) {
  if (uses_ != 0) {
    report(FindingKind::api_misuse, Gravity::fault, host.call.site,
           fmt::format("PE {} finalizes while its device is still at work in SHMEM", raw(self())),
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
  announce_free(host.agent, own_part(hall_).start, host.call);
  published_.release(host);
  acl::release(host, reservation_);
}

std::optional<Disagreement> Instance::meet_hosts(Host& host, const Errand& errand) {
  starting_line_.arrive();
  const auto disagreement = hosts_meeting_.attend({host.agent, host.call}, errand);
  starting_line_.begin_round();
  return disagreement;
}

// MTE is always there, whatever the program asked for.
bool Instance::enabled(Engine engine) const {
  return engine == Engine::mte || (plan_.engines & kRequests[raw(engine)]) != 0;
}

bool Instance::on_this_server(PeId pe) const {
  const std::uint32_t server_size = settings().pes_per_server;
  return server_size == 0 || raw(pe) / server_size == raw(self()) / server_size;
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
    published_.add_heap(host_heap_.emplace(map_heap(fabric_, file(), layout(), true)));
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
