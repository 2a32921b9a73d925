#include "device/settings/settings.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <stdexcept>

#include "device/base/parse_number.h"
#include "device/os/process.h"

namespace shmsim {
namespace {

bool parse_switch(std::string_view value) {
  if (value != "0" && value != "1") {
    throw std::invalid_argument("must be 0 or 1");
  }
  return value == "1";
}

constexpr const char* kClockVariable = "SHMSIM_CLOCK";
constexpr std::string_view kSimulated = "simulated";

bool parse_clock(std::string_view value) {
  if (value != "host" && value != kSimulated) {
    throw std::invalid_argument("must be 'host' or 'simulated'");
  }
  return value == kSimulated;
}

using Value = std::string_view;

constexpr std::array kOptions = {
    Option{"check", "SHMSIM_CHECK", "", "Look for races, hazards and every other kind of fault",
           [](Settings& s, Value v) { s.check = parse_switch(v); }},
    Option{"seed", "SHMSIM_SEED", "S", "Run the hostile but legal schedule drawn from this seed",
           [](Settings& s, Value v) { s.seed = parse_number<std::uint64_t>(v, 0); }},
    Option{"explore", "SHMSIM_EXPLORE", "N", "Run up to N seeds, and stop at the first that fails",
           [](Settings& s, Value v) { s.explore = parse_number<std::uint32_t>(v, 1); }},
    Option{"drain-late", "SHMSIM_DRAIN_LATE", "",
           "Leave operations in their queues for as long as the rules allow",
           [](Settings& s, Value v) { s.drain_late = parse_switch(v); }},
    Option{"chip", "SHMSIM_CHIP", "NAME",
           "The simulated part, or a TOML profile; the default follows the program's arch",
           [](Settings& s, Value v) { s.chip = v; }},
    Option{"pes-per-server", "SHMSIM_PES_PER_SERVER", "N",
           "Peers on other simulated servers are reachable only by RDMA",
           [](Settings& s, Value v) { s.pes_per_server = parse_number<std::uint32_t>(v, 1); }},
    Option{"trace", "SHMSIM_TRACE", "FILE", "Record the run for 'shmsim report'",
           [](Settings& s, Value v) { s.trace = v; }},
    Option{"trace-limit", "SHMSIM_TRACE_LIMIT", "MIB", "Stop recording at this size (default 1024)",
           [](Settings& s, Value v) {
             s.trace_limit_mib = parse_number<std::uint64_t>(v, 1, 1 << 20);
           }},
    Option{"clock", kClockVariable, "host|simulated", "Which time the host's clocks read",
           [](Settings& s, Value v) { s.simulated_clock = parse_clock(v); }},
    Option{"skip-cube", "SHMSIM_SKIP_CUBE", "",
           "Time the cube's work without doing it: fast, but products are wrong",
           [](Settings& s, Value v) { s.skip_cube = parse_switch(v); }},
    Option{"cpus-per-pe", "SHMSIM_CPUS_PER_PE", "N",
           "Spread a PE's arithmetic over N CPUs; the default takes those that are spare",
           [](Settings& s, Value v) { s.cpus_per_pe = parse_number<std::uint32_t>(v, 1, 1024); }},
    Option{"timeout", "SHMSIM_TIMEOUT", "SECONDS",
           "Stop the job after this long, and show where every PE and core stands",
           [](Settings& s, Value v) {
             s.timeout = std::chrono::duration<double>(parse_number(v, 0.001, 1e7));
           }},
    Option{"host-timeout", "SHMSIM_HOST_TIMEOUT", "SECONDS",
           "End a job on several hosts when one is silent for this long (default 10)",
           [](Settings& s, Value v) {
             s.host_timeout = std::chrono::duration<double>(parse_number(v, 0.5, 1e7));
           }},
    Option{"patient", "SHMSIM_PATIENT", "",
           "Let a debugger stop any PE: the others wait for it without limit",
           [](Settings& s, Value v) { s.patient = parse_switch(v); }},
    Option{"suppressions", "SHMSIM_SUPPRESSIONS", "FILE", "Findings to leave out",
           [](Settings& s, Value v) { s.suppressions = v; }},
    Option{"findings", "SHMSIM_FINDINGS", "FILE",
           "Also write each finding as a line of JSON, or as SARIF to a FILE.sarif",
           [](Settings& s, Value v) { s.findings = v; }},
};

Settings load() {
  try {
    return settings_from_environment();
  } catch (const std::invalid_argument& error) {
    give_up(ExitStatus::usage, error.what());
  }
}

std::atomic<const Settings*> g_loaded_settings = nullptr;

Settings& current() {
  static Settings& loaded = []() -> Settings& {
    auto* fresh = new Settings(load());  // Exit handlers still read it.
    g_loaded_settings = fresh;
    return *fresh;
  }();
  return loaded;
}

}  // namespace

std::span<const Option> options() { return kOptions; }

Settings settings_from_environment() {
  Settings result;
  for (const Option& option : kOptions) {
    const char* value = std::getenv(option.variable.data());
    if (value == nullptr || *value == '\0') {
      continue;
    }
    try {
      option.apply(result, value);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(
          fmt::format("{} is '{}', but {}", option.variable, value, error.what()));
    }
  }
  return result;
}

const Settings& settings() { return current(); }

bool simulates_clock() {
  if (const Settings* loaded = g_loaded_settings) {
    return loaded->simulated_clock;
  }
  const char* value = std::getenv(kClockVariable);
  return value != nullptr && value == kSimulated;
}

void reload_settings() { current() = load(); }

}  // namespace shmsim
