#include "tools/launcher/job.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <random>
#include <set>

#include "bootstrap/endpoint.h"
#include "bootstrap/launch_record.h"
#include "device/base/patience.h"
#include "device/base/units.h"
#include "device/os/process.h"
#include "tools/launcher/installation.h"
#include "tools/launcher/line_relay.h"
#include "tools/launcher/process_group.h"
#include "tools/launcher/rank_variables.h"

namespace shmsim::launcher {
namespace {

using bootstrap::Descriptor;
using Clock = WallClock;

constexpr Clock::time_point kNotPlanned = Clock::time_point::max();
constexpr const char* kGdbScript = "share/shmsim/shmsim-gdb.py";
constexpr std::string_view kGateway = "shmsim-gateway";
constexpr rlim_t kSpareFiles = 24;

std::string fill_in(std::string word, std::string_view name, const std::string& value) {
  for (auto at = word.find(name); at != word.npos; at = word.find(name, at + value.size())) {
    word.replace(at, name.size(), value);
  }
  return word;
}

int status_of(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                : status_after_signal(WTERMSIG(wait_status));
}

// Linux numbers them alike on x86-64 and aarch64.
const char* signal_name(int number) {
  static constexpr const char* kNames[] = {
      "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1", "SEGV",
      "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN", "TTOU",
      "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "POLL", "PWR",  "SYS"};
  static_assert(std::size(kNames) == SIGSYS);
  return number <= SIGSYS ? kNames[number - 1] : "RT";
}

std::string describe(int wait_status) {
  if (WIFEXITED(wait_status)) {
    return fmt::format("exited with status {}", WEXITSTATUS(wait_status));
  }
  const int number = WTERMSIG(wait_status);
  return fmt::format("was killed by signal {} (SIG{}: {})", number, signal_name(number),
                     ::strsignal(number));
}

// The signals stay blocked afterwards, so that none is lost between two runs.
Descriptor open_signals() {
  sigset_t set;
  ::sigemptyset(&set);
  for (const int number : {SIGCHLD, SIGINT, SIGTERM, SIGTSTP}) {
    ::sigaddset(&set, number);
  }
  ::sigprocmask(SIG_BLOCK, &set, nullptr);
  return Descriptor(::signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK));
}

bootstrap::ReservedPort choose_port(const JobPlan& plan) {
  return plan.outer ? bootstrap::ReservedPort{{}, plan.outer->address}
                    : bootstrap::reserve_port(bootstrap::Address::loopback());
}

std::string choose_name(const JobPlan& plan) {
  return plan.outer ? plan.outer->name : fmt::format("{} {}", ::getpid(), std::random_device{}());
}

class Job {
 public:
  explicit Job(const JobPlan& plan)
      : plan_(plan),
        port_(choose_port(plan)),
        record_(choose_name(plan), port_.address, plan.pes),
        ranks_(plan),
        group_(2 * (plan.outer ? 1 : plan.pes) + kSpareFiles) {
    if (!plan.outer) {
      record_.offer_sharing();
    }
  }

  JobResult run() {
    if (plan_.timeout) {
      time_out_at_ = Clock::now() + std::chrono::ceil<Clock::duration>(*plan_.timeout);
    }
    start_all();
    while (is_at_work() || awaits_picture()) {
      wait_for_events();
      keep_deadlines();
    }
    for (LineRelay& relay : relays_) {
      relay.finish();
    }
    read_news();
    if (has_starter() && follower_status_ != 0) {
      plan_.outer->let_cause_go_first();
    }
    return {verdict(), interruption_ != 0};
  }

 private:
  void start_all() {
    const Descriptor no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    if (plan_.outer) {
      return start(plan_.outer->rank, STDIN_FILENO);
    }
    for (std::uint32_t pe = 0; pe < plan_.pes; ++pe) {
      start(pe, pe == 0 && !plan_.debugged ? STDIN_FILENO : no_input.get());
    }
  }

  void start(std::uint32_t pe, int input) {
    std::vector<std::string> command = command_of(plan_, pe, port_.address.to_string());
    ::setenv(kPeVariable, std::to_string(pe).c_str(), 1);
    ::setenv(kLauncherPipeVariable,
             fmt::format("{}:/proc/{}/fd/{}", pe, ::getpid(), news_.writing.get()).c_str(), 1);
    ranks_.export_for(pe);
    if (pe == plan_.debugged) {
      command.insert(command.begin(), {"gdb", "-quiet", "-return-child-result", "-x",
                                       installed_path(kGdbScript), "--args"});
      pes_[group_.start_interactive(command)] = pe;
      return;
    }
    Pipe out;
    Pipe err;
    const pid_t process = group_.start(command, {input, out.writing.get(), err.writing.get()});
    pes_[process] = pe;
    const std::string tag = plan_.tag_output ? fmt::format("[PE {}] ", pe) : "";
    relays_.emplace_back(std::move(out.reading), STDOUT_FILENO, tag);
    relays_.emplace_back(std::move(err.reading), STDERR_FILENO, tag);
  }

  bool has_starter() const { return plan_.outer && plan_.outer->has_starter(); }

  // A gateway serves the other hosts from this one's memory, and ends by itself with the job.
  bool is_at_work() const { return !group_.empty() || (!killed_ && group_.has_adopted(kGateway)); }

  // A wrapper script ends at a signal, while the PE behind it has yet to say where it stands.
  bool awaits_picture() const {
    return (interruption_ != 0 || timed_out_) && !killed_ &&
           std::ranges::any_of(relays_, [](const LineRelay& relay) { return relay.source() >= 0; });
  }

  void wait_for_events() {
    std::vector<pollfd> sources;
    for (const LineRelay& relay : relays_) {
      sources.push_back({relay.source(), POLLIN, 0});
    }
    sources.push_back({news_.reading.get(), POLLIN, 0});
    sources.push_back({signals_.get(), POLLIN, 0});
    const auto left = std::min({time_out_at_, terminate_at_, kill_at_}) - Clock::now();
    const auto limit = std::chrono::ceil<std::chrono::milliseconds>(
        std::clamp<Clock::duration>(left, Clock::duration::zero(), patience::kEndless));
    ::poll(sources.data(), sources.size(), static_cast<int>(limit.count()));
    for (std::size_t index = 0; index < relays_.size(); ++index) {
      if (sources[index].revents != 0) {
        relays_[index].pump();
      }
    }
    read_news();
    for (signalfd_siginfo signal; ::read(signals_.get(), &signal, sizeof signal) > 0;) {
      handle(static_cast<int>(signal.ssi_signo), static_cast<pid_t>(signal.ssi_pid));
    }
  }

  void read_news() {
    for (LauncherLetter letter; ::read(news_.reading.get(), &letter, sizeof letter) > 0;) {
      switch (letter.news) {
        case LauncherNews::found_error:
          found_error_ = true;
          break;
        case LauncherNews::timed_out:
          time_out();
          terminate_at_ = kNotPlanned;
          break;
        case LauncherNews::following_peer:
          peer_has_failed_ = true;
          [[fallthrough]];
        case LauncherNews::lost_peer:
          followers_.insert(letter.pe);
          break;
      }
    }
  }

  void handle(int signal, pid_t sender) {
    if (signal == SIGCHLD) {
      // The signal is that of the earliest to end, which is the likely cause of the others.
      while (const auto exit = group_.reap(sender)) {
        note(*exit);
      }
    } else if (signal == SIGTSTP) {
      group_.signal(SIGSTOP);
      ::raise(SIGSTOP);
      group_.signal(SIGCONT);
    } else if (signal == SIGINT && plan_.debugged) {
      return;  // It is meant for the debugger, which has had it too.
    } else if (interruption_ == 0) {
      interruption_ = signal;
      ask_to_stop(signal);
      kill_within(patience::kKillAfterPicture);
    } else {
      kill_within(
          patience::kKillAfterFailure);  // `timeout` and mpirun send their signal twice at once.
    }
  }

  void note(const Exit& exit) {
    const std::uint32_t pe = pes_.at(exit.process);
    read_news();
    const int status = status_of(exit.wait_status);
    if (status == 0) {
      return record_.note_departure(pe);
    }
    if (interruption_ != 0 || timed_out_ || failure_ || (killed_ && status == kKilled)) {
      return;
    }
    if (followers_.contains(pe)) {
      follower_status_ = status;
      return kill_within(patience::kKillAfterPicture);  // The cause may yet have to exit.
    }
    kill_within(patience::kKillAfterFailure);
    failure_ = status;
    if (!found_error_ || status != raw(ExitStatus::found_error)) {
      std::ranges::for_each(relays_, &LineRelay::pump);  // Its last words come first.
      print_error(fmt::format("shmsim: PE {} {}\n", pe, describe(exit.wait_status)));
    }
  }

  void keep_deadlines() {
    const auto is_due = [now = Clock::now()](Clock::time_point& deadline) {
      return deadline <= now && std::exchange(deadline, kNotPlanned) != kNotPlanned;
    };
    if (time_out_at_ <= Clock::now() && is_at_work()) {
      time_out();
    }
    if (is_due(terminate_at_)) {
      ask_to_stop(SIGTERM);
    }
    if (is_due(kill_at_)) {
      killed_ = true;
      group_.signal(SIGKILL);
    }
  }

  void time_out() {
    time_out_at_ = kNotPlanned;
    if (!timed_out_ && !failure_ && interruption_ == 0) {
      timed_out_ = true;
      terminate_at_ = Clock::now() + patience::kLateTimeout;
      kill_within(patience::kKillAfterPicture);
    }
  }

  void ask_to_stop(int signal) {
    group_.signal(signal);
    group_.signal(SIGCONT);
  }

  void kill_within(Clock::duration grace) { kill_at_ = std::min(kill_at_, Clock::now() + grace); }

  int verdict() const {
    if (interruption_ != 0) {
      return status_after_signal(interruption_);
    }
    if (timed_out_) {
      print_error("shmsim: the job timed out, and was stopped\n");
    }
    if (found_error_ || timed_out_) {
      return raw(found_error_ ? ExitStatus::found_error : ExitStatus::timed_out);
    }
    if (!failure_ && follower_status_ != 0 && has_starter()) {
      // The status is left to the cause, unless that may have exited with 0.
      return peer_has_failed_ ? 0 : follower_status_;
    }
    return failure_.value_or(follower_status_);
  }

  static constexpr int kKilled = status_after_signal(SIGKILL);

  const JobPlan& plan_;
  const bootstrap::ReservedPort port_;
  bootstrap::LaunchRecord record_;
  const RankVariables ranks_;
  const Descriptor signals_ = open_signals();
  Pipe news_;
  std::vector<LineRelay> relays_;
  ProcessGroup group_;
  std::map<pid_t, std::uint32_t> pes_;

  Clock::time_point time_out_at_ = kNotPlanned;
  Clock::time_point terminate_at_ = kNotPlanned;
  Clock::time_point kill_at_ = kNotPlanned;

  std::set<std::uint32_t> followers_;  // PEs that stop only because another has.
  std::optional<int> failure_;         // The status of the first PE to fail of its own accord.
  int follower_status_ = 0;
  int interruption_ = 0;
  bool peer_has_failed_ = false;
  bool found_error_ = false;
  bool timed_out_ = false;
  bool killed_ = false;
};

}  // namespace

std::vector<std::string> command_of(const JobPlan& plan, std::uint32_t pe,
                                    const std::string& address) {
  std::vector<std::string> command = plan.command;
  for (std::string& word : command) {
    word = fill_in(word, "{npes}", std::to_string(plan.pes));
    word = fill_in(word, "{pe}", std::to_string(pe));
    word = fill_in(word, "{ipport}", address);
  }
  return command;
}

JobResult run_job(const JobPlan& plan) { return Job(plan).run(); }

}  // namespace shmsim::launcher
