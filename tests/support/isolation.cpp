#include "tests/support/isolation.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <filesystem>
#include <vector>

#include "tests/support/checked.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

void set_limit(int resource, rlim_t most) {
  const rlimit limit{most, most};
  checked(::setrlimit(resource, &limit), "setrlimit");
}

void write_setting(const std::string& path, std::string_view text) {
  const bootstrap::Descriptor file(checked(::open(path.c_str(), O_WRONLY | O_CLOEXEC), path));
  checked(static_cast<int>(::write(file.get(), text.data(), text.size())), path);
}

// The user and the group are the same outside, and have these ids inside.
bool enter_user_namespace(uid_t user, gid_t group) {
  const std::string users = fmt::format("{} {} 1", user, ::geteuid());
  const std::string groups = fmt::format("{} {} 1", group, ::getegid());
  if (::unshare(CLONE_NEWUSER) != 0) {
    return false;
  }
  write_setting("/proc/self/setgroups", "deny");
  write_setting("/proc/self/uid_map", users);
  write_setting("/proc/self/gid_map", groups);
  return true;
}

// An ordinary user needs a user namespace for it, and keeps its own ids there.
void enter_namespace(int kind) {
  if (::unshare(kind) != 0) {
    enter_user_namespace(::geteuid(), ::getegid());
    checked(::unshare(kind), "this process may not make a namespace");
  }
}

// Fails in a chroot whose root is no mount point, where a new mount could reach the outside.
void enter_private_mounts() {
  enter_namespace(CLONE_NEWNS);
  checked(::mount("none", "/", nullptr, MS_REC | MS_PRIVATE, nullptr),
          "this process cannot keep its mounts to itself");
}

void mount_memory(const std::string& folder, std::uint64_t bytes) {
  checked(::mount("none", folder.c_str(), "tmpfs", 0, fmt::format("size={}", bytes).c_str()),
          "cannot mount a tmpfs on " + folder);
}

}  // namespace

void close_files_from(int first) {
  std::vector<int> files;
  for (const auto& file : std::filesystem::directory_iterator("/proc/self/fd")) {
    files.push_back(std::stoi(file.path().filename()));
  }
  for (const int file : files) {
    if (file >= first) {
      ::close(file);
    }
  }
}

void limit_open_files(std::uint64_t most) {
  close_files_from(STDERR_FILENO + 1);
  set_limit(RLIMIT_NOFILE, most);
}

void limit_address_space(std::uint64_t bytes) { set_limit(RLIMIT_AS, bytes); }

void limit_file_size(std::uint64_t bytes) { set_limit(RLIMIT_FSIZE, bytes); }

void limit_processes(std::uint64_t most) { set_limit(RLIMIT_NPROC, most); }

void become_root_of_namespaces() { enter_user_namespace(0, 0); }

void enter_private_network() {
  enter_namespace(CLONE_NEWNET);
  const bootstrap::Descriptor socket(::socket(AF_INET, SOCK_DGRAM, 0));
  ifreq loopback{{"lo"}, {}};
  loopback.ifr_flags = IFF_UP;
  checked(::ioctl(socket.get(), SIOCSIFFLAGS, &loopback), "cannot bring up loopback");
}

void mount_small_disk(const std::string& folder, std::uint64_t bytes) {
  enter_private_mounts();
  mount_memory(folder, bytes);
}

void remove_shared_memory_folder() {
  enter_private_mounts();
  const bootstrap::Descriptor null(checked(::open("/dev/null", O_PATH), "/dev/null"));
  mount_memory("/dev", 4096);
  const bootstrap::Descriptor mount_point(checked(::creat("/dev/null", 0666), "/dev/null"));
  checked(::mount(fmt::format("/proc/self/fd/{}", null.get()).c_str(), "/dev/null", nullptr,
                  MS_BIND, nullptr),
          "cannot mount /dev/null");
}

void become_another_user() {
  constexpr uid_t kNobody = 65534;
  checked(::setuid(::geteuid() == kNobody ? kNobody - 1 : kNobody),
          "only root can become another user");
}

std::optional<std::string> refusal_of(const std::function<void()>& step) {
  const Result trial = Process([&] {
                         step();
                         return 0;
                       }).finish();
  return trial.status == 0 ? std::nullopt : std::optional(trial.err);
}

}  // namespace shmsim::test
