// What the processes of a test leave behind.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {

// While it lives, this process adopts its orphaned descendants, and one empty folder is the working
// directory, the home and the place for temporary files.
class Leftovers {
 public:
  Leftovers();
  Leftovers(const Leftovers&) = delete;
  ~Leftovers();

  // In words: each process that does not end by itself, each file in that folder, each file of
  // shmsim's in /dev/shm, and each descriptor that this process has gained. For after every Process
  // has been destroyed.
  Words find() const;
  // For those of a program that is not under test.
  static void kill_processes();

 private:
  const TemporaryDirectory folder_;
  const bootstrap::Descriptor usual_directory_;
  std::vector<std::optional<std::string>> usual_variables_;
  Words descriptors_;
};

}  // namespace shmsim::test
