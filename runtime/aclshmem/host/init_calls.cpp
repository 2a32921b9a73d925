// Initialising and finalizing instances, each of which has a job of its own.
#include <fmt/core.h>

#include <cstdio>

#include "device/acl/services.h"
#include "device/job/ending.h"
#include "device/os/process.h"
#include "device/timing/chip.h"
#include "host/init/shmem_host_init.h"
#include "runtime/aclshmem/host/attributes.h"
#include "runtime/aclshmem/host/collective.h"
#include "runtime/aclshmem/host/host_call.h"
#include "runtime/aclshmem/host/memberships.h"
#include "runtime/aclshmem/instance/log.h"

namespace shmsim::shmem {
namespace {

aclshmem_instance_ctx current_context;

// For a mistake that the cards also refuse. The program may be testing just that.
[[noreturn]] void refuse_misuse(const HostCall& call, FindingKind kind, int status,
                                const std::string& what, std::vector<Note> notes = {}) {
  report(kind, Gravity::fault, call.site, fmt::format("the host calls {} {}", call.name, what),
         std::move(notes));
  throw InitError(status, "it is called " + what);
}

void check_use(const HostCall& call, const aclshmemx_init_attr_t& attributes) {
  if (const Site earlier = Memberships::all().site_of(InstanceId{attributes.instance_id})) {
    refuse_misuse(call, FindingKind::api_misuse, ACLSHMEM_INNER_ERROR,
                  "for an instance that is already initialised",
                  {{earlier.locate(), "it was initialised here, and has not been finalized"}});
  }
  if (attributes.local_mem_size % ACLSHMEM_PAGE_SIZE != 0) {
    refuse_misuse(call, FindingKind::api_misuse, ACLSHMEM_SMEM_ERROR,
                  fmt::format("with a local_mem_size of {}, which is no multiple of 2 MiB",
                              attributes.local_mem_size));
  }
  if ((attributes.option_attr.data_op_engine_type & ACLSHMEM_DATA_OP_UDMA) != 0 &&
      chip().arch != abi::Arch::dav_3510) {
    refuse_misuse(call, FindingKind::unsupported, ACLSHMEM_NOT_SUPPORTED,
                  fmt::format("for UDMA, which an {} does not have", chip().soc_name),
                  {{{}, "compile with --npu-arch=dav-3510"}});
  }
}

Device& device_for_new_instance(const HostCall& call) {
  const auto [device, instances] = on_machine(call, [](Host& host) {
    return std::pair(acl::current_device(host), Instances::all().live().size());
  });
  if (device == nullptr) {
    refuse_misuse(call, FindingKind::api_misuse, ACLSHMEM_INNER_ERROR, "before aclrtSetDevice");
  }
  if (instances == Instances::kMost) {
    throw InitError(ACLSHMEM_INVALID_VALUE,
                    fmt::format("a process has at most {} instances", Instances::kMost));
  }
  return *device;
}

void join(const HostCall& call, aclshmemx_bootstrap_t mode, aclshmemx_init_attr_t& attributes) {
  check_attributes(attributes);
  check_use(call, attributes);
  const bootstrap::MeetingPoint where = meeting_point(mode, attributes);
  Device& device = device_for_new_instance(call);
  const bootstrap::Member member = member_of(attributes);
  const InstancePlan plan{InstanceId{attributes.instance_id},
                          attributes.local_mem_size + ACLSHMEM_EXTRA_SIZE,
                          attributes.option_attr.data_op_engine_type};
  const auto set_up = [&](Host& host, Job& job) -> Job::TearDown {
    Instances::all().add(std::make_unique<Instance>(host, job, plan));
    return [id = plan.id](Host& leaving) {
      Instances::all().remove(leaving, id);
      Instances::all().make_current(InstanceId{current_context.id});
    };
  };
  const Job::Plan job{where, member, plan.window_bytes(member.pes)};
  Memberships::all().add(plan.id, std::make_unique<Job>(call, device, job, set_up), call.site);
  current_context.id = raw(plan.id);
  on_machine(call,
             [&](Host& host) { agree_with_peers(host, *Instances::all().find(plan.id), {}); });
  log_info(fmt::format("PE {} of {} has joined instance {}", member.pe, member.pes, raw(plan.id)));
}

int leave(const HostCall& call, InstanceId id) {
  const std::unique_ptr<Job> job = Memberships::all().take(id);
  if (!job) {
    return id == InstanceId::first
               ? ACLSHMEM_SUCCESS
               : refuse(ACLSHMEM_INNER_ERROR,
                        fmt::format("{}: there is no instance {}", call.name, raw(id)));
  }
  on_machine(call, [&](Host& host) {
    Instance& instance = *Instances::all().find(id);
    synchronize_library_stream(host, instance);
    agree_with_peers(host, instance, {Errand::Kind::finalize});
    instance.wait_until_unused(host);
  });
  current_context.id = 0;
  try {
    job->leave(call);
  } catch (const bootstrap::Error& error) {
    return refuse(error.status_code(), fmt::format("{}: {}", call.name, error.what()));
  }
  log_info(fmt::format("instance {} is finalized", raw(id)));
  return ACLSHMEM_SUCCESS;
}

}  // namespace
}  // namespace shmsim::shmem

using namespace shmsim;
using namespace shmsim::shmem;

int aclshmemx_init_attr(aclshmemx_bootstrap_t mode, aclshmemx_init_attr_t* attributes) {
  const HostCall call = SHMSIM_HOST_CALL;
  reset_log_level();
  if (attributes == nullptr) {
    return refuse(ACLSHMEM_INVALID_PARAM, "aclshmemx_init_attr: the attributes are null");
  }
  const auto failure = [&](const std::exception& error) {
    return fmt::format("{} fails on PE {}: {}", call.name, attributes->my_pe, error.what());
  };
  try {
    join(call, mode, *attributes);
    return ACLSHMEM_SUCCESS;
  } catch (const InitError& error) {
    return refuse(error.status, failure(error));
  } catch (const JobError& error) {
    return refuse(ACLSHMEM_SMEM_ERROR, failure(error));
  } catch (const bootstrap::Error& error) {
    if (error.cause() == bootstrap::Cause::mismatch ||
        error.cause() == bootstrap::Cause::mpi_disagrees) {
      report(FindingKind::collective_mismatch, Gravity::certain, call.site, failure(error));
      return error.status_code();
    }
    return refuse(error.status_code(), failure(error));
  }
}

int aclshmemx_init_status() {
  return g_state.is_aclshmem_initialized ? ACLSHMEM_STATUS_IS_INITIALIZED
                                         : ACLSHMEM_STATUS_NOT_INITIALIZED;
}

int aclshmem_finalize() { return leave(SHMSIM_HOST_CALL, InstanceId{current_context.id}); }

int aclshmemx_finalize(uint64_t instance_id) {
  return leave(SHMSIM_HOST_CALL, InstanceId{instance_id});
}

void aclshmem_global_exit(int status) {
  if (g_state.is_aclshmem_initialized) {
    tell_instance(SHMSIM_HOST_CALL, [&](Host&, Instance&) { end_job(status); });
  }
  end_process(status);
}

aclshmem_instance_ctx* aclshmemx_instance_ctx_get() { return &current_context; }

int aclshmemx_instance_ctx_set(uint64_t instance_id) {
  const InstanceId id{instance_id};
  if (id != InstanceId::first && !Memberships::all().site_of(id)) {
    return refuse(ACLSHMEM_INNER_ERROR,
                  fmt::format("aclshmemx_instance_ctx_set: there is no instance {}", instance_id));
  }
  current_context.id = instance_id;
  on_machine(SHMSIM_HOST_CALL, [&](Host&) { Instances::all().make_current(id); });
  return ACLSHMEM_SUCCESS;
}

void aclshmem_info_get_version(int* major, int* minor) {
  if (major && minor) {
    *major = ACLSHMEM_MAJOR_VERSION;
    *minor = ACLSHMEM_MINOR_VERSION;
  }
}

void aclshmem_info_get_name(char* name) {
  if (name) {
    std::snprintf(name, ACLSHMEM_MAX_NAME_LEN, "ACLSHMEM v%d.%d.%d", ACLSHMEM_VENDOR_MAJOR_VER,
                  ACLSHMEM_VENDOR_MINOR_VER, ACLSHMEM_VENDOR_PATCH_VER);
  }
}
