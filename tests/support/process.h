// Real processes for tests, with a deadline and with their output kept.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "bootstrap/descriptor.h"

namespace shmsim::test {

using Words = std::vector<std::string>;

// Far more than any test needs, even on a loaded machine: it only keeps a hang from lasting.
inline constexpr std::chrono::seconds kDeadline{120};

struct Command {
  Words arguments;
  Words environment = {};  // "NAME=value" adds to the test's own, and "NAME" takes away.
  std::string directory = {};
  std::string input = {};
  std::chrono::seconds deadline = kDeadline;
  std::function<void()> prepare = {};  // Runs in the new process, before the program.
};

struct Result {
  static constexpr int kPastDeadline = -1;

  int status = 0;  // 128 + N after signal N.
  std::string out;
  std::string err;
};

// For `EXPECT_EQ(result.status, 0) << result`.
std::ostream& operator<<(std::ostream& stream, const Result& result);

// Runs in a process group of its own, which is killed if this is destroyed before it has finished.
class Process {
 public:
  explicit Process(const Command& command);
  // A forked child that exits with what `body` returns, or with 70 after printing an exception.
  explicit Process(const std::function<int()>& body, std::string_view input = {},
                   std::chrono::seconds deadline = kDeadline);
  Process(Process&& other) noexcept;
  ~Process();

  pid_t pid() const { return pid_; }
  void signal(int number) const;

  // Standard output so far.
  std::string out() const;
  // Waits until either stream holds the text this often. False if the process or its time ends
  // first.
  bool wait_for(std::string_view text, int times = 1) const;

  Result finish();

 private:
  bool has_ended() const;

  bootstrap::Descriptor out_;
  bootstrap::Descriptor err_;
  std::chrono::steady_clock::time_point deadline_;
  pid_t pid_ = 0;
  bool finished_ = false;
};

Result run(const Command& command);

// Waits for the end of a process that need not be a child. False at the deadline.
bool ends(pid_t process);

// Waits until a signal has stopped a process that need not be a child. False at the deadline.
bool stops(pid_t process);

int count(std::string_view text, std::string_view part);
inline bool contains(std::string_view text, std::string_view part) { return count(text, part) > 0; }
Words lines_of(std::string_view text);

}  // namespace shmsim::test
