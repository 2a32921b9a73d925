// The trace and the findings of `shmsim run`. The first PE to start its device replaces those of an
// earlier run, so a job that never gets so far costs nothing.
#pragma once

#include <optional>
#include <string>

#include "device/findings/findings_file.h"
#include "device/settings/settings.h"
#include "tools/launcher/job.h"

namespace shmsim::launcher {

class RunOutputs {
 public:
  // Changes no file. Throws UsageError if one cannot or must not be written.
  RunOutputs(const Settings& settings, const JobPlan& plan);

  // Before each job. Its trace replaces the last one's, and its findings follow the last one's.
  void begin_job();

  // A job that has succeeded without a device leaves empty files. After one that has failed so, the
  // user hears that they are not this run's. Returns the command's status.
  int finish(int status) const;

 private:
  void settle_files(bool succeeded) const;

  const Settings& settings_;
  const JobPlan& plan_;
  std::string run_name_;
  std::string old_findings_;
  std::optional<FindingsFile> stream_;  // The reader of a pipe stops once nobody has it open.
};

}  // namespace shmsim::launcher
