// Compares the checker's verdict on random scripts with a search through all of their schedules.
// SCRIPTS=N runs so many, each in the schedule that it happens to get. Otherwise a few run under
// seeds.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "script.h"
#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

using namespace script;

struct Program {
  int pes;
  int cores;
  std::vector<Step> steps = {};  // In an order that can happen.

  int agents() const { return pes * cores; }
};

// Two steps race if some schedule has both under way at once. A put that has only been started is
// under way until its quiet.
class Judge {
 public:
  explicit Judge(const Program& program) : steps_(program.steps), by_agent_(program.agents()) {
    for (std::size_t number = 0; number < steps_.size(); ++number) {
      for (int agent = 0; agent < program.agents(); ++agent) {
        if (steps_[number].agent == agent || steps_[number].action == kBarrier) {
          by_agent_[agent].push_back(number);
        }
      }
    }
    visit(Places(program.agents()));
  }

  std::size_t races() const { return races_.size(); }

 private:
  using Places = std::vector<std::size_t>;  // How many steps each agent has done.

  int value_of(const Step& wait, const Places& places) const {
    int value = 0;
    for (std::size_t agent = 0; agent < places.size(); ++agent) {
      for (std::size_t done = 0; done < places[agent]; ++done) {
        const Step& step = steps_[by_agent_[agent][done]];
        if (step.pe == wait.pe && step.index == wait.index) {
          value = step.action == kAdd   ? value + step.value
                  : step.action == kSet ? step.value
                                        : value;
        }
      }
    }
    return value;
  }

  std::vector<std::size_t> under_way(const Places& places) const {
    std::vector<std::size_t> numbers;
    for (std::size_t agent = 0; agent < places.size(); ++agent) {
      const std::vector<std::size_t>& own = by_agent_[agent];
      for (std::size_t at = 0; at <= places[agent] && at < own.size(); ++at) {
        const Action action = steps_[own[at]].action;
        // Its signal and its quiet follow it at once.
        if (action == kStartPut ? at + 2 >= places[agent] : at == places[agent] && action <= kGet) {
          numbers.push_back(own[at]);
        }
      }
    }
    return numbers;
  }

  void visit(const Places& places) {
    if (!seen_.insert(places).second) {
      return;
    }
    const std::vector<std::size_t> accesses = under_way(places);
    for (const std::size_t one : accesses) {
      for (const std::size_t other : accesses) {
        if (one < other && steps_[one].pe == steps_[other].pe &&
            steps_[one].index == steps_[other].index &&
            (steps_[one].action != kGet || steps_[other].action != kGet)) {
          races_.emplace(one, other);
        }
      }
    }
    Places past_barrier = places;
    std::size_t at_barrier = 0;
    for (std::size_t agent = 0; agent < places.size(); ++agent) {
      if (places[agent] == by_agent_[agent].size()) {
        continue;
      }
      const Step& step = steps_[by_agent_[agent][places[agent]]];
      if (step.action == kBarrier) {
        ++past_barrier[agent];
        ++at_barrier;
      } else if ((step.action != kWait && step.action != kPoll) ||
                 value_of(step, places) >= step.value) {
        Places next = places;
        ++next[agent];
        visit(next);
      }
    }
    if (at_barrier == places.size()) {
      visit(past_barrier);
    }
  }

  const std::vector<Step>& steps_;
  std::vector<std::vector<std::size_t>> by_agent_;
  std::set<Places> seen_;
  std::set<std::pair<std::size_t, std::size_t>> races_;
};

// Data is handed from agent to agent, with signals and waits that are often, but not always, right.
// A PE's last word is set, by one agent; the others are sums.
Program random_program(std::mt19937& random) {
  const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
  Program program = below(2) == 0 ? Program{2, 2} : Program{3, 1};
  std::map<std::pair<int, int>, int> values;
  std::map<int, int> setters;  // By PE.
  const int home = below(program.pes);
  const auto access = [&](int agent) {
    program.steps.push_back({agent, below(2) == 0 ? kPut : kGet, home, below(kSlots), 0});
  };
  const auto signal = [&](int agent, int pe, int word) {
    const bool sets = word == kSignalWords - 1;
    const int value = ++values[{pe, word}];
    program.steps.push_back({agent, sets ? kSet : kAdd, pe, word, sets ? value : 1});
  };
  int holder = below(program.agents());
  for (int handovers = 2 + below(3); handovers > 0; --handovers) {
    const int next = (holder + 1 + below(program.agents() - 1)) % program.agents();
    const int pe = next / program.cores;
    int word = below(kSignalWords);
    if (word == kSignalWords - 1 && setters.try_emplace(pe, holder).first->second != holder) {
      word = 0;
    }
    const bool too_early = word == kSignalWords - 1 && below(4) == 0;
    too_early ? program.steps.push_back({holder, kStartPut, home, below(kSlots), 0})
              : access(holder);
    signal(holder, pe, word);
    if (too_early) {
      program.steps.push_back({holder, kQuiet, 0, 0, 0});
    }
    if (below(3) == 0) {
      signal(below(program.agents()), pe, below(kSignalWords - 1));
    }
    program.steps.push_back({next,
                             below(8) == 0   ? kBarrier
                             : below(3) == 0 ? kPoll
                                             : kWait,
                             pe, word, std::max(1, values[{pe, word}] - (below(5) == 0 ? 1 : 0))});
    holder = below(4) == 0 ? below(program.agents()) : next;
  }
  access(holder);
  return program;
}

Result check(const Program& program, const Words& options) {
  std::string text = fmt::format("SCRIPT={}", program.cores);
  for (const Step& step : program.steps) {
    text +=
        fmt::format("  {} {} {} {} {}", step.agent, +step.action, step.pe, step.index, step.value);
  }
  Command command =
      job(program.pes,
          pe_program(build_path("tests/observers/checker/checker_scripts"), {"script", "correct"}),
          options);
  command.environment.push_back(text);
  Result result = run(command);
  result.err += fmt::format("{} PEs, {}\n", program.pes, text);
  return result;
}

// Half of the scripts have no race, and the others have only one, which is the hardest to find.
TEST(Schedules, AgreeWithTheChecker) {
  const char* asked = std::getenv("SCRIPTS");
  const int scripts = asked != nullptr ? std::atoi(asked) : 80;
  std::mt19937 random(1);
  std::string missed;
  int misses = 0;
  for (int done = 0; done < scripts;) {
    const Program program = random_program(random);
    const std::size_t races = done % 2;
    if (Judge(program).races() != races) {
      continue;
    }
    ++done;
    const Result result =
        check(program, asked != nullptr ? Words{"--check"}
                                        : Words{"--check", "--seed", std::to_string(done)});
    if (races != 0 && result.status == 0) {
      ++misses;
      missed += result.err;
    } else {
      EXPECT_EQ(result.status, races == 0 ? 0 : 66) << result;
      EXPECT_EQ(contains(result.err, "[race]"), races != 0) << result;
    }
  }
  fmt::print("{} of {} races missed\n", misses, scripts / 2);
  EXPECT_LE(100 * misses, scripts / 2) << missed;
}

}  // namespace
}  // namespace shmsim::test
