// Blocks whose lives follow the order of streams.
#include "device/acl/memory.h"

#include "device/acl/stream.h"
#include "shmsim/framework.h"

namespace shmsim::framework {
namespace {

// Frees the block when the last of its streams arrives. None of them comes after another by that.
class Freeing {
 public:
  Freeing(const Release& release, Site site)
      : start_(gm_address(release.block)),
        call_{"the tensor's free", site},
        awaited_(release.streams.size()) {}

  void arrive(Agent& stream) {
    if (--awaited_ == 0 && !junction_) {
      return free_by(stream);
    }
    if (!junction_) {
      junction_ = Agent::create({.kind = AgentKind::junction}, stream.device());
    }
    junction_->follow(stream.mark(), Edge::event, call_.site);
    if (awaited_ == 0) {
      free_by(*junction_);
    }
  }

 private:
  // A reset of the device takes all blocks with it.
  void free_by(Agent& agent) const {
    if (const Allocation* block = allocation_at(start_); block && block->range.start == start_) {
      acl::release_block(agent, call_, start_);
    }
  }

  GmAddress start_;
  HostCall call_;
  std::size_t awaited_;
  std::shared_ptr<Agent> junction_;
};

}  // namespace

aclError allocate(void** block, Memory kind, std::size_t bytes, std::size_t padded_bytes) {
  return acl::call({"PyTorch", SHMSIM_HOST_CALL.site}, [&](Host& host) {
    *block = to_pointer(kind == Memory::pinned
                            ? acl::allocate_pinned(host, bytes, padded_bytes)
                            : acl::allocate_block(host, acl::current_context(host)->device, bytes,
                                                  padded_bytes, AllocationKind::device));
  });
}

aclError release(const std::vector<Release>& releases) {
  return acl::call(SHMSIM_HOST_CALL, [&](Host& host) {
    for (const Release& release : releases) {
      const auto freeing = std::make_shared<Freeing>(release, host.call.site);
      for (aclrtStream stream : release.streams) {
        acl::Handles<acl::Stream>::get(stream)->submit(
            host, {"a free", host.call.site, [freeing](Agent& agent) { freeing->arrive(agent); }});
      }
    }
  });
}

}  // namespace shmsim::framework
