#include "runtime/aclshmem/kernel/caller.h"

#include <fmt/core.h>

#include "device/memory/allocation.h"
#include "device/os/process.h"

namespace shmsim::shmem {
namespace {

HostCall call_of(const Core& core) {
  const Site site = core.site();
  const char* name = core.launch().internal ? core.launch().name() : site.callee();
  return {name ? name : "SHMEM", site};
}

std::string sentence(const Core& core, const Complaint& complaint) {
  const auto pe = this_pe();
  const std::string who = core.launch().internal && pe ? fmt::format("the host of PE {}", raw(*pe))
                                                       : describe(core.agent());
  return fmt::format("{} calls {} {}", who, call_of(core).name, complaint.what);
}

Complaint no_instance(InstanceId id) {
  const Instances& instances = Instances::all();
  if (id == InstanceId::first && !instances.live().empty()) {
    return {
        "in instance 0, which is not initialised",
        {advice(fmt::format("missing step: begin the kernel with aclshmemx_instance_ctx_set({})",
                            raw(instances.live().begin()->first)))}};
  }
  const std::string name = id == InstanceId::first ? "SHMEM" : fmt::format("instance {}", raw(id));
  if (const Site finalized = instances.finalized_at(id)) {
    return {fmt::format("after {} was finalized", name),
            {{finalized.locate(), "finalized here; synchronize the kernel's stream first"}}};
  }
  return {fmt::format("before {} is initialised", name),
          {advice("missing step: call aclshmemx_init_attr before the launch")}};
}

Instance& instance_of(Core& core, BlockState& block) {
  if (!block.use) [[unlikely]] {
    Instance* instance = Instances::all().find(block.selected);
    if (instance == nullptr) {
      const Complaint complaint = no_instance(block.selected);
      fail(FindingKind::api_misuse, core.site(), sentence(core, complaint), complaint.notes);
    }
    block.use.emplace(*instance, core.site());
  }
  return block.use->instance();
}

Instance* instance_holding(GmAddress address) {
  for (const auto& [id, instance] : Instances::all().live()) {
    if (instance->heap_holding(address)) {
      return instance.get();
    }
  }
  return nullptr;
}

Note allocated_here(const Allocation& block) {
  return {block.call.site.locate(),
          fmt::format("{} made this block of {} bytes", block.call.name, block.range.bytes)};
}

}  // namespace

std::string_view name_of(Engine engine) {
  constexpr std::string_view kNames[] = {"MTE", "SDMA", "RDMA", "UDMA"};
  return kNames[raw(engine)];
}

Complaint not_enabled(Engine engine) {
  return {fmt::format("without having enabled {}", name_of(engine)),
          {advice(fmt::format("missing step: add ACLSHMEM_DATA_OP_{} to "
                              "option_attr.data_op_engine_type at init",
                              engine == Engine::rdma ? "ROCE" : name_of(engine)))}};
}

Caller::Caller()
    : core_(Core::current()),
      block_(core_.state<BlockState>()),
      instance_(instance_of(core_, block_)) {}

HostCall Caller::call() const { return call_of(core_); }

Staging Caller::configured(Engine engine) const {
  return block_.configured[raw(engine)].value_or(instance_.published().staging(engine));
}

void Caller::report(FindingKind kind, Gravity gravity, FunctionRef<Complaint()> words) const {
  if (!count_repeat(kind, gravity, core_.site())) {
    const Complaint complaint = words();
    shmsim::report(kind, gravity, core_.site(), sentence(core_, complaint), complaint.notes);
  }
}

void Caller::fail(FindingKind kind, Complaint complaint) const {
  shmsim::fail(kind, core_.site(), sentence(core_, complaint), complaint.notes);
}

Complaint Caller::no_such_pe(int pe) const {
  return {fmt::format("for PE {}, but the job's PEs are 0 to {}", pe, instance_.pes() - 1)};
}

PeId Caller::peer(int pe) const {
  if (static_cast<std::uint32_t>(pe) >= instance_.pes()) {
    fail(FindingKind::bad_pe, no_such_pe(pe));
  }
  return static_cast<PeId>(pe);
}

bool Caller::can_use(Engine engine, PeId pe) const {
  if (instance_.reaches(engine, pe)) {
    return true;
  }
  report(FindingKind::unsupported, Gravity::certain, [&]() -> Complaint {
    if (!instance_.enabled(engine)) {
      return not_enabled(engine);
    }
    return {fmt::format("for PE {}, which is on another server and out of {}'s reach", raw(pe),
                        engine == Engine::mte ? "the core" : name_of(engine)),
            {advice("only RDMA reaches it: enable ACLSHMEM_DATA_OP_ROCE, and use contiguous puts "
                    "and gets or ACLSHMEM_SIGNAL_SET")}};
  });
  return false;
}

Complaint Caller::not_symmetric(GmAddress address, const char* role) const {
  Complaint complaint{fmt::format("with a {} that is not in the symmetric heap", role)};
  const Window* window = window_at(address);
  const Allocation* block = allocation_at(address);
  if (const Instance* other = instance_holding(address)) {
    complaint.notes.push_back(advice(fmt::format(
        "it belongs to instance {0}; missing step: call aclshmemx_instance_ctx_set({0}) first",
        raw(other->id()))));
  } else if (window && window->fabric && window->owner(address) != instance_.self()) {
    complaint.notes.push_back(advice(fmt::format(
        "it already points into the heap of PE {}; pass this PE's own pointer, not aclshmem_ptr's",
        raw(window->fabric->member(window->owner(address)).number))));
  } else {
    if (block) {
      complaint.notes.push_back(allocated_here(*block));
    }
    complaint.notes.push_back(advice(fmt::format(
        "{} has no counterpart on other PEs; allocate it with aclshmem_malloc",
        window ? "private device memory" : fmt::format("the host address {:#x}", raw(address)))));
  }
  return complaint;
}

GmAddress Caller::on_peer(PeId pe, GmRange symmetric, const char* role) const {
  if (const Heap* heap = instance_.heap_holding(symmetric.start)) {
    check_block(*heap, symmetric, role);
    return heap->on(pe, symmetric.start);
  }
  // Translating for oneself adds nothing, and real kernels copy any GM that way.
  if (pe == instance_.self() && window_at(symmetric.start)) {
    return symmetric.start;
  }
  fail(instance_holding(symmetric.start) ? FindingKind::api_misuse : FindingKind::not_symmetric,
       not_symmetric(symmetric.start, role));
}

void Caller::check_local(GmRange range, const char* role) const {
  if (const Heap* heap = instance_.heap_holding(range.start)) {
    check_block(*heap, range, role);
  }
}

// A range that starts in no block is for the checker, which knows the blocks that were freed.
void Caller::check_block(const Heap& heap, GmRange range, const char* role) const {
  if (range.bytes > heap.own().end() - range.start) {
    fail(FindingKind::out_of_bounds,
         {fmt::format("with a {} of {} bytes at offset {} of a heap of {} bytes", role, range.bytes,
                      raw(heap.offset(range.start)), heap.own().bytes)});
  }
  const Allocation* block = allocation_at(range.start);
  if (block && range.end() > block->range.end()) {
    report(FindingKind::out_of_bounds, Gravity::fault, [&]() -> Complaint {
      return {fmt::format("with a {} that ends {} bytes past its symmetric block", role,
                          range.end() - block->range.end()),
              {allocated_here(*block), advice(fmt::format("the {} is its bytes [{}, {})", role,
                                                          range.start - block->range.start,
                                                          range.end() - block->range.start))}};
    });
  }
}

void Caller::check_staging(std::uint64_t offset, std::uint64_t bytes) const {
  if (offset % kBlockBytes != 0) {
    fail(FindingKind::misaligned,
         {fmt::format("with a buffer at UB offset {}, which is no multiple of 32", offset),
          {advice(fmt::format("the next aligned offset is {}", round_up(offset, kBlockBytes)))}});
  }
  const std::uint64_t capacity = core_.chip().capacity(Space::ub);
  if (offset > capacity || bytes > capacity - offset) {
    fail(FindingKind::out_of_bounds,
         {fmt::format("and needs {} bytes from offset {} of a UB of {} bytes", bytes, offset,
                      capacity)});
  }
}

}  // namespace shmsim::shmem
