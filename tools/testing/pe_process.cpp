#include "tools/testing/pe_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <gtest/gtest-spi.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <fstream>
#include <iomanip>
#include <sstream>

#include "bootstrap/error.h"
#include "bootstrap/guest.h"
#include "device/os/process.h"

namespace shmsim::testing {
namespace {

using bootstrap::Descriptor;
using ::testing::TestPartResult;

constexpr const char* kAction = "start a PE of the test";
constexpr const char* kReachedTheEnd = "the PE has finalized";

Descriptor memory_file() {
  Descriptor file(::memfd_create("shmsim-testing", MFD_CLOEXEC));
  if (!file) {
    bootstrap::throw_system_error(kAction);
  }
  return file;
}

// Returns the end that writes.
Descriptor make_pipe(Descriptor& reading) {
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) {
    bootstrap::throw_system_error(kAction);
  }
  reading = Descriptor(ends[0]);
  return Descriptor(ends[1]);
}

std::string path_of(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.get()); }

class Recorder final : public ::testing::ScopedFakeTestPartResultReporter {
 public:
  explicit Recorder(const Descriptor& file)
      : ScopedFakeTestPartResultReporter(INTERCEPT_ALL_THREADS, nullptr), stream_(path_of(file)) {}

  // GoogleTest holds a lock here.
  void ReportTestPartResult(const TestPartResult& result) override {
    record(result);
    if (result.fatally_failed()) {
      end_process(EXIT_FAILURE);  // Going on to finalize would only add a deadlock.
    }
  }

  void record(const TestPartResult& result) {
    stream_ << result.type() << ' ' << result.line_number() << ' '
            << std::quoted(result.file_name() != nullptr ? result.file_name() : "")
            << std::quoted(result.message()) << std::endl;
  }

  static std::vector<TestPartResult> read(const Descriptor& file) {
    std::vector<TestPartResult> results;
    std::ifstream stream(path_of(file));
    std::string name;
    std::string message;
    for (int type = 0, line = 0;
         stream >> type >> line >> std::quoted(name) >> std::quoted(message);) {
      results.emplace_back(static_cast<TestPartResult::Type>(type), name.c_str(), line,
                           message.c_str());
    }
    return results;
  }

 private:
  std::ofstream stream_;
};

[[noreturn]] void be_pe(const std::function<void()>& body, const Descriptor& results) {
  Recorder recorder(results);
  try {
    body();
  } catch (const FailureAt& failure) {
    const SourceLocation where = failure.site.locate();
    recorder.ReportTestPartResult({TestPartResult::kFatalFailure,
                                   is_in_test(where) ? where.file.c_str() : nullptr,
                                   static_cast<int>(where.line), failure.what()});
  } catch (const std::exception& error) {
    recorder.ReportTestPartResult({TestPartResult::kFatalFailure, nullptr, 0, error.what()});
  } catch (...) {
    recorder.ReportTestPartResult({TestPartResult::kFatalFailure, nullptr, 0, "an exception"});
  }
  recorder.record({TestPartResult::kSuccess, nullptr, 0, kReachedTheEnd});
  end_process(0);
}

}  // namespace

PeProcess::PeProcess(const std::function<void()>& body)
    : results_(memory_file()), error_output_(memory_file()), crash_stack_(memory_file()) {
  const Descriptor news_writer = make_pipe(news_);
  const Descriptor lifeline = make_pipe(handle_);
  std::fflush(nullptr);
  process_ = ::fork();
  if (process_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    const bootstrap::ClosedInChildren own_alone(lifeline.get());
    ::dup2(error_output_.get(), STDERR_FILENO);
    ::setenv(kLauncherPipeVariable, fmt::format("0:/proc/self/fd/{}", news_writer.get()).c_str(),
             1);
    record_crash_into(crash_stack_);
    be_pe(body, results_);
  }
  if (process_ < 0) {
    bootstrap::throw_system_error(kAction);
  }
}

PeProcess::~PeProcess() {
  if (handle_) {
    finish();
  }
}

PeOutcome PeProcess::finish() {
  PeOutcome outcome;
  pollfd end{handle_.get(), POLLIN, 0};
  outcome.stopped_for_another = ::poll(&end, 1, 0) == 0;
  // A process that is closing its files has its status already, and keeps it.
  ::kill(process_, SIGKILL);
  while (::waitpid(process_, &outcome.wait_status, 0) < 0 && errno == EINTR) {
  }
  handle_ = {};
  for (LauncherLetter letter; ::read(news_.get(), &letter, sizeof letter) > 0;) {
    outcome.stopped_for_another |= letter.news == LauncherNews::following_peer;
  }
  outcome.results = Recorder::read(results_);
  outcome.reached_the_end =
      !outcome.results.empty() && outcome.results.back().message() == std::string(kReachedTheEnd);
  std::ostringstream text;
  text << std::ifstream(path_of(error_output_)).rdbuf();
  outcome.error_output = text.str();
  outcome.crash = locate_crash(crash_stack_);
  return outcome;
}

}  // namespace shmsim::testing
