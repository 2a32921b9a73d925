// Making and ending communicators, each of which has a job of its own.
#include <cstring>

#include "device/acl/services.h"
#include "device/base/parse_number.h"
#include "device/memory/fabric.h"
#include "hccl/hccl.h"
#include "runtime/hccl/context.h"
#include "runtime/hccl/host_call.h"

namespace shmsim::hccl {
namespace {

std::uint32_t positive_from(const char* variable, std::uint32_t otherwise) {
  const char* text = std::getenv(variable);
  const auto number = text != nullptr ? number_from<std::uint32_t>(text) : otherwise;
  if (!number || *number == 0) {
    throw Refusal{HCCL_E_PARA, fmt::format("{} is '{}', and no positive number", variable, text)};
  }
  return *number;
}

std::uint64_t window_bytes_for(const HcclCommConfig& config) {
  constexpr std::uint64_t kMostMiB = 32 * 1024;
  const std::uint64_t mib = config.hcclBufferSize != HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET
                                ? config.hcclBufferSize
                                : positive_from("HCCL_BUFFSIZE", HCCL_COMM_DEFAULT_BUFFSIZE);
  if (mib == 0 || mib > kMostMiB) {
    throw Refusal{HCCL_E_PARA,
                  fmt::format("the buffer size is {} MiB, not 1 to {}", mib, kMostMiB)};
  }
  return mib * kMiB;
}

Device& device_for(const HostCall& call, const std::string& name) {
  return *on_machine(call, [&](Host& host) {
    if (Communicator::named(name)) {
      throw Refusal{HCCL_E_NOT_SUPPORT,
                    fmt::format("this process already has a rank of '{}'; in shmsim each rank is a "
                                "process of its own",
                                name)};
    }
    if (Device* device = acl::current_device(host)) {
      return device;
    }
    throw Refusal{HCCL_E_RUNTIME, "it is called before aclrtSetDevice"};
  });
}

HcclComm join(const HostCall& call, std::uint32_t ranks, const HcclRootInfo& root,
              std::uint32_t rank, const HcclCommConfig& config) {
  if (rank >= ranks || ranks > Fabric::kMaxMembers) {
    throw Refusal{HCCL_E_PARA, fmt::format("it is for rank {} of {}, and shmsim runs 1 to {} ranks",
                                           rank, ranks, Fabric::kMaxMembers)};
  }
  bootstrap::UniqueId id;
  std::memcpy(id.data(), root.internal, id.size());
  const std::optional<bootstrap::Invitation> invitation = bootstrap::read_unique_id(id);
  if (!invitation) {
    throw Refusal{HCCL_E_PARA, "its root information is not from HcclGetRootInfo"};
  }
  std::string name(config.hcclCommName, strnlen(config.hcclCommName, COMM_NAME_MAX_LENGTH - 1));
  name = name.empty() ? fmt::format("group_{}", invitation->address.port) : name;
  const std::uint64_t window_bytes = window_bytes_for(config);
  Device& device = device_for(call, name);
  const Job::Plan plan{id,
                       {rank,
                        ranks,
                        {{"HCCL_BUFFSIZE", std::to_string(window_bytes / kMiB)}},
                        std::chrono::seconds(positive_from("HCCL_CONNECT_TIMEOUT", 120))},
                       Communicator::job_bytes(ranks, window_bytes)};
  Communicator* made = nullptr;
  const auto set_up = [&](Host& host, Job& job) -> Job::TearDown {
    made = Communicator::all()
               .emplace_back(std::make_shared<Communicator>(host, job, name, window_bytes))
               .get();
    return [made](Host& leaving) {
      made->close(leaving);
      std::erase_if(Communicator::all(), [&](const auto& one) { return one.get() == made; });
    };
  };
  try {
    auto job = std::make_unique<Job>(call, device, plan, set_up);
    on_machine(call, [&](Host& host) {
      job->meet_hosts(host, {});
      made->owned_job = std::move(job);
    });
    return made;
  } catch (const bootstrap::Error& error) {
    throw Refusal{error.cause() == bootstrap::Cause::mismatch ? HCCL_E_PARA : HCCL_E_TCP_CONNECT,
                  error.what()};
  } catch (const JobError& error) {
    throw Refusal{HCCL_E_MEMORY, error.what()};
  }
}

HcclResult find_named(const HostCall& call, const char* name, HcclComm* comm) {
  return result_of(call, [&] {
    not_null(comm) =
        on_machine(call, [&](Host&) { return Communicator::named(&not_null(name)).get(); });
    if (*comm == nullptr) {
      throw Refusal{HCCL_E_NOT_FOUND, fmt::format("no communicator is named '{}'", name)};
    }
  });
}

}  // namespace

extern "C" {

HcclResult HcclGetRootInfo(HcclRootInfo* root) {
  return result_of(SHMSIM_HOST_CALL, [&] {
    not_null(root) = {};
    try {
      const bootstrap::UniqueId id = bootstrap::create_unique_id();
      std::memcpy(root->internal, id.data(), id.size());
    } catch (const bootstrap::Error& error) {
      throw Refusal{HCCL_E_TCP_CONNECT, error.what()};
    }
  });
}

void HcclCommConfigInit(HcclCommConfig* config) {
  if (config != nullptr) {
    *config = {};
    config->hcclBufferSize = HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET;
  }
}

HcclResult HcclCommInitRootInfo(uint32_t ranks, const HcclRootInfo* root, uint32_t rank,
                                HcclComm* comm) {
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  const HostCall call = SHMSIM_HOST_CALL;
  return result_of(call, [&] {
    HcclComm& result = not_null(comm);
    result = join(call, ranks, not_null(root), rank, config);
  });
}

HcclResult HcclCommInitRootInfoConfig(uint32_t ranks, const HcclRootInfo* root, uint32_t rank,
                                      const HcclCommConfig* config, HcclComm* comm) {
  const HostCall call = SHMSIM_HOST_CALL;
  return result_of(call, [&] {
    HcclComm& result = not_null(comm);
    result = join(call, ranks, not_null(root), rank, not_null(config));
  });
}

HcclResult HcclCommDestroy(HcclComm comm) {
  const HostCall call = SHMSIM_HOST_CALL;
  std::unique_ptr<Job> job;
  const HcclResult result = with_communicator(call, comm, [&](Host&, const auto& communicator) {
    job = std::move(communicator->owned_job);
  });
  if (job) {
    job->depart(call);
  }
  return result;
}

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* ranks) {
  return with_communicator(SHMSIM_HOST_CALL, comm, [&](Host&, const auto& communicator) {
    not_null(ranks) = communicator->ranks();
  });
}

HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank) {
  return with_communicator(SHMSIM_HOST_CALL, comm, [&](Host&, const auto& communicator) {
    not_null(rank) = communicator->rank();
  });
}

HcclResult HcclGetCommName(HcclComm comm, char* name) {
  return with_communicator(SHMSIM_HOST_CALL, comm, [&](Host&, const auto& communicator) {
    std::memcpy(&not_null(name), communicator->name().c_str(), communicator->name().size() + 1);
  });
}

HcclResult HcclCommGetHandleWithName(const char* name, HcclComm* comm) {
  return find_named(SHMSIM_HOST_CALL, name, comm);
}

HcclResult HcomGetCommHandleByGroup(const char* name, HcclComm* comm) {
  return find_named(SHMSIM_HOST_CALL, name, comm);
}

HcclResult HcclAllocComResourceByTiling(HcclComm comm, void*, void*, void** context) {
  return with_communicator(SHMSIM_HOST_CALL, comm, [&](Host&, const auto& communicator) {
    require_room_in_context(*communicator);
    not_null(context) = to_pointer(communicator->context());
  });
}

}  // extern "C"
}  // namespace shmsim::hccl
