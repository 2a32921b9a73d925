#include "runtime/operators/kernel_cache.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "bootstrap/descriptor.h"
#include "device/base/installed_prefix.h"
#include "device/os/process.h"

namespace shmsim::operators {
namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

// The files of one variant, which no other process touches while this lives.
class Entry {
 public:
  Entry(const fs::path& cache, const std::string& name, const std::vector<std::string>& flags,
        const std::string& source)
      : flags_(flags), source_(source) {
    const std::string all =
        fmt::format("{}\n{}\n{}", installed_prefix().string(), fmt::join(flags, "\n"), source);
    fs::create_directories(cache);
    stem_ = cache / fmt::format("{}-{:016x}", name, std::hash<std::string>()(all));
    lock_ =
        bootstrap::Descriptor(::open(file(".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    while (::flock(lock_.get(), LOCK_EX) != 0) {
      if (errno != EINTR) {
        throw std::system_error(errno, std::generic_category(),
                                "cannot write in " + cache.string());
      }
    }
  }

  fs::path file(const char* ending) const { return stem_.string() + ending; }

  bool is_current() const {
    std::error_code error;
    const fs::file_time_type built = fs::last_write_time(file(".so"), error);
    const std::vector<fs::path> inputs = built_from();
    return !error && std::ranges::all_of(inputs, [&](const fs::path& input) {
      return fs::last_write_time(input, error) <= built && !error;
    });
  }

  void compile(std::vector<std::string> command) const {
    std::ofstream(file(".cpp")) << source_;
    command.insert(command.begin(), {installed_prefix() / "bin/shmsim-c++", file(".cpp")});
    command.insert(command.end(), flags_.begin(), flags_.end());
    std::vector<char*> words;
    for (std::string& word : command) {
      words.push_back(word.data());
    }
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const std::string log = file(".log");
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t compiler = 0;
    const int error =
        ::posix_spawn(&compiler, words.front(), &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
      throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
    }
    int status = 0;
    while (::waitpid(compiler, &status, 0) < 0 && errno == EINTR) {
    }
    if (status != 0) {
      throw std::runtime_error(text_of(log));
    }
  }

 private:
  // The dependency file is a rule for Make.
  std::vector<fs::path> built_from() const {
    std::vector<fs::path> inputs = {file(".d"), installed_prefix() / "lib/shmsim/compiler.so"};
    const std::string rule = text_of(file(".d")) + ' ';
    std::string word;
    for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
      const char next = at + 1 < rule.size() ? rule[at + 1] : '\0';
      if ((rule[at] == '\\' && (next == ' ' || next == '#')) || (rule[at] == '$' && next == '$')) {
        word += rule[++at];
      } else if (rule[at] != ' ' && rule[at] != '\n' && (rule[at] != '\\' || next != '\n')) {
        word += rule[at];
      } else if (!word.empty()) {
        inputs.emplace_back(std::exchange(word, {}));
      }
    }
    return inputs;
  }

  const std::vector<std::string>& flags_;
  const std::string& source_;
  fs::path stem_;
  bootstrap::Descriptor lock_;
};

}  // namespace

fs::path compiled_kernel(const fs::path& cache, const std::string& name,
                         const std::vector<std::string>& flags, const std::string& source) {
  const Entry entry(cache, name, flags, source);
  if (!entry.is_current()) {
    fs::remove(entry.file(".so"));
    entry.compile({"-shared", "-Wl,-Bsymbolic", "-o", entry.file(".so"), "-MD", "-MT", "kernel",
                   "-MF", entry.file(".d")});
  }
  return entry.file(".so");
}

void check_kernel(const fs::path& cache, const std::vector<std::string>& flags,
                  const std::string& source) {
  Entry(cache, "check", flags, source).compile({"-fsyntax-only", "-O0"});
}

}  // namespace shmsim::operators
