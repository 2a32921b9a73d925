#include "tests/support/hosts.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "device/os/process.h"
#include "tests/support/checked.h"
#include "tests/support/isolation.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

constexpr int kKillChild = SIGPWR;  // What a stand-in passes on as SIGKILL.
constexpr const char* kReady = "ready";
constexpr const char* kLoginIp = "192.0.2.254";

// Returns in a new child. This process then stands for it: it passes on signals, and ends as it
// does.
void fork_and_stand_in(int on_parents_end, bool leaves_group = false) {
  sigset_t all;
  sigset_t usual;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, &usual);
  const pid_t child = checked(::fork(), "fork");
  if (child == 0) {
    ::prctl(PR_SET_PDEATHSIG, on_parents_end);
    ::sigprocmask(SIG_SETMASK, &usual, nullptr);
    return;
  }
  if (leaves_group) {
    ::setpgid(0, 0);
  }
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (const int number = ::sigwaitinfo(&all, nullptr); number > 0 && number != SIGCHLD) {
      ::kill(child, number == kKillChild ? SIGKILL : number);
    }
  }
  ::_exit(WIFEXITED(status) ? WEXITSTATUS(status) : status_after_signal(WTERMSIG(status)));
}

void join(const Process& owner, std::initializer_list<const char*> kinds) {
  std::vector<bootstrap::Descriptor> spaces;  // All are opened while /proc is still this machine's.
  for (const char* kind : kinds) {
    const std::string path = fmt::format("/proc/{}/ns/{}", owner.pid(), kind);
    if (!std::filesystem::equivalent(path, fmt::format("/proc/self/ns/{}", kind))) {
      spaces.emplace_back(checked(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path));
    }
  }
  int on_parents_end = 0;  // A new user namespace makes the kernel forget it.
  ::prctl(PR_GET_PDEATHSIG, &on_parents_end);
  for (const bootstrap::Descriptor& space : spaces) {
    checked(::setns(space.get(), 0), "cannot enter a host");
  }
  ::prctl(PR_SET_PDEATHSIG, on_parents_end);
}

[[noreturn]] void idle() {
  ::signal(SIGCHLD, SIG_IGN);  // The first process of a host reaps its orphans.
  std::puts(kReady);
  std::fflush(stdout);
  close_files_from(STDERR_FILENO + 1);
  while (true) {
    ::pause();
  }
}

int be_switch() {
  if (::unshare(CLONE_NEWNET) != 0) {
    become_root_of_namespaces();
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    checked(::unshare(CLONE_NEWNET), "this process may not make a network");
  }
  idle();
}

void await_ready(Process& process) {
  if (!process.wait_for(kReady)) {
    throw std::runtime_error(process.finish().err);
  }
}

Command ip_batch(const std::string& lines) {
  return {.arguments = {"ip", "-batch", "-"}, .input = lines};
}

void require_success(const Command& command) {
  if (const Result result = run(command); result.status != 0) {
    throw std::runtime_error(result.err);
  }
}

void mount_on(const std::string& target, const std::string& source, const char* type,
              unsigned long flags) {
  checked(::mount(source.c_str(), target.c_str(), type, flags, nullptr), "cannot mount " + target);
}

}  // namespace

const std::optional<std::string>& Hosts::refusal() {
  static const std::optional<std::string> why = refusal_of([] { const Hosts trial(1); });
  return why;
}

Hosts::Hosts(int count) : switch_(be_switch) {
  if (count < 1 || count > kMost) {
    throw std::invalid_argument(fmt::format("there can be 1 to {} hosts", kMost));
  }
  await_ready(switch_);
  std::filesystem::create_directory(scratch());
  std::string names = "127.0.0.1 localhost\n::1 localhost\n";
  for (int host = 0; host < count; ++host) {
    names += fmt::format("{} {}\n", ip(host), name(host));
  }
  folder_.write("hosts", names);
  std::string wiring = fmt::format(
      "link set dev lo up\nlink add name switch address 02:00:00:00:00:01 type bridge\n"
      "address add {}/24 dev switch\nlink set dev switch up\n",
      kLoginIp);
  for (int host = 0; host < count; ++host) {
    std::filesystem::create_directory(scratch_of(host));
    folder_.write(name(host) + ".id", read_file("/proc/sys/kernel/random/uuid"));
    await_ready(hosts_.emplace_back([&]() -> int { boot(host); }));
    wiring += fmt::format(
        "link add name {0} type veth peer name eth0 netns {1}\nlink set dev {0} master switch up\n",
        name(host), hosts_.back().pid());
  }
  configure_switch(wiring);
  for (int host = 0; host < count; ++host) {
    require_success(on(host, ip_batch(fmt::format("link set dev lo up\n"
                                                  "link set dev eth0 addrgenmode none\n"
                                                  "address add {}/24 dev eth0\n"
                                                  "link set dev eth0 up\n",
                                                  ip(host)))));
  }
  // The kernel reports a link as running up to a second late, unless it is asked about it.
  for (int host = 0; host < count; ++host) {
    while (!contains(run(on(host, ip_batch("link show dev eth0\n"))).out, "state UP")) {
    }
    configure_switch(fmt::format("link show dev {}\n", name(host)));
  }
  configure_switch("link show dev switch\n");
}

Hosts::~Hosts() {
  for (int host = 0; host < count(); ++host) {
    kill(host);
  }
}

std::string Hosts::name(int host) { return fmt::format("host-{:c}", 'a' + host); }

std::string Hosts::ip(int host) { return fmt::format("192.0.2.{}", 1 + host); }

void Hosts::boot(int host) const {
  join(switch_, {"user"});
  checked(::unshare(CLONE_NEWNET | CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWNS),
          "this process may not make a host");
  mount_on("/", "none", nullptr, MS_REC | MS_PRIVATE);
  fork_and_stand_in(SIGKILL);
  checked(::sethostname(name(host).data(), name(host).size()), "sethostname");
  constexpr unsigned long kUsual = MS_NOSUID | MS_NODEV | MS_NOEXEC;
  mount_on("/proc", "proc", "proc", kUsual);
  mount_on("/sys", "sysfs", "sysfs", kUsual | MS_RDONLY);
  mount_on("/proc/sys/kernel/random/boot_id", folder_ / (name(host) + ".id"), nullptr, MS_BIND);
  mount_on("/etc/hosts", folder_ / "hosts", nullptr, MS_BIND);
  mount_on(scratch(), scratch_of(host), nullptr, MS_BIND);
  mount_on("/dev/shm", "none", "tmpfs", 0);
  idle();
}

void Hosts::configure_switch(const std::string& lines) const {
  Command command = ip_batch(lines);
  command.prepare = [&] { join(switch_, {"user", "net"}); };
  require_success(command);
}

// A host cannot end before its processes are reaped, so their parent is one that a signal to the
// process group spares.
void Hosts::enter(int host) const {
  fork_and_stand_in(kKillChild);
  join(hosts_.at(host), {"user", "net", "ipc", "uts", "pid_for_children", "mnt"});
  fork_and_stand_in(SIGKILL, /*leaves_group=*/true);
  checked(::chdir(scratch().c_str()), scratch());
  ::setenv("TMPDIR", scratch().c_str(), 1);
}

Command Hosts::on(int host, Command command) const {
  command.prepare = [this, host, directory = std::exchange(command.directory, {}),
                     prepare = command.prepare] {
    enter(host);
    if (!directory.empty()) {
      checked(::chdir(directory.c_str()), directory);
    }
    if (prepare) {
      prepare();
    }
  };
  return command;
}

std::vector<Command> Hosts::job(int pes, const Words& program, const Words& options) const {
  std::vector<Command> commands;
  for (int pe = 0; pe < pes; ++pe) {
    Words own = {"--pe", std::to_string(pe), "--at", fmt::format("{}:{}", name(0), kPort)};
    own.insert(own.end(), options.begin(), options.end());
    Command command = test::job(pes, program, own);
    command.environment.push_back(kSecret);
    commands.push_back(on(host_of(pe, pes), command));
  }
  return commands;
}

std::vector<Process> Hosts::start_job(int pes, const Words& program, const Words& options) const {
  const std::vector<Command> commands = job(pes, program, options);
  return std::vector<Process>(commands.begin(), commands.end());
}

Result Hosts::run_job(int pes, const Words& program, const Words& options) const {
  std::vector<Process> launchers = start_job(pes, program, options);
  return finish_job(launchers);
}

// As ssh, it takes options, a host and the words of a shell command, and passes on no variable.
void Hosts::write_remote_shell() const {
  std::string script = "#!/bin/sh\nwhile [ \"${1#-}\" != \"$1\" ]; do shift; done\ncase $1 in\n";
  for (int host = 0; host < count(); ++host) {
    script += fmt::format("{}) owner={};;\n", ip(host), hosts_[host].pid());
  }
  script += R"(*) exit 255;;
esac
shift
exec nsenter --target $owner --net --ipc --uts --mount --pid=/proc/$owner/ns/pid_for_children \
  env -i PATH="$PATH" TMPDIR="$TMPDIR" LD_LIBRARY_PATH="$LD_LIBRARY_PATH" sh -c "$*"
)";
  std::filesystem::permissions(folder_.write("ssh", script), std::filesystem::perms::owner_all);
}

Command Hosts::mpi_job(const std::string& mpirun, int ranks, const Words& program) const {
  write_remote_shell();
  std::string places;
  for (int host = 0; host < count(); ++host) {
    const auto first_of = [&](int index) { return (index * ranks + count() - 1) / count(); };
    places +=
        fmt::format("{}{}:{}", host == 0 ? "" : ",", ip(host), first_of(host + 1) - first_of(host));
  }
  Words arguments = {"--host", places};
  if (contains(run({{mpirun, "--version"}}).out, "HYDRA")) {
    arguments.insert(arguments.end(), {"-launcher", "ssh", "-launcher-exec", folder_ / "ssh",
                                       "-localhost", kLoginIp});
  }
  arguments.insert(arguments.end(), program.begin(), program.end());
  Command command = test::mpi_job(mpirun, ranks, arguments);
  command.environment.insert(
      command.environment.end(),
      {"OMPI_MCA_plm=rsh", "OMPI_MCA_plm_rsh_agent=" + folder_ / "ssh",
       "OMPI_MCA_plm_rsh_no_tree_spawn=1", "OMPI_MCA_routed=direct", "OMPI_MCA_rtc=^hwloc",
       "OMPI_MCA_btl=self,vader,tcp", "OMPI_MCA_oob_tcp_if_include", "HYDRA_IFACE", "UCX_TLS",
       "TMPDIR=" + scratch()});
  command.directory = scratch();
  command.prepare = [this] { join(switch_, {"user", "net"}); };
  return command;
}

Words Hosts::processes(int host) const {
  const std::string proc = fmt::format("/proc/{}/root/proc", hosts_.at(host).pid());
  Words found;
  for (const std::string& entry : names_in(proc)) {
    std::string command;
    if (entry != "1" && std::isdigit(entry[0]) != 0 &&
        std::getline(std::ifstream(fmt::format("{}/{}/comm", proc, entry)), command)) {
      found.push_back(command);
    }
  }
  return found;
}

void Hosts::kill(int host) {
  hosts_.at(host).signal(kKillChild);
  ends(hosts_[host].pid());
}

void Hosts::cut(int host) const {
  configure_switch(fmt::format("link set dev {} nomaster\n", name(host)));
}

Result finish_job(std::vector<Process>& launchers) {
  const auto weight = [](int status) {
    const int ascending[] = {raw(ExitStatus::timed_out), raw(ExitStatus::found_error),
                             Result::kPastDeadline};
    const int* found = std::ranges::find(ascending, status);
    return found != std::end(ascending) ? 3 + static_cast<int>(found - ascending)
                                        : std::min(status, 2);
  };
  Result whole;
  for (const Result& part : finish_all(launchers)) {
    whole.status = weight(part.status) > weight(whole.status) ? part.status : whole.status;
    whole.out += part.out;
    whole.err += part.err;
  }
  return whole;
}

}  // namespace shmsim::test
