#include "runtime/aclshmem/host/attributes.h"

#include <fmt/core.h>

#include <cstring>

#include "device/memory/fabric.h"
#include "host/init/shmem_host_init.h"
#include "runtime/aclshmem/host/tls_calls.h"
#include "runtime/aclshmem/instance/log.h"

namespace shmsim::shmem {
namespace {

constexpr int kAllEngines =
    ACLSHMEM_DATA_OP_MTE | ACLSHMEM_DATA_OP_SDMA | ACLSHMEM_DATA_OP_ROCE | ACLSHMEM_DATA_OP_UDMA;

void require(bool holds, int status, const std::string& otherwise) {
  if (!holds) {
    throw InitError(status, otherwise);
  }
}

// The program may have stored any number in the enum.
int engines_of(const aclshmemx_init_attr_t& attributes) {
  int engines = 0;
  std::memcpy(&engines, &attributes.option_attr.data_op_engine_type, sizeof engines);
  return engines;
}

void check_job(int my_pe, int n_pes, std::uint64_t local_mem_size) {
  require(n_pes >= 1 && n_pes <= ACLSHMEM_MAX_PES, ACLSHMEM_INVALID_VALUE,
          fmt::format("n_pes is {}, not 1 to {}", n_pes, ACLSHMEM_MAX_PES));
  require(my_pe >= 0 && my_pe < n_pes, my_pe < 0 ? ACLSHMEM_INVALID_VALUE : ACLSHMEM_INVALID_PARAM,
          fmt::format("my_pe is {}, not 0 to {}", my_pe, n_pes - 1));
  require(local_mem_size != 0 && local_mem_size <= ACLSHMEM_MAX_LOCAL_SIZE, ACLSHMEM_INVALID_VALUE,
          fmt::format("local_mem_size is {}, not 2 MiB to 40 GiB", local_mem_size));
}

std::optional<bootstrap::UniqueId> unique_id_in(const void* comm_args) {
  if (comm_args == nullptr) {
    return std::nullopt;
  }
  bootstrap::UniqueId id;
  std::memcpy(id.data(), static_cast<const aclshmemx_uniqueid_t*>(comm_args)->internal, id.size());
  return bootstrap::read_unique_id(id) ? std::optional(id) : std::nullopt;
}

void assign_instance_port(bootstrap::Address& address, aclshmemx_init_attr_t& attributes) {
  require(address.port == 0, ACLSHMEM_INVALID_VALUE,
          "the ip_port of an instance other than 0 must have the port 0");
  const auto port = bootstrap::instance_port(attributes.instance_id);
  require(port.has_value(), ACLSHMEM_INVALID_VALUE,
          fmt::format("SHMEM_INSTANCE_PORT_RANGE (start:end) has no port for instance {}",
                      attributes.instance_id));
  address.port = *port;
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", address.to_string().c_str());
}

// Real programs leave `comm_args` dangling, so it is read only if `ip_port` is no address.
bootstrap::MeetingPoint address_or_unique_id(aclshmemx_init_attr_t& attributes) {
  const bool first = attributes.instance_id == 0;
  try {
    bootstrap::Address address = bootstrap::parse_address(
        {attributes.ip_port, strnlen(attributes.ip_port, sizeof attributes.ip_port)},
        first ? bootstrap::PortZero::refused : bootstrap::PortZero::allowed);
    if (!first) {
      assign_instance_port(address, attributes);
    }
    const int socket = attributes.option_attr.sockFd;
    return bootstrap::AtAddress{address, socket > 0 ? socket : -1};
  } catch (const bootstrap::Error& error) {
    const auto id = unique_id_in(attributes.comm_args);
    require(id.has_value(), ACLSHMEM_INVALID_PARAM,
            fmt::format("comm_args is no unique ID, and ip_port is unusable: {}", error.what()));
    return *id;
  }
}

}  // namespace

void check_attributes(const aclshmemx_init_attr_t& attributes) {
  check_job(attributes.my_pe, attributes.n_pes, attributes.local_mem_size);
  static_assert(ACLSHMEM_MAX_PES <= Fabric::kMaxMembers);
  const aclshmem_init_optional_attr_t& options = attributes.option_attr;
  require(options.shm_init_timeout != 0 && options.control_operation_timeout != 0,
          ACLSHMEM_INVALID_VALUE, "a timeout in option_attr is 0");
  const int engines = engines_of(attributes);
  require(engines != 0 && (engines & ~kAllEngines) == 0, ACLSHMEM_INVALID_VALUE,
          fmt::format("data_op_engine_type is {}, which is no set of engines", engines));
}

bootstrap::MeetingPoint meeting_point(aclshmemx_bootstrap_t mode,
                                      aclshmemx_init_attr_t& attributes) {
  switch (mode) {
    case ACLSHMEMX_INIT_WITH_DEFAULT:
      return address_or_unique_id(attributes);
    case ACLSHMEMX_INIT_WITH_MPI:
      return bootstrap::ThroughMpi{attributes.comm_args};
    case ACLSHMEMX_INIT_WITH_UNIQUEID: {
      const auto id = unique_id_in(attributes.comm_args);
      require(id.has_value(), ACLSHMEM_INVALID_PARAM,
              "comm_args is no ID from aclshmemx_get_uniqueid");
      return *id;
    }
    default:
      throw InitError(ACLSHMEM_INVALID_PARAM,
                      fmt::format("there is no bootstrap mode {}", raw(mode)));
  }
}

bootstrap::Member member_of(const aclshmemx_init_attr_t& attributes) {
  bootstrap::Member member{
      static_cast<std::uint32_t>(attributes.my_pe),
      static_cast<std::uint32_t>(attributes.n_pes),
      {{"local_mem_size", std::to_string(attributes.local_mem_size)},
       {"data_op_engine_type", std::to_string(engines_of(attributes) | ACLSHMEM_DATA_OP_MTE)},
       {"instance_id", std::to_string(attributes.instance_id)}},
      std::chrono::seconds(attributes.option_attr.shm_init_timeout),
      std::chrono::seconds(attributes.option_attr.control_operation_timeout)};
  member.tls = asked_tls();
  return member;
}

}  // namespace shmsim::shmem

using namespace shmsim;
using namespace shmsim::shmem;

int aclshmemx_get_uniqueid(aclshmemx_uniqueid_t* uid) {
  reset_log_level();
  if (uid == nullptr) {
    return refuse(ACLSHMEM_INVALID_PARAM, "aclshmemx_get_uniqueid: the result is null");
  }
  try {
    const bootstrap::UniqueId id = bootstrap::create_unique_id();
    *uid = ACLSHMEM_UNIQUEID_INITIALIZER;
    static_assert(sizeof id == sizeof uid->internal);
    std::memcpy(uid->internal, id.data(), sizeof id);
    return ACLSHMEM_SUCCESS;
  } catch (const bootstrap::Error& error) {
    return refuse(error.status_code(), fmt::format("aclshmemx_get_uniqueid: {}", error.what()));
  }
}

int aclshmemx_set_attr_uniqueid_args(int my_pe, int n_pes, int64_t local_mem_size,
                                     aclshmemx_uniqueid_t* uid, aclshmemx_init_attr_t* attributes) {
  try {
    require(uid != nullptr && attributes != nullptr, ACLSHMEM_INVALID_PARAM, "a pointer is null");
    check_job(my_pe, n_pes, local_mem_size);
  } catch (const InitError& error) {
    return refuse(error.status, fmt::format("aclshmemx_set_attr_uniqueid_args: {}", error.what()));
  }
  attributes->my_pe = uid->my_pe = my_pe;
  attributes->n_pes = uid->n_pes = n_pes;
  attributes->local_mem_size = local_mem_size;
  attributes->comm_args = uid;
  return ACLSHMEM_SUCCESS;
}
