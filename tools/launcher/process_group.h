// The processes of a job, none of which may outlive the launcher.
//
// They share a process group, so that a signal also reaches a PE behind a wrapper script. Each
// holds the reading end of a pipe that only the launcher can write, set up so that the kernel kills
// the group when the other end closes. That works even if the launcher gets SIGKILL.
#pragma once

#include <signal.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "bootstrap/descriptor.h"

namespace shmsim::launcher {

// Includes the orphans that it has adopted, and those that have ended but are not yet reaped.
std::vector<pid_t> children_of(pid_t process);

struct ProcessStatus {
  bool has_ended;
  pid_t parent;
};
ProcessStatus status_of_process(pid_t process);

struct Pipe {
  Pipe();  // Both ends are closed on exec, and the reading end does not block.

  bootstrap::Descriptor reading;
  bootstrap::Descriptor writing;
};

struct Streams {
  int in;
  int out;
  int err;
};

struct CannotExecute : std::system_error {
  using std::system_error::system_error;
};

struct Exit {
  pid_t process;
  int wait_status;
};

class ProcessGroup {
 public:
  // Raises the launcher's own limit on open files to at least this, or throws.
  explicit ProcessGroup(rlim_t open_files);
  ProcessGroup(const ProcessGroup&) = delete;
  ~ProcessGroup();  // Kills and reaps all descendants, even those that have left the group.

  // With this process's environment. Throws CannotExecute.
  pid_t start(const std::vector<std::string>& command, const Streams& streams);

  // One process that keeps the launcher's terminal and streams, and that `signal` spares.
  pid_t start_interactive(const std::vector<std::string>& command);

  void signal(int number) const;
  bool empty() const { return running_.empty(); }
  // Whether an orphaned descendant with this command name is yet to be reaped.
  bool has_adopted(std::string_view command) const;

  // One started process that has ended, if any has; this one if it is among them.
  std::optional<Exit> reap(pid_t first);

 private:
  pid_t spawn(const std::vector<std::string>& command, const Streams* streams);
  void enter_group(const Streams& streams) const;
  void prepare_child(pid_t launcher) const;

  Pipe lifeline_;
  rlimit usual_files_{};
  pid_t group_ = 0;
  pid_t interactive_ = 0;
  std::set<pid_t> running_;
};

}  // namespace shmsim::launcher
