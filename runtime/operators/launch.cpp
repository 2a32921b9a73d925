// The second half of an aclnn call: what the kernel gets beside its tensors, and the launch.
#include <cstring>
#include <map>

#include "device/acl/call.h"
#include "device/acl/context.h"
#include "device/acl/services.h"
#include "runtime/hccl/communicator.h"
#include "runtime/hccl/context.h"
#include "runtime/job/backing.h"
#include "runtime/operators/executor.h"

namespace shmsim::operators {
namespace {

// Blocks for tilings and lists, which on a card travel with the launch. They are never freed, since
// nothing would order that after their kernels, but used again once their launch is gone.
struct Carriers {
  struct Block {
    GmAddress start;
    std::weak_ptr<const void> user;
  };
  std::multimap<std::uint64_t, Block> by_size;
};

void* carry(Host& host, const Launch& launch, const std::vector<std::uint8_t>& bytes) {
  Device& device = acl::current_context(host)->device;
  auto& blocks = device.state<Carriers>().by_size;
  const std::uint64_t size = round_up(std::max<std::size_t>(bytes.size(), 1), kBlockBytes);
  auto [found, end] = blocks.equal_range(size);
  found = std::find_if(found, end, [](const auto& one) { return one.second.user.expired(); });
  if (found == end) {
    const std::optional<GmAddress> start = acl::allocate(host, device, size);
    acl::require(start.has_value(), ACLNN_ERR_RUNTIME_ERROR, "the device has no room for a tiling");
    found = blocks.insert({size, {*start, {}}});
  }
  found->second.user = launch.keeps;
  std::ranges::copy(bytes, &backing<std::uint8_t>(device.memory(), found->second.start));
  return to_pointer(found->second.start);
}

void* context_of(const std::string& group) {
  const auto communicator = hccl::Communicator::named(group);
  acl::require(communicator != nullptr, ACLNN_ERR_INNER,
               "no communicator is named '{}'; HcclGetCommName gives the name", group);
  try {
    hccl::require_room_in_context(*communicator);
  } catch (const hccl::Refusal& refusal) {
    acl::refuse(ACLNN_ERR_INNER, "{}", refusal.why);
  }
  return to_pointer(communicator->context());
}

void require_workspace(void* workspace, std::uint64_t given, std::uint64_t needed) {
  if (workspace == nullptr) {
    given = 0;
  } else if (const Allocation* block = allocation_at(unaliased(gm_address(workspace)))) {
    given = std::min(given, block->range.end() - unaliased(gm_address(workspace)));
  }
  acl::require(given >= needed, ACLNN_ERR_INNER, "its workspace has {} bytes, and needs {}", given,
               needed);
}

}  // namespace
}  // namespace shmsim::operators

void aclOpExecutor::launch(const shmsim::HostCall& call, void* workspace, std::uint64_t bytes,
                           aclrtStream stream) const {
  using namespace shmsim;
  using namespace shmsim::operators;
  on_machine(call, [&](Host& host) {
    require_workspace(workspace, bytes, workspace_bytes);
    Launch launch{.kernel = starts_together ? acl::starting_together(kernel) : kernel,
                  .shape = {{blocks, 1, 1}, {}, dynamic_ub_bytes, stream},
                  .arguments = {},
                  .site = call.site,
                  .keeps = std::make_shared<int>(),
                  .operator_type = type};
    std::vector<void*> words;
    for (const Argument& argument : arguments) {
      words.push_back(argument.bytes.empty() ? argument.address
                                             : carry(host, launch, argument.bytes));
    }
    words.push_back(workspace);
    words.push_back(carry(host, launch, tiling));
    const auto packed = std::as_bytes(std::span(words));
    launch.arguments.assign(packed.begin(), packed.end());
    // An operator may leave its second group unnamed.
    for (std::size_t at = 0; at < std::min(hccl_groups.size(), launch.hccl_contexts.size()); ++at) {
      launch.hccl_contexts[at] = at == 0 || !hccl_groups[at].empty() ? context_of(hccl_groups[at])
                                                                     : launch.hccl_contexts[0];
    }
    acl::launch_for_user(host, std::move(launch));
  });
}
