// Whole jobs in which one PE dies, exits, stops or forks, at every step from init to finalize.
#include <signal.h>

#include <list>
#include <thread>

#include "tests/faults/programs.h"

namespace shmsim::test {
namespace {

constexpr int kPes = 3;

// The program names them, so that a new message in init is tested without further ado.
const Words& steps() {
  static const Words all = [] {
    Words names;
    for (const std::string& line : lines_of(run_job(kPes, casualty(0, "", "list")).out)) {
      if (line.starts_with("step ")) {
        names.push_back(line.substr(5));
      }
    }
    return names;
  }();
  return all;
}

// Until then, only a launcher or the rendezvous's timeout can tell a death from a slow start.
bool precedes_the_welcome(const std::string& step) {
  return step == "init" || step == "init.1" || step == "init.1.sent";
}

// Between init and finalize.
bool is_initialised_at(const std::string& step) {
  return !step.starts_with("init") && !step.starts_with("finalize.");
}

enum class Start { by_launcher, by_hand };

// One job, whose victim meets its fate at this step.
struct Attempt {
  explicit Attempt(std::string at) : step(std::move(at)) {}

  std::string step;
  FreePort port;
  std::vector<Process> processes;  // The launcher, or else the PEs.
};

class Casualty : public LeavesNothing,
                 public ::testing::WithParamInterface<std::tuple<Start, int>> {
 protected:
  // A job for each step, side by side, as they mostly wait.
  std::list<Attempt> start_all(const std::string& fate, bool is_fatal) const {
    std::list<Attempt> attempts;
    for (const std::string& step : steps()) {
      Attempt& attempt = attempts.emplace_back(step);
      Words program = casualty(victim_, step, fate);
      if (launched_) {
        attempt.processes.emplace_back(job(kPes, program));
        continue;
      }
      if (is_fatal && precedes_the_welcome(step)) {
        program.push_back("1");
      }
      attempt.processes = start_by_hand(kPes, {program}, attempt.port);
    }
    return attempts;
  }

  Process& process_of_victim(Attempt& attempt) const {
    return attempt.processes[launched_ ? 0 : victim_];
  }

  // Returns the result of the launcher or the victim, unless the rendezvous timed out without it.
  std::optional<Result> finish_failed(Attempt& attempt) const {
    const std::vector<Result> results = finish_all(attempt.processes);
    const Result& own = results[launched_ ? 0 : victim_];
    if (!launched_) {
      expect_survivors_to_fail(attempt.step, results);
    }
    if (!contains(own.out, "victim ")) {
      EXPECT_TRUE(!launched_ && precedes_the_welcome(attempt.step)) << own;
      return std::nullopt;
    }
    return own;
  }

  void expect_survivors_to_fail(const std::string& step, const std::vector<Result>& results) const {
    std::string said;
    for (int pe = 0; pe < kPes; ++pe) {
      const int status = results[pe].status;
      EXPECT_TRUE(pe == victim_ || status == 1 || status == 66) << results[pe];
      said += results[pe].err;
    }
    EXPECT_TRUE(contains(said, name_) ||
                (precedes_the_welcome(step) && contains(said, "did not come")))
        << said;
  }

  void for_each_death(const std::string& fate,
                      const std::function<void(const Result&)>& judge) const {
    for (Attempt& attempt : start_all(fate, true)) {
      SCOPED_TRACE(fate + " at " + attempt.step);
      if (const std::optional<Result> result = finish_failed(attempt)) {
        judge(*result);
      }
    }
  }

  static void expect_all_to_succeed(std::list<Attempt> attempts) {
    for (Attempt& attempt : attempts) {
      SCOPED_TRACE("at " + attempt.step);
      std::ranges::for_each(finish_all(attempt.processes), expect_quiet_success);
    }
  }

  const bool launched_ = std::get<0>(GetParam()) == Start::by_launcher;
  const int victim_ = std::get<1>(GetParam());
  const std::string name_ = fmt::format("PE {}", victim_);
};

// PE 0 also holds the hub.
const std::vector<int> kVictims = kAddressSanitizer ? std::vector{0} : std::vector{0, kPes - 1};

INSTANTIATE_TEST_SUITE_P(Jobs, Casualty,
                         ::testing::Combine(::testing::Values(Start::by_launcher, Start::by_hand),
                                            ::testing::ValuesIn(kVictims)),
                         [](const auto& info) {
                           return fmt::format(
                               "Pe{}{}", std::get<1>(info.param),
                               std::get<0>(info.param) == Start::by_hand ? "ByHand" : "Launched");
                         });

TEST_P(Casualty, IsKilled) {
  for_each_death("kill", [&](const Result& result) {
    expect_end(result, 137, launched_ ? "shmsim: " + name_ + " was killed by signal 9" : "");
  });
}

TEST_P(Casualty, ExitsWith0) {
  for_each_death("exit-0", [&](const Result& result) {
    if (launched_) {
      EXPECT_TRUE(result.status == 1 || result.status == 66) << result;
      EXPECT_TRUE(says(result, {name_ + " ", "exit"}) || says(result, {name_ + " ", " has "}));
    }
  });
}

TEST_P(Casualty, CrashesInAKernel) {
  const std::string line = marked_line("tests/faults/casualty.cpp", "crash");
  for_each_death("crash", [&](const Result& result) {
    expect_end(result, 66, launched_ ? name_ : "");
    EXPECT_TRUE(says(result, {line, "error", "core 1", "[out-of-bounds]"}));
  });
}

TEST_P(Casualty, OverflowsAKernelsStack) {
  const std::string line = marked_line("tests/faults/casualty.cpp", "overflow");
  for_each_death("overflow", [&](const Result& result) {
    expect_end(result, 66, launched_ ? name_ : "");
    EXPECT_TRUE(says(result, {line, "error", "core 1 overflowed its stack of 32768 bytes"}));
  });
}

TEST_P(Casualty, CallsGlobalExit) {
  for (const std::string& step : steps()) {
    if (is_initialised_at(step)) {
      const Words program = casualty(victim_, step, "global-exit");
      for (const Result& result :
           launched_ ? std::vector{run_job(kPes, program)} : run_by_hand(kPes, {program})) {
        EXPECT_EQ(result.status, 9) << step << '\n' << result;
        const std::string caller = "shmsim: PE " + std::to_string(victim_) + " exited";
        EXPECT_EQ(count(result.err, "shmsim: PE "), count(result.err, caller)) << result;
      }
    }
  }
}

TEST_P(Casualty, IsStoppedForAWhileAndTheJobSucceeds) {
  std::list<Attempt> attempts = start_all("stop", false);
  std::vector<pid_t> stopped;
  for (Attempt& attempt : attempts) {
    const Process& process = process_of_victim(attempt);
    ASSERT_TRUE(process.wait_for("victim ")) << attempt.step;
    const std::string out = process.out();
    stopped.push_back(std::stoi(out.substr(out.find("victim ") + 7)));
    ASSERT_TRUE(stops(stopped.back())) << attempt.step;
  }
  std::this_thread::sleep_for(std::chrono::seconds(1));  // Longer than the grace after a death.
  for (const pid_t process : stopped) {
    ::kill(process, SIGCONT);
  }
  expect_all_to_succeed(std::move(attempts));
}

using Job = LeavesNothing;

TEST_F(Job, HasStepsInsideInitAndFinalize) {
  for (const char* step : {"init", "init.1.sent", "init.2", "synchronize", "finalize.1"}) {
    EXPECT_EQ(std::ranges::count(steps(), step), 1) << step;
  }
}

TEST_F(Job, EndsWithAKilledLauncherAtEveryStep) {
  for (const std::string& step : steps()) {
    Process launcher(job(kPes, casualty(1, step, "sleep")));
    ASSERT_TRUE(launcher.wait_for("victim ")) << step;
    launcher.signal(SIGKILL);
    EXPECT_EQ(launcher.finish().status, 137);
  }
}

TEST_F(Job, GetsTheStatusOfAPeThatFails) {
  std::vector<Process> jobs;
  for (const char* step : {"init", "init.2", "launch", "finalize"}) {
    jobs.emplace_back(job(kPes, casualty(1, step, "exit-3")));
  }
  for (const Result& result : finish_all(jobs)) {
    expect_end(result, 3, "shmsim: PE 1 exited with status 3");
  }
}

TEST_F(Job, IgnoresAFastTimerSignal) {
  for (const int victim : {0, 1}) {
    expect_quiet_success(run_job(kPes, casualty(victim, "", "timer")));
  }
}

TEST_F(Job, IgnoresAForkedChildThatExits) {
  for (const std::string& step : steps()) {
    if (is_initialised_at(step)) {
      expect_quiet_success(run_job(kPes, casualty(0, step, "fork")));
    }
  }
}

TEST_F(Job, TellsAForkedChildThatItIsNoPe) {
  const Result result = run_job(kPes, casualty(0, "launch", "fork-and-call"));
  expect_end(result, 66, "aclshmem_barrier_all while SHMEM is not initialised");
  EXPECT_TRUE(says(result, {"note: this process is a fork"}));
  EXPECT_TRUE(says(result, {"aclrtMalloc failed", "this process is a fork"}));
}

TEST_F(Job, ShowsWhereItStandsAfterCtrlC) {
  Process launcher(job(kPes, casualty(0, "launch", "sleep")));
  ASSERT_TRUE(launcher.wait_for("launched", 2));
  launcher.signal(SIGINT);
  expect_end(launcher.finish(), 130, "interrupted; this is where the job stood");
}

}  // namespace
}  // namespace shmsim::test
