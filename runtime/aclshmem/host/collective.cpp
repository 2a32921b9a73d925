#include "runtime/aclshmem/host/collective.h"

#include <fmt/core.h>

#include "runtime/aclshmem/host/host_call.h"
#include "shmemi_host_def.h"

namespace shmsim::shmem {
namespace {

std::string describe(const Errand& errand) {
  const std::string who = fmt::format("PE {}", raw(errand.pe));
  const char* side = errand.in_host_memory ? "HOST_SIDE " : "";
  const bool placed = errand.offset != Errand::kNowhere;
  switch (errand.kind) {
    case Errand::Kind::barrier:
      return who + " is in a barrier of the hosts";
    case Errand::Kind::allocate:
      return fmt::format(
          "{} allocates {} {}bytes {}", who, errand.bytes, side,
          placed ? fmt::format("at heap offset {}", errand.offset) : "and gets none");
    case Errand::Kind::free:
      return placed
                 ? fmt::format("{} frees the {}block at heap offset {}", who, side, errand.offset)
                 : who + " frees something that is no block";
    case Errand::Kind::finalize:
    case Errand::Kind::collective:  // HCCL has jobs of its own.
      break;
  }
  return who + " finalizes";
}

}  // namespace

bool agree_with_peers(Host& host, Instance& instance, const Errand& errand) {
  const auto disagreement = instance.job().meet_hosts(host, errand);
  if (!disagreement) {
    return true;
  }
  const auto& [first, other] = *disagreement;
  const std::string text = fmt::format("the PEs disagree in {}: {}, but {}", host.call.name,
                                       describe(first), describe(other));
  const Note rule{{},
                  "every PE must allocate and free the same blocks, with the same sizes and "
                  "alignments, in the same order"};
  if (first.kind != other.kind) {
    fail(FindingKind::collective_mismatch, host.call.site, text, {rule});
  }
  // Frees in another order do no harm until an allocation lands at different offsets.
  const Gravity gravity = errand.kind == Errand::Kind::free ? Gravity::fault : Gravity::certain;
  report(FindingKind::collective_mismatch, gravity, host.call.site, text, {rule});
  return false;
}

}  // namespace shmsim::shmem

int32_t aclshmemi_control_barrier_all() {
  using namespace shmsim::shmem;
  return ask_instance(SHMSIM_HOST_CALL, ACLSHMEM_NOT_INITED,
                      [](shmsim::Host& host, Instance& instance) {
                        agree_with_peers(host, instance, {});
                        return ACLSHMEM_SUCCESS;
                      });
}
