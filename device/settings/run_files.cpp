#include "device/settings/run_files.h"

#include <fmt/core.h>

#include <fstream>
#include <stdexcept>

#include "device/base/file_identity.h"

namespace shmsim {
namespace {

struct FileInUse {
  std::string path;
  const char* purpose;
};

std::vector<FileInUse> inputs_of(const Settings& settings,
                                 const std::vector<std::string>& command) {
  std::vector<FileInUse> inputs = {{settings.suppressions, "the suppressions"},
                                   {"/proc/self/fd/0", "standard input"}};
  if (settings.chip.ends_with(".toml")) {
    inputs.push_back({settings.chip, "the chip profile"});
  }
  for (const std::string& word : command) {
    if (&word == command.data()) {
      // A name without a slash is not looked for in the working directory.
      inputs.push_back({word.find('/') != word.npos ? word : "", "the program"});
      continue;
    }
    inputs.push_back({word, "an argument of the program"});
    if (word.starts_with('-')) {
      inputs.push_back({word.substr(word.find('=') + 1), "an argument of the program"});
    }
  }
  return inputs;
}

}  // namespace

void require_separate_files(const Settings& settings, const std::vector<std::string>& command) {
  std::vector<FileInUse> used = inputs_of(settings, command);
  for (const FileInUse& output :
       {FileInUse{settings.trace, "the trace"}, FileInUse{settings.findings, "the findings"}}) {
    if (output.path.empty() || is_stream(output.path)) {
      continue;
    }
    for (const FileInUse& other : used) {
      if (same_file(output.path, other.path)) {
        throw std::runtime_error(fmt::format("cannot write {} to '{}': that file is also {}",
                                             output.purpose, output.path, other.purpose));
      }
    }
    used.push_back(output);
  }
}

void require_separate_files() {
  std::vector<std::string> command;
  std::ifstream words("/proc/self/cmdline");
  for (std::string word; std::getline(words, word, '\0');) {
    command.push_back(word);
  }
  require_separate_files(settings(), command);
}

}  // namespace shmsim
