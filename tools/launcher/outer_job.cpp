#include "tools/launcher/outer_job.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "bootstrap/endpoint.h"
#include "bootstrap/launch_record.h"
#include "bootstrap/reach.h"
#include "bootstrap/secret.h"
#include "device/base/parse_number.h"
#include "device/base/patience.h"
#include "tools/launcher/process_group.h"
#include "tools/launcher/process_manager.h"
#include "tools/launcher/subcommand.h"

namespace shmsim::launcher {
namespace {

using bootstrap::variable;

std::optional<std::uint32_t> number_in(const char* name) {
  const std::string text = variable(name);
  if (text.empty()) {
    return std::nullopt;
  }
  try {
    return parse_number<std::uint32_t>(text, 0);
  } catch (const std::invalid_argument& error) {
    throw bad_value(name, text, error);
  }
}

// Open MPI's job numbers have 16 bits, but it also gives each job a random key.
std::string open_mpi_name() {
  return fmt::format("{}{}{}", variable("PMIX_NAMESPACE"), variable("OMPI_MCA_ess_base_jobid"),
                     variable("OMPI_MCA_orte_precondition_transports"));
}

// PMI names no job in the environment, but one process per job has made every rank's socket:
// MPICH's proxy, or the step's daemon under `srun --mpi=pmi2`.
std::string pmi_name() {
  ucred maker{};
  socklen_t bytes = sizeof maker;
  const auto socket = number_in("PMI_FD");
  if (socket &&
      ::getsockopt(static_cast<int>(*socket), SOL_SOCKET, SO_PEERCRED, &maker, &bytes) == 0) {
    return std::to_string(maker.pid);
  }
  return {};
}

std::string slurm_name() {
  return fmt::format("{}.{}", variable("SLURM_JOB_ID"), variable("SLURM_STEP_ID"));
}

// "node[03-05,9],other" starts with node03, where Slurm puts task 0 unless it is told otherwise.
std::string first_slurm_node() {
  const std::string list = variable("SLURM_STEP_NODELIST");
  std::string name;
  for (std::size_t at = 0; at < list.size() && list[at] != ','; ++at) {
    if (list[at] == '[') {
      name += list.substr(at + 1, list.find_first_of(",-]", at) - at - 1);
      at = std::min(list.find(']', at), list.size());
    } else {
      name += list[at];
    }
  }
  if (name.empty()) {
    throw UsageError(
        "the tasks are on several nodes, but SLURM_STEP_NODELIST names none; give --at");
  }
  return name;
}

struct Starter {
  const char* rank;
  const char* size;
  const char* sign;       // Without this variable, something else has set the others.
  std::string (*name)();  // On one host.
  // Those of mpirun; srun has neither.
  const char* ranks_here = nullptr;
  std::string (*broadcast)(std::uint32_t rank, const Say& say) = nullptr;
  bool takes_first_status = false;
};

// An mpirun inside a Slurm allocation sets its own variables as well as passing on Slurm's. A batch
// script has SLURM_PROCID and SLURM_NTASKS too, though it is no step and runs once; and under
// `srun --preserve-env` the second stays that of the allocation. PMIx gives no size in a variable.
constexpr Starter kStarters[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", nullptr, open_mpi_name,
     "OMPI_COMM_WORLD_LOCAL_SIZE", broadcast_by_pmix, true},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", pmi_name, "MPI_LOCALNRANKS", broadcast_by_pmi},
    {"PMI_RANK", "PMI_SIZE", nullptr, pmi_name},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", nullptr, slurm_name},
    {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_STEP_ID", slurm_name},
};

// Drawn from the name, out of 2^37 loopback addresses and ports, so the ranks need not talk.
bootstrap::Address address_for(const std::string& name) {
  constexpr std::uint16_t kFirstPort = 20000;  // These lie below the ports that Linux hands out.
  constexpr std::uint16_t kPorts = 12000;
  std::size_t hash = std::hash<std::string>{}(name);
  const auto draw = [&](std::size_t choices) {
    return std::exchange(hash, hash / choices) % choices;
  };
  std::string host = "127";
  for (int part = 0; part < 3; ++part) {
    host += fmt::format(".{}", 1 + draw(254));
  }
  return {host, static_cast<std::uint16_t>(kFirstPort + draw(kPorts))};
}

std::string name_on_one_host(const Starter& starter) {
  const std::string name = starter.name();
  return fmt::format("{} {} {}", starter.rank, ::geteuid(),
                     name.empty() ? std::to_string(::getppid()) : name);
}

void agree_through_mpirun(OuterJob& job, const Starter& starter) {
  std::istringstream fields(starter.broadcast(job.rank, [&] {
    const auto reserve = [&, own = bootstrap::outward_address()] {
      bootstrap::ReservedPort port = bootstrap::reserve_port(own);
      job.reserved_ports.push_back(std::move(port.socket));
      return port.address;
    };
    const auto draw = [] {
      return bootstrap::in_hex(bootstrap::random_bytes(bootstrap::kSecretBytes));
    };
    return fmt::format("{},{},{},{}", reserve().to_string(), draw(), draw(), reserve().port);
  }));
  std::string address;
  std::string secret;
  for (std::string* field : {&address, &job.name, &secret}) {
    std::getline(fields, *field, ',');
  }
  fields >> job.store_port;
  job.address = bootstrap::parse_address(address);
  ::setenv(bootstrap::kSecretVariable, secret.c_str(), 1);
}

OuterJob describe_job(const Starter& starter, std::uint32_t rank, std::uint32_t size,
                      const std::optional<bootstrap::Address>& given) {
  const bool of_mpirun = starter.broadcast != nullptr;
  const bool on_one_host = of_mpirun ? number_in(starter.ranks_here).value_or(size) == size
                                     : number_in("SLURM_STEP_NUM_NODES").value_or(1) == 1;
  if (of_mpirun && !on_one_host) {
    OuterJob job(rank, size, given.value_or(bootstrap::Address{}));
    if (!given) {
      agree_through_mpirun(job, starter);
    }
    return job;
  }
  const std::string name = on_one_host ? name_on_one_host(starter) : "srun " + slurm_name();
  bootstrap::Address address = given.value_or(address_for(name));
  if (!on_one_host && !given) {
    address.host = first_slurm_node();
  }
  OuterJob job(rank, size, address);
  job.name = name;
  return job;
}

// The process that has started the ranks, which may be behind wrappers.
pid_t nearest_ancestor_without(const char* name) {
  for (pid_t process = ::getppid();; process = status_of_process(process).parent) {
    std::ifstream environment(fmt::format("/proc/{}/environ", process));
    std::string entry;
    while (std::getline(environment, entry, '\0') && !entry.starts_with(fmt::format("{}=", name))) {
    }
    if (!environment) {
      return process;
    }
  }
}

}  // namespace

// PyTorch's store listens on all addresses, so it needs a port that the rendezvous does not have.
OuterJob::OuterJob(std::uint32_t rank, std::uint32_t size, const bootstrap::Address& address)
    : rank(rank),
      size(size),
      address(address),
      store_port(address.port != UINT16_MAX ? address.port + 1 : address.port - 1) {}

// Only a parent can wait for a process to be reaped, so this looks. What happens on another host it
// cannot see, and there it waits for as long as the cause can take.
void OuterJob::let_cause_go_first() const {
  const pid_t starter = nearest_ancestor_without(rank_variable);
  const auto is_there = [&](pid_t other) {
    return takes_first_status || !status_of_process(other).has_ended;
  };
  const auto deadline = WallClock::now() + patience::kKillAfterPicture;
  while ((may_span_hosts() || std::ranges::count_if(children_of(starter), is_there) >= size) &&
         WallClock::now() < deadline) {
    std::this_thread::sleep_for(patience::kLongestNap);
  }
}

std::optional<OuterJob> find_outer_job(const std::optional<bootstrap::Address>& given) {
  for (const Starter& starter : kStarters) {
    const auto rank = number_in(starter.rank);
    const auto size = number_in(starter.size);
    if (!rank || !size || (starter.sign != nullptr && variable(starter.sign).empty())) {
      continue;
    }
    if (*rank >= *size) {
      throw UsageError(
          fmt::format("{} is {}, but {} is {}", starter.rank, *rank, starter.size, *size));
    }
    OuterJob job = describe_job(starter, *rank, *size, given);
    job.rank_variable = starter.rank;
    job.takes_first_status = starter.takes_first_status;
    return job;
  }
  return std::nullopt;
}

}  // namespace shmsim::launcher
