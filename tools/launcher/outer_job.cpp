#include "tools/launcher/outer_job.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <thread>
#include <utility>

#include "device/base/parse_number.h"
#include "device/base/patience.h"
#include "tools/launcher/process_group.h"
#include "tools/launcher/subcommand.h"

namespace shmsim::launcher {
namespace {

std::string_view text_of(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::optional<std::uint32_t> number_in(const char* variable) {
  const std::string_view text = text_of(variable);
  if (text.empty()) {
    return std::nullopt;
  }
  try {
    return parse_number<std::uint32_t>(text, 0);
  } catch (const std::invalid_argument& error) {
    throw bad_value(variable, text, error);
  }
}

// Open MPI's job numbers have 16 bits, but it also gives each job a random key.
std::string open_mpi_name() {
  return fmt::format("{}{}{}", text_of("PMIX_NAMESPACE"), text_of("OMPI_MCA_ess_base_jobid"),
                     text_of("OMPI_MCA_orte_precondition_transports"));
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
  return fmt::format("{}.{}", text_of("SLURM_JOB_ID"), text_of("SLURM_STEP_ID"));
}

struct Starter {
  const char* rank;
  const char* size;
  const char* ranks_here;  // On this host.
  const char* hosts;
  std::string (*name)();
  bool takes_first_status = false;
  const char* sign = nullptr;  // Without this variable, something else has set the others.
};

// An mpirun inside a Slurm allocation sets its own variables as well as passing on Slurm's. A batch
// script has SLURM_PROCID and SLURM_NTASKS too, though it is no step and runs once; and under
// `srun --preserve-env` the second stays that of the allocation. PMIx gives no size in a variable.
constexpr Starter kStarters[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE", "",
     open_mpi_name, true},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_NUM_NODES", pmi_name},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "", "SLURM_STEP_NUM_NODES", slurm_name},
    {"SLURM_PROCID", "SLURM_NTASKS", "", "SLURM_STEP_NUM_NODES", slurm_name, false,
     "SLURM_STEP_ID"},
};

// The process that has started the ranks, which may be behind wrappers.
pid_t nearest_ancestor_without(const char* variable) {
  for (pid_t process = ::getppid();; process = status_of_process(process).parent) {
    std::ifstream environment(fmt::format("/proc/{}/environ", process));
    std::string entry;
    while (std::getline(environment, entry, '\0') &&
           !entry.starts_with(fmt::format("{}=", variable))) {
    }
    if (!environment) {
      return process;
    }
  }
}

}  // namespace

// Only a parent can wait for a process to be reaped, so this looks.
void OuterJob::let_cause_go_first() const {
  const pid_t starter = nearest_ancestor_without(rank_variable);
  const auto is_there = [&](pid_t other) {
    return takes_first_status || !status_of_process(other).has_ended;
  };
  const auto deadline = WallClock::now() + patience::kKillAfterPicture;
  while (std::ranges::count_if(children_of(starter), is_there) >= size &&
         WallClock::now() < deadline) {
    std::this_thread::sleep_for(patience::kLongestNap);
  }
}

// Drawn from the name, out of 2^37 loopback addresses and ports, so the ranks need not talk.
static bootstrap::Address address_for(const std::string& name) {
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

std::optional<OuterJob> find_outer_job() {
  for (const Starter& starter : kStarters) {
    const auto rank = number_in(starter.rank);
    const auto size = number_in(starter.size);
    if (!rank || !size || (starter.sign != nullptr && text_of(starter.sign).empty())) {
      continue;
    }
    if (*rank >= *size) {
      throw UsageError(
          fmt::format("{} is {}, but {} is {}", starter.rank, *rank, starter.size, *size));
    }
    if (number_in(starter.ranks_here).value_or(*size) != *size ||
        number_in(starter.hosts).value_or(1) != 1) {
      throw UsageError("the ranks are on different hosts, but all PEs of a job must run on one");
    }
    const std::string name = starter.name();
    const std::string whole = fmt::format("{} {} {}", starter.rank, ::geteuid(),
                                          name.empty() ? std::to_string(::getppid()) : name);
    return OuterJob{*rank, *size,        address_for(whole),
                    whole, starter.rank, starter.takes_first_status};
  }
  return std::nullopt;
}

}  // namespace shmsim::launcher
