// `shmsim run`: turns flags into the PEs' variables, and runs the job once or under many seeds.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "bootstrap/error.h"
#include "bootstrap/launch_record.h"
#include "device/memory/fabric.h"
#include "device/os/process.h"
#include "device/settings/settings.h"
#include "device/timing/chip_builder.h"
#include "tools/launcher/job.h"
#include "tools/launcher/process_group.h"
#include "tools/launcher/run_outputs.h"
#include "tools/launcher/subcommand.h"

namespace shmsim::launcher {
namespace {

constexpr const char* kPesFlag = "-n";
constexpr const char* kPeFlag = "--pe";
constexpr const char* kAtFlag = "--at";
constexpr const char* kGdbFlag = "--gdb";
constexpr const char* kTagFlag = "--tag-output";

constexpr const char* kExamples =
    R"(In PROGRAM and its arguments, {npes}, {pe} and {ipport} become the number of PEs, the
PE's own number and the address of the rendezvous. Most options are also variables, for
PEs that are started in another way: --pes-per-server 8 is SHMSIM_PES_PER_SERVER=8.

The status is 66 if shmsim found an error, 124 after --timeout, 2 for wrong usage, and
otherwise that of the first PE to fail (128 + N for signal N).

Examples:
  shmsim run -n 8 -- ./app {npes} {pe} {ipport}
  shmsim run -n 2 --check --timeout 60 -- ./app {npes} {pe} {ipport}
  shmsim run -n 4 --explore 100 -- ./app {npes} {pe} {ipport}
  mpirun --host a:4,b:4 shmsim run -- ./app {npes} {pe} {ipport})";

std::string flag_of(const Option& option) { return fmt::format("--{}", option.flag); }

void export_option(const Option& option, std::string value) {
  try {
    if (value.empty()) {
      throw std::invalid_argument("must not be empty");
    }
    Settings trial;
    option.apply(trial, value);
  } catch (const std::invalid_argument& error) {
    throw bad_value(flag_of(option), value, error);
  }
  // A PE may change its directory before it opens the file.
  if (option.value_name == "FILE" || value.ends_with(".toml")) {
    value = std::filesystem::absolute(value);
  }
  ::setenv(std::string(option.variable).c_str(), value.c_str(), 1);
}

Settings export_options(const Arguments& arguments) {
  for (const Option& option : options()) {
    if (const auto given = arguments.flags.find(flag_of(option)); given != arguments.flags.end()) {
      export_option(option, given->second);
    }
  }
  try {
    return settings_from_environment();
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

std::optional<bootstrap::Address> given_address(const Arguments& arguments) try {
  const auto given = arguments.flags.find(kAtFlag);
  if (given == arguments.flags.end()) {
    return std::nullopt;
  }
  return bootstrap::parse_host_and_port(given->second);
} catch (const bootstrap::Error& error) {
  throw UsageError(fmt::format("{}: {}", kAtFlag, error.what()));
}

JobPlan plan_job(const Arguments& arguments, const Settings& settings) {
  if (arguments.operands.empty()) {
    throw UsageError("a program is needed, as in 'shmsim run -n 2 -- ./app {npes} {pe} {ipport}'");
  }
  JobPlan plan;
  plan.command = arguments.operands;
  plan.tag_output = arguments.flags.contains(kTagFlag);
  plan.timeout = settings.timeout;
  plan.pes_per_server = settings.pes_per_server;
  const std::optional<bootstrap::Address> address = given_address(arguments);
  if (const auto pes = number_after(kPesFlag, arguments, 1, Fabric::kMaxMembers)) {
    plan.pes = *pes;
    const auto pe = number_after(kPeFlag, arguments, 0, *pes - 1);
    if (pe.has_value() != address.has_value()) {
      throw UsageError("with -n, --pe and --at go together");
    }
    if (pe) {
      plan.outer.emplace(*pe, *pes, *address);
    }
  } else if (arguments.flags.contains(kPeFlag)) {
    throw UsageError("--pe needs -n");
  } else if ((plan.outer = find_outer_job(address))) {
    plan.pes = plan.outer->size;
  } else {
    throw UsageError("-n is needed, unless mpirun or srun starts this command");
  }
  if (plan.outer && settings.explore != 0) {
    throw UsageError(
        "--explore runs the whole job many times, so it needs -n without --pe; use --seed instead");
  }
  plan.debugged = number_after(kGdbFlag, arguments, 0, plan.pes - 1);
  if (plan.debugged && (plan.outer || plan.timeout)) {
    throw UsageError("--gdb needs -n, and cannot go with --timeout or --pe");
  }
  return plan;
}

// Once, and before a PE replaces the findings of an earlier run.
void check_chip(const Settings& settings) {
  try {
    if (!settings.chip.empty()) {
      build_chip(read_profile(settings.chip));
    }
  } catch (const ProfileError& error) {
    give_up(ExitStatus::usage, error.what());
  }
}

std::string shell_word(std::string_view word) {
  constexpr std::string_view kPlain =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=:/.@%";
  if ((!word.empty() && word.find_first_not_of(kPlain) == word.npos) || word == "{npes}" ||
      word == "{pe}" || word == "{ipport}") {
    return std::string(word);
  }
  std::string quoted = "'";
  for (const char c : word) {
    quoted += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return quoted + "'";
}

std::string replay_command(Arguments arguments, std::uint64_t seed) {
  arguments.flags.erase("--explore");
  arguments.flags["--seed"] = std::to_string(seed);
  std::string command = "shmsim run";
  for (const Flag& flag : run_command().flags) {
    if (const auto given = arguments.flags.find(flag.name); given != arguments.flags.end()) {
      command += ' ' + flag.name + (flag.value_name.empty() ? "" : ' ' + shell_word(given->second));
    }
  }
  command += " --";
  for (const std::string& word : arguments.operands) {
    command += ' ' + shell_word(word);
  }
  return command;
}

int explore(const JobPlan& plan, const Settings& settings, const Arguments& arguments,
            RunOutputs& outputs) {
  ::unsetenv("SHMSIM_EXPLORE");
  const std::uint64_t first = settings.seed.value_or(1);
  for (std::uint64_t seed = first; seed - first < settings.explore; ++seed) {
    ::setenv("SHMSIM_SEED", std::to_string(seed).c_str(), 1);
    outputs.begin_job();
    const JobResult result = run_job(plan);
    if (result.status != 0) {
      print_error(fmt::format("shmsim: {} with seed {}; to replay it:\n  {}\n",
                              result.interrupted ? "interrupted" : "the job fails", seed,
                              replay_command(arguments, seed)));
      return result.status;
    }
  }
  print_error(
      fmt::format("shmsim: no failure with seeds {} to {}\n", first, first + settings.explore - 1));
  return 0;
}

// Else a socket or a pipe of the job would take the number of a closed stream, and get its text.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) {
      ::open("/dev/null", O_RDWR);  // It gets the lowest free number.
    }
  }
}

int run(const Arguments& arguments) {
  fill_closed_streams();
  const Settings settings = export_options(arguments);
  const JobPlan plan = plan_job(arguments, settings);
  if (plan.debugged) {
    ::setenv(bootstrap::kPatientVariable, "1", 1);
  }
  check_chip(settings);
  RunOutputs outputs(settings, plan);
  try {
    const int status =
        settings.explore != 0 ? explore(plan, settings, arguments, outputs) : run_job(plan).status;
    return outputs.finish(status);
  } catch (const CannotExecute& error) {
    print_error(fmt::format("shmsim: {}\n", error.what()));
    return error.code().value() == ENOENT ? 127 : 126;  // As a shell does.
  }
}

}  // namespace

Subcommand run_command() {
  std::vector<Flag> flags = {
      {kPesFlag, "N", "Start this many PEs; without it, be one rank of mpirun or srun"},
      {kPeFlag, "PE",
       "Start only this one of the N PEs; other commands start the rest, on any host"},
      {kAtFlag, "HOST:PORT", "Where PE 0 listens, in a job that several commands start"},
      {kTagFlag, "", "Start each line of output with the number of its PE"},
      {kGdbFlag, "PE", "Run this PE under gdb, while the others wait for it"}};
  for (const Option& option : options()) {
    flags.push_back({flag_of(option), std::string(option.value_name), std::string(option.help)});
  }
  return {.name = "run",
          .summary = "Run a program on simulated NPUs, one process for each PE",
          .operands = "-- PROGRAM [ARGUMENT...]",
          .examples = kExamples,
          .flags = flags,
          .run = run,
          .operands_are_a_command = true};
}

}  // namespace shmsim::launcher
