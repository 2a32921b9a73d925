#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <utility>

#include "bootstrap/endpoint.h"
#include "device/base/patience.h"
#include "device/os/process.h"
#include "device/settings/settings.h"
#include "shmsim/testing.h"
#include "tools/testing/pe_process.h"
#include "tools/testing/printed_findings.h"

namespace shmsim::testing {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Body = std::function<void(Pe&)>;

constexpr const char* kWholeJob = "The job";

SourceLocation place_of(const char* file, int line) {
  return {file != nullptr ? file : "", "", static_cast<std::uint32_t>(line)};
}

// One run of the body on all its PEs.
class Run {
 public:
  Run(const Job::Plan& plan, int pes, std::optional<std::string> seed, SourceLocation test)
      : plan_(plan), pes_(pes), seed_(std::move(seed)), test_(std::move(test)) {}

  // False if the test has failed or is skipped.
  bool passes(const Body& body) {
    const std::vector<PeOutcome> outcomes = execute(body);
    for (int pe = 0; pe < pes_; ++pe) {
      judge(pe, outcomes[pe]);
    }
    judge_hang(outcomes);
    for (const Job::ExpectedFinding& expected : plan_.expected) {
      if (!std::ranges::any_of(findings_, [&](const auto& f) { return matches(expected, f); })) {
        fail(test_, kWholeJob,
             fmt::format("no [{}] was reported{}", expected.kind,
                         expected.line != 0 ? fmt::format(" at line {}", expected.line) : ""));
      }
    }
    return !over_;
  }

 private:
  static bool matches(const Job::ExpectedFinding& expected, const PrintedFinding& finding) {
    const auto on_line = [&](const SourceLocation& frame) {
      return std::cmp_equal(expected.line, frame.line);
    };
    return expected.kind == finding.kind && (expected.line == 0 || on_line(finding.where) ||
                                             std::ranges::any_of(finding.where.callers, on_line));
  }

  void apply_settings() const {
    ::setenv("SHMSIM_CHECK", plan_.check.value_or(true) ? "1" : "0", plan_.check.has_value());
    if (!patient_) {
      ::setenv("SHMSIM_TIMEOUT", std::to_string(plan_.timeout_seconds).c_str(), 1);
    }
    if (seed_) {
      ::setenv("SHMSIM_SEED", seed_->c_str(), 1);
    }
    for (const auto& [name, value] : plan_.variables) {
      ::setenv(name.c_str(), value.c_str(), 1);
    }
    reload_settings();
  }

  aclshmemx_init_attr_t attributes(int pe, const bootstrap::Address& address) const {
    aclshmemx_init_attr_t attributes{};
    attributes.my_pe = pe;
    attributes.n_pes = pes_;
    address.to_string().copy(attributes.ip_port, sizeof attributes.ip_port - 1);
    attributes.local_mem_size = plan_.heap_bytes;
    attributes.option_attr.data_op_engine_type = static_cast<data_op_engine_type_t>(plan_.engines);
    return attributes;
  }

  std::vector<PeOutcome> execute(const Body& body) const {
    const bootstrap::ReservedPort port = bootstrap::reserve_port(bootstrap::Address::loopback());
    std::deque<PeProcess> processes;
    for (int id = 0; id < pes_; ++id) {
      processes.emplace_back([&] {
        apply_settings();
        Pe pe(attributes(id, port.address));
        body(pe);
        pe.finish();
      });
    }
    return collect(processes);
  }

  std::vector<PeOutcome> collect(std::deque<PeProcess>& processes) const {
    const std::chrono::duration<double> timeout(plan_.timeout_seconds);
    auto deadline =
        Clock::now() + std::chrono::ceil<Clock::duration>(timeout) + patience::kKillInTest;
    std::vector<pollfd> handles;
    for (const PeProcess& process : processes) {
      handles.push_back({process.handle(), POLLIN, 0});
    }
    std::vector<PeOutcome> outcomes(pes_);
    for (int running = pes_; running > 0;) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
      const bool is_late = left <= 0s && !patient_;
      const auto wait = patient_ ? 1h : std::clamp<std::chrono::milliseconds>(left, 0s, 1h);
      ::poll(handles.data(), handles.size(), static_cast<int>(wait.count()));
      for (int pe = 0; pe < pes_; ++pe) {
        if (handles[pe].fd >= 0 && (handles[pe].revents != 0 || is_late)) {
          outcomes[pe] = processes[pe].finish();
          handles[pe].fd = -1;
          --running;
          if (!outcomes[pe].reached_the_end) {
            deadline = std::min(deadline, Clock::now() + patience::kKillInTest);
          }
        }
      }
    }
    return outcomes;
  }

  void judge(int pe, const PeOutcome& outcome) {
    const std::string who = fmt::format("PE {}", pe);
    bool gave_up = false;
    for (const ::testing::TestPartResult& result : outcome.results) {
      gave_up |= result.fatally_failed();
      if (result.skipped()) {
        skip(result.message());
      } else if (result.failed()) {
        fail(place_of(result.file_name(), result.line_number()), who, result.message());
      }
    }
    const bool has_error = judge_findings(who, outcome.error_output);
    const bool cut_short =
        outcome.stopped_for_another || exited_with(outcome, ExitStatus::timed_out);
    const bool explained = gave_up || cut_short || exited_with(outcome, ExitStatus::found_error);
    if (!outcome.reached_the_end && !explained) {
      fail(outcome.crash, who, describe_end(outcome) + '\n' + outcome.error_output);
    } else if (!has_error && !cut_short) {
      print_error(outcome.error_output);
    }
  }

  // An expected finding excuses the PEs only if it has ended the job, as a deadlock does.
  void judge_hang(const std::vector<PeOutcome>& outcomes) {
    std::string picture;
    bool timed_out = false;
    bool explained = over_;
    for (const PeOutcome& outcome : outcomes) {
      explained |= exited_with(outcome, ExitStatus::found_error);
      timed_out |= exited_with(outcome, ExitStatus::timed_out);
      picture += read_timeout_picture(outcome.error_output);
    }
    if (timed_out || (!explained && !std::ranges::all_of(outcomes, &PeOutcome::reached_the_end))) {
      // The picture ends with those who do not wait, and so hold up the rest.
      fail(read_last_note(picture), kWholeJob,
           fmt::format("did not end in {} s\n{}", plan_.timeout_seconds, picture));
    }
  }

  // Whether there is an error among them, expected or not.
  bool judge_findings(const std::string& who, const std::string& output) {
    bool has_error = false;
    for (const PrintedFinding& finding : read_findings(output)) {
      findings_.push_back(finding);
      has_error |= finding.is_error;
      if (finding.is_error && std::ranges::none_of(plan_.expected, [&](const auto& e) {
            return matches(e, finding);
          })) {
        // Any PE may be the one that prints a deadlock.
        fail(finding.where, finding.kind == "deadlock" ? kWholeJob : who, finding.text);
      }
    }
    return has_error;
  }

  static bool exited_with(const PeOutcome& outcome, ExitStatus status) {
    return WIFEXITED(outcome.wait_status) &&
           WEXITSTATUS(outcome.wait_status) == static_cast<int>(status);
  }

  static std::string describe_end(const PeOutcome& outcome) {
    return WIFEXITED(outcome.wait_status)
               ? fmt::format("exited with status {} before the end of the test",
                             WEXITSTATUS(outcome.wait_status))
               : fmt::format("was killed by signal {} ({})", WTERMSIG(outcome.wait_status),
                             ::strsignal(WTERMSIG(outcome.wait_status)));
  }

  void fail(const SourceLocation& where, const std::string& who, const std::string& text) {
    over_ = true;
    const SourceLocation& place = where.file.empty() ? test_ : where;
    ADD_FAILURE_AT(place.file.c_str(), static_cast<int>(place.line))
        << fmt::format("{} ({} PE{}{}): {}", who, pes_, pes_ == 1 ? "" : "s",
                       seed_ ? ", SHMSIM_SEED=" + *seed_ : "", text);
  }

  void skip(const char* why) {
    if (!std::exchange(over_, true)) {
      GTEST_SKIP() << why;
    }
  }

  const Job::Plan& plan_;
  const int pes_;
  const std::optional<std::string> seed_;
  const SourceLocation test_;
  const bool patient_ = settings_from_environment().patient;  // A PE may be in a debugger.
  std::vector<PrintedFinding> findings_;
  bool over_ = false;
};

}  // namespace

Job& Job::pes(std::vector<int> counts) {
  plan_.pes = std::move(counts);
  return *this;
}

Job& Job::seeds(std::uint64_t count) {
  plan_.seeds = count;
  return *this;
}

Job& Job::check(bool on) {
  plan_.check = on;
  return *this;
}

Job& Job::heap_bytes(std::uint64_t bytes) {
  plan_.heap_bytes = bytes;
  return *this;
}

Job& Job::engines(unsigned mask) {
  plan_.engines = ACLSHMEM_DATA_OP_MTE | mask;
  return *this;
}

Job& Job::timeout(double seconds) {
  plan_.timeout_seconds = seconds;
  return *this;
}

Job& Job::set(std::string variable, std::string value) {
  plan_.variables.emplace_back(std::move(variable), std::move(value));
  return *this;
}

Job& Job::expect_finding(std::string kind, int line) {
  plan_.expected.push_back({std::move(kind), line});
  return *this;
}

void Job::run(const Body& body, const char* file, int line) const {
  if (plan_.pes.empty() || std::ranges::min(plan_.pes) < 1) {
    ADD_FAILURE_AT(file, line) << "A job needs at least one PE";
    return;
  }
  std::vector<std::optional<std::string>> seeds;
  if (const char* given = std::getenv("SHMSIM_SEED"); given != nullptr && *given != '\0') {
    seeds.emplace_back(given);
  } else {
    seeds.emplace_back();
    for (std::uint64_t seed = 1; seed <= plan_.seeds; ++seed) {
      seeds.emplace_back(std::to_string(seed));
    }
  }
  for (const int pes : plan_.pes) {
    for (const std::optional<std::string>& seed : seeds) {
      if (!Run(plan_, pes, seed, place_of(file, line)).passes(body)) {
        return;
      }
    }
  }
}

}  // namespace shmsim::testing
