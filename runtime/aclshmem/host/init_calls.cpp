// Joining and leaving jobs. The rendezvous blocks, so it runs on the program's thread; it serves
// only to set an instance up, to notice a dead peer, and to part.
#include <fmt/core.h>

#include <cstdio>

#include "bootstrap/memory_file.h"
#include "device/acl/services.h"
#include "device/os/process.h"
#include "device/os/threads.h"
#include "device/timing/chip.h"
#include "host/init/shmem_host_init.h"
#include "runtime/aclshmem/host/attributes.h"
#include "runtime/aclshmem/host/collective.h"
#include "runtime/aclshmem/host/host_call.h"
#include "runtime/aclshmem/host/memberships.h"
#include "runtime/aclshmem/instance/log.h"

namespace shmsim::shmem {
namespace {

using bootstrap::Session;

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

struct Footing {
  Device* device;
  std::vector<GmRange> taken;  // By this process's other instances.
};

Footing find_footing(const HostCall& call) {
  Footing footing = on_machine(call, [](Host& host) {
    Footing found{acl::current_device(host), {}};
    for (const auto& [id, instance] : Instances::all().live()) {
      found.taken.push_back(instance->layout().addresses());
    }
    return found;
  });
  if (footing.device == nullptr) {
    refuse_misuse(call, FindingKind::api_misuse, ACLSHMEM_INNER_ERROR, "before aclrtSetDevice");
  }
  if (footing.taken.size() == Instances::kMost) {
    throw InitError(ACLSHMEM_INVALID_VALUE,
                    fmt::format("a process has at most {} instances", Instances::kMost));
  }
  return footing;
}

template <typename Step>
auto with_peers(const HostCall& call, Step step) {
  const BlockedOutside blocked(call, BlockedOutside::Kind::bounded);
  const LibraryThreads threads;
  return step();
}

bootstrap::Descriptor share_file(Session& session, const InstancePlan& plan) {
  bootstrap::Descriptor file;
  if (plan.self == PeId{0}) {
    file = bootstrap::create_memory_file("shmsim", plan.layout.file_bytes());
  }
  return session.share(file.get());
}

// Either every PE gets its instance, or none keeps one.
Instance& create_instance(const HostCall& call, Session& session, Device& device,
                          const InstancePlan& plan, bootstrap::Descriptor file) {
  std::string trouble;
  Instance* instance = on_machine(call, [&](Host& host) -> Instance* {
    try {
      Instances::all().add(std::make_unique<Instance>(host, device, plan, std::move(file)));
      return Instances::all().current();
    } catch (const std::runtime_error& error) {
      trouble = fmt::format("on PE {}, {}", raw(plan.self), error.what());
      return nullptr;
    }
  });
  try {
    for (const std::string& text : with_peers(call, [&] { return session.all_gather(trouble); })) {
      if (!text.empty()) {
        throw InitError(ACLSHMEM_SMEM_ERROR, text);
      }
    }
  } catch (const std::runtime_error&) {
    if (instance) {
      on_machine(call, [&](Host& host) {
        Instances::all().remove(host, plan.id);
        Instances::all().make_current(InstanceId{current_context.id});
      });
    }
    throw;
  }
  return *instance;
}

void place(Layout& layout, std::span<const std::string> taken_by_each) {
  if (!layout.place(taken_by_each)) {
    throw InitError(ACLSHMEM_SMEM_ERROR,
                    "the heaps of all PEs and instances need more than 48 TiB of addresses");
  }
}

void join(const HostCall& call, aclshmemx_bootstrap_t mode, aclshmemx_init_attr_t& attributes) {
  check_attributes(attributes);
  check_use(call, attributes);
  const bootstrap::MeetingPoint where = meeting_point(mode, attributes);
  const Footing footing = find_footing(call);
  const bootstrap::Member member = member_of(attributes);
  InstancePlan plan{InstanceId{attributes.instance_id}, PeId{member.pe},
                    Layout(member.pes, attributes.local_mem_size + ACLSHMEM_EXTRA_SIZE),
                    attributes.option_attr.data_op_engine_type};
  place(plan.layout, {});  // What can never fit need not wait for the other PEs.

  std::unique_ptr<Session> session;
  bootstrap::Descriptor file = with_peers(call, [&] {
    session = std::make_unique<Session>(where, member);
    place(plan.layout, session->all_gather(Layout::describe_taken(footing.taken)));
    return share_file(*session, plan);
  });
  Instance& instance = create_instance(call, *session, *footing.device, plan, std::move(file));
  {
    const LibraryThreads threads;
    session->watch_peers(
        [&fabric = instance.fabric()](std::uint32_t pe) { fabric.peer_ended(PeId{pe}); });
  }
  Memberships::all().add(plan.id, std::move(session), call.site);
  current_context.id = raw(plan.id);
  on_machine(call, [&](Host& host) { agree_with_peers(host, instance, {}); });
  log_info(fmt::format("PE {} of {} has joined instance {}", member.pe, member.pes, raw(plan.id)));
}

// The program may now exit, and be reaped before the PE whose end is the cause.
void pass_on_blame(const bootstrap::Error& error) {
  if (error.cause() == bootstrap::Cause::peer_gone) {
    tell_launcher(LauncherNews::lost_peer);
  }
}

int leave(const HostCall& call, InstanceId id) {
  const std::unique_ptr<Session> session = Memberships::all().take(id);
  if (!session) {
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
  session->watch_peers({});
  on_machine(call, [&](Host& host) { Instances::all().remove(host, id); });
  current_context.id = 0;
  try {
    with_peers(call, [&] { session->leave(); });
  } catch (const bootstrap::Error& error) {
    pass_on_blame(error);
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
  } catch (const bootstrap::Error& error) {
    if (error.cause() == bootstrap::Cause::mismatch ||
        error.cause() == bootstrap::Cause::mpi_disagrees) {
      report(FindingKind::collective_mismatch, Gravity::certain, call.site, failure(error));
      return error.status_code();
    }
    pass_on_blame(error);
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
    tell_instance(SHMSIM_HOST_CALL,
                  [&](Host&, Instance& instance) { instance.fabric().end_job(status); });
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

int32_t aclshmemx_set_conf_store_tls(bool enable, const char*, uint32_t) {
  if (enable) {
    log_info("TLS is asked for, but the rendezvous is not encrypted");
  }
  return ACLSHMEM_SUCCESS;
}

int32_t aclshmemx_set_config_store_tls_key(const char*, uint32_t, const char*, uint32_t,
                                           aclshmem_decrypt_handler) {
  return ACLSHMEM_SUCCESS;
}
