#include "tools/launcher/new_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <random>

#include "bootstrap/descriptor.h"
#include "device/base/file_identity.h"

namespace shmsim::launcher {
namespace {

// What must go unless it is committed, the latest first, in a form that a signal handler may read.
struct Provisional {
  std::string path;
  const Provisional* earlier;
};
std::atomic<const Provisional*> g_provisional = nullptr;

void note_provisional(const std::filesystem::path& path) {
  g_provisional = new Provisional{path, g_provisional};
}

void remove_provisional() {
  for (const Provisional* each = g_provisional; each != nullptr; each = each->earlier) {
    if (::unlink(each->path.c_str()) != 0) {
      ::rmdir(each->path.c_str());
    }
  }
}

void forget_provisional() {
  while (const Provisional* latest = g_provisional) {
    g_provisional = latest->earlier;
    delete latest;
  }
}

void remove_and_die(int signal) {
  remove_provisional();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void require_written(const std::ios& stream) {
  if (!stream) {
    throw std::runtime_error(std::strerror(errno));
  }
}

}  // namespace

NewFiles::NewFiles() {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM}) {
    if (std::signal(signal, remove_and_die) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
  std::signal(SIGXFSZ, SIG_IGN);  // The write then fails, and says why.
}

NewFiles::~NewFiles() {
  remove_provisional();
  forget_provisional();
}

void NewFiles::make_folder(const std::filesystem::path& folder) {
  std::filesystem::path part;
  for (const std::filesystem::path& name : folder) {
    part /= name;
    if (std::error_code error; std::filesystem::create_directory(part, error)) {
      note_provisional(part);
    } else if (error) {
      throw std::runtime_error(
          fmt::format("cannot make '{}': {}", folder.string(), error.message()));
    }
  }
}

std::filesystem::path NewFiles::make_draft_of(const std::filesystem::path& target) {
  std::filesystem::path draft =
      target.parent_path() / fmt::format(".shmsim-{}-{}", ::getpid(), std::random_device{}());
  note_provisional(draft);
  const bootstrap::Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666));
  struct stat old{};
  if (!file || (::stat(target.c_str(), &old) == 0 && ::fchmod(file.get(), old.st_mode) != 0)) {
    throw std::runtime_error(std::strerror(errno));
  }
  drafts_.emplace_back(draft, target);
  return draft;
}

void NewFiles::write(const std::filesystem::path& path, FunctionRef<void(std::ostream&)> fill) {
  try {
    if (const auto descriptor = standard_stream_at(path)) {
      std::ostream& stream = descriptor == STDOUT_FILENO ? std::cout : std::clog;
      fill(stream);
      return require_written(stream.flush());
    }
    const std::filesystem::path target = target_of(path);
    // /dev/fd/N may lead to a file that has no name to take.
    const bool in_place =
        is_stream(path) || (std::filesystem::is_regular_file(path) && !same_file(path, target));
    if (!in_place) {
      require_writable_file(path);
    }
    std::ofstream file(in_place ? path : make_draft_of(target), std::ios::binary);
    require_written(file);
    fill(file);
    file.close();
    require_written(file);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot write '{}': {}", path.string(), error.what()));
  }
}

void NewFiles::commit() {
  for (const auto& [draft, target] : std::exchange(drafts_, {})) {
    if (::rename(draft.c_str(), target.c_str()) != 0) {
      throw std::runtime_error(
          fmt::format("cannot write '{}': {}", target.string(), std::strerror(errno)));
    }
  }
  forget_provisional();
}

}  // namespace shmsim::launcher
