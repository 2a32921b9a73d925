// The options of a run. Each is declared once, and is both a flag of `shmsim run` and a variable.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace shmsim {

struct Settings {
  bool check = false;
  std::optional<std::uint64_t> seed;
  std::uint32_t explore = 0;
  bool drain_late = false;
  std::string chip;                  // Empty: follow the program's arch.
  std::uint32_t pes_per_server = 0;  // 0: one server holds all.
  std::string trace;
  std::uint64_t trace_limit_mib = 1024;
  bool simulated_clock = false;
  bool skip_cube = false;
  std::uint32_t cpus_per_pe = 0;  // 0: those that are spare.
  std::optional<std::chrono::duration<double>> timeout;
  std::chrono::duration<double> host_timeout = std::chrono::seconds(10);
  bool patient = false;  // A PE may be in a debugger, so the wall says nothing of the job.
  std::string suppressions;
  std::string findings;

  // Operations wait in their queues for as long as the rules allow.
  bool runs_late() const { return drain_late || seed.has_value(); }
  // The PEs take turns in simulated-time order, so that the run repeats exactly.
  bool takes_turns() const { return seed.has_value() || !trace.empty() || simulated_clock; }
};

struct Option {
  std::string_view flag;        // Without dashes: "pes-per-server".
  std::string_view variable;    // "SHMSIM_PES_PER_SERVER".
  std::string_view value_name;  // Empty for a switch, whose variable takes 0 or 1.
  std::string_view help;
  // Throws std::invalid_argument, whose text says what the value must be.
  void (*apply)(Settings&, std::string_view value);
};

std::span<const Option> options();

// Throws std::invalid_argument, naming the variable.
Settings settings_from_environment();

// Read from the environment at first use. A bad value ends the process with status 2.
const Settings& settings();

// settings().simulated_clock, but it never allocates: the caller may be an allocator.
bool simulates_clock();

// Reads the environment again. For a forked child, before it calls anything else.
void reload_settings();

}  // namespace shmsim
