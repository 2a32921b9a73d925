#include "runtime/aclshmem/instance/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "device/os/process.h"
#include "host/utils/shmem_log.h"

namespace shmsim::shmem {
namespace {

using aclshmem_log::log_level;

constexpr std::string_view kLevelNames[] = {"DEBUG", "INFO", "WARN", "ERROR", "FATAL"};
constexpr spdlog::level::level_enum kSpdlogLevels[] = {spdlog::level::debug, spdlog::level::info,
                                                       spdlog::level::warn, spdlog::level::err,
                                                       spdlog::level::critical};

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::optional<int> level_from_environment() {
  const auto* found = std::ranges::find(kLevelNames, variable("SHMEM_LOG_LEVEL"));
  return found == std::end(kLevelNames) ? std::nullopt : std::optional<int>(found - kLevelNames);
}

std::atomic<int> least_level = level_from_environment().value_or(log_level::ERROR_LEVEL);
std::atomic<void (*)(int, const char*)> program_logger = nullptr;

spdlog::sink_ptr open_sink() {
  if (variable("SHMEM_LOG_TO_STDOUT") == "1") {
    return std::make_shared<spdlog::sinks::stdout_sink_mt>();
  }
  if (const std::string_view folder = variable("SHMEM_LOG_PATH"); !folder.empty()) {
    try {
      return std::make_shared<spdlog::sinks::basic_file_sink_mt>(
          fmt::format("{}/aclshmem_{}.log", folder, getpid()));
    } catch (const spdlog::spdlog_ex& error) {
      print_error(fmt::format("shmsim: cannot log to SHMEM_LOG_PATH: {}\n", error.what()));
    }
  }
  return std::make_shared<spdlog::sinks::stderr_sink_mt>();
}

}  // namespace

bool logs(log_level level) { return level >= least_level; }

// Messages are rare, so each opens the log anew. Nothing is then lost when a PE is killed, and a
// forked child has a file of its own.
void write_log(log_level level, const char* message) {
  if (const auto logger = program_logger.load()) {
    return logger(level, message);
  }
  spdlog::logger log("shmsim", open_sink());
  log.set_level(spdlog::level::debug);
  log.set_pattern("%n: [%T.%e] [%l] %v");
  log.log(kSpdlogLevels[level], std::string_view(message));
}

void log_info(const std::string& message) {
  if (logs(log_level::INFO_LEVEL)) {
    write_log(log_level::INFO_LEVEL, message.c_str());
  }
}

int refuse(int status, const std::string& why) {
  if (logs(log_level::ERROR_LEVEL)) {
    write_log(log_level::ERROR_LEVEL, (g_fork_hint ? why + "; " + g_fork_hint : why).c_str());
  }
  return status;
}

void reset_log_level() { aclshmemx_set_log_level(log_level::ERROR_LEVEL); }

}  // namespace shmsim::shmem

int32_t aclshmemx_set_log_level(int level) {
  using namespace shmsim::shmem;
  level = level_from_environment().value_or(level);
  if (level < log_level::DEBUG_LEVEL || level > log_level::FATAL_LEVEL) {
    return refuse(ACLSHMEM_INVALID_VALUE, fmt::format("the log level {} is not 0 to 4", level));
  }
  least_level = level;
  return ACLSHMEM_SUCCESS;
}

int32_t aclshmemx_set_extern_logger(void (*logger)(int level, const char* message)) {
  shmsim::shmem::program_logger = logger;
  return ACLSHMEM_SUCCESS;
}
