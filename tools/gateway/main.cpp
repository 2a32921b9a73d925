// shmsim-gateway, which the first PE of each host starts for a job that spans hosts.
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "bootstrap/error.h"
#include "device/islands/setup.h"
#include "device/os/process.h"
#include "tools/gateway/gateway.h"

namespace shmsim::gateway {
namespace {

// It keeps nothing of the program's but its standard error, and ends only with the job.
void detach() {
  std::vector<int> inherited;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    inherited.push_back(std::stoi(entry.path().filename()));
  }
  for (const int descriptor : inherited) {
    if (descriptor > kJobFile) {
      ::close(descriptor);
    }
  }
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    std::signal(signal, SIG_IGN);
  }
  if (::daemon(/*nochdir=*/1, /*noclose=*/1) != 0) {
    bootstrap::throw_system_error("start shmsim-gateway");
  }
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
}

// Sends the answer, or else why there is none.
template <typename Answer>
bool answer_with(FunctionRef<Answer()> step) {
  Answer answer;
  try {
    answer = step();
  } catch (const std::runtime_error& error) {
    answer.set_trouble(error.what());
  }
  return send_message(kSetupSocket, answer) && answer.trouble().empty();
}

int serve_job() {
  if (struct stat input{}; ::fstat(kSetupSocket, &input) != 0 || !S_ISSOCK(input.st_mode)) {
    give_up(ExitStatus::usage, "shmsim-gateway is started by the PEs of a job on several hosts");
  }
  detach();
  SharedLock::hold_as_this_thread();
  Plan plan;
  Introductions introductions;
  std::optional<Gateway> gateway;
  const auto open = [&] {
    std::error_code is_gone;  // Then so are the files in it.
    std::filesystem::current_path(plan.folder(), is_gone);
    return gateway.emplace(plan, kJobFile).card();
  };
  const auto meet = [&] {
    gateway->meet(introductions);
    return Ready();
  };
  if (!receive_message(kSetupSocket, plan) || !answer_with<Card>(open) ||
      !receive_message(kSetupSocket, introductions) || !answer_with<Ready>(meet)) {
    return raw(ExitStatus::cannot_run);
  }
  gateway->run();
  return 0;
}

}  // namespace
}  // namespace shmsim::gateway

// UCX's orderly end would wait for hosts that may be lost.
int main() try {
  shmsim::end_process(shmsim::gateway::serve_job());
} catch (const std::exception& error) {
  shmsim::give_up(shmsim::ExitStatus::cannot_run, error.what());
}
