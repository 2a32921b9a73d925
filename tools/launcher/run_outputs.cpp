#include "tools/launcher/run_outputs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "device/base/file_identity.h"
#include "device/os/process.h"
#include "device/settings/run_files.h"
#include "observers/trace/trace_file.h"
#include "tools/launcher/subcommand.h"

namespace shmsim::launcher {

RunOutputs::RunOutputs(const Settings& settings, const JobPlan& plan)
    : settings_(settings), plan_(plan) {
  begin_job();
  try {
    for (std::uint32_t pe = 0; pe < plan.pes; ++pe) {
      require_separate_files(settings, command_of(plan, pe, "{ipport}"));
    }
    if (!settings.trace.empty()) {
      trace::TraceFile::inspect(settings.trace, run_name_);
    }
    if (is_stream(settings.findings)) {
      stream_.emplace(settings.findings);
    } else if (!settings.findings.empty()) {
      old_findings_ = FindingsFile::stamp_of(settings.findings);
    }
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
  ::setenv(kOldFindingsVariable, old_findings_.c_str(), 1);
  // The PEs reach the launcher's streams through their own.
  if (const auto stream = standard_stream_at(settings.findings)) {
    ::setenv("SHMSIM_FINDINGS", stream == STDOUT_FILENO ? "/dev/stdout" : "/dev/stderr", 1);
  }
}

void RunOutputs::begin_job() {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  run_name_ = plan_.outer ? plan_.outer->name : fmt::format("{}-{}", ::getpid(), now);
  ::setenv(trace::kRunVariable, run_name_.c_str(), 1);
}

int RunOutputs::finish(int status) const {
  try {
    settle_files(status == 0);
    return status;
  } catch (const std::runtime_error& error) {
    print_error(fmt::format("shmsim: {}\n", error.what()));
    return status != 0 ? status : raw(ExitStatus::cannot_run);
  }
}

void RunOutputs::settle_files(bool succeeded) const {
  const auto say_kept = [&](const std::string& path) {
    if (!plan_.outer || plan_.outer->rank == 0) {
      print_error(
          fmt::format("shmsim: no PE started a device, so '{}' is still an earlier run's\n", path));
    }
  };
  if (!settings_.trace.empty()) {
    const trace::Contents contents = trace::TraceFile::inspect(settings_.trace, run_name_);
    if (succeeded && contents != trace::Contents::this_run) {
      const trace::TraceFile empty(settings_.trace, run_name_, settings_.trace_limit_mib * kMiB);
    } else if (contents == trace::Contents::earlier_run) {
      say_kept(settings_.trace);
    }
  }
  if (succeeded && !settings_.findings.empty() && !stream_) {
    const FindingsFile empty(settings_.findings);
  } else if (!old_findings_.empty() &&
             FindingsFile::stamp_of(settings_.findings) == old_findings_) {
    say_kept(settings_.findings);
  }
}

}  // namespace shmsim::launcher
