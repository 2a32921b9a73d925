// A PE, a host or a link that fails at a random moment, and callers that are no part of the job.
//
// SHMSIM_TEST_RUNS says how often each failure is tried. A run's number is the seed of its victim
// and its moment. Every fourth strikes during init, where a PE that never called has no known host.
#include <fmt/core.h>
#include <poll.h>
#include <signal.h>

#include <fstream>
#include <random>
#include <regex>
#include <thread>

#include "tests/support/expectations.h"
#include "tests/support/hosts.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

using namespace std::chrono_literals;

constexpr int kHosts = 3;
constexpr int kPes = 2 * kHosts;

int runs() {
  const char* given = std::getenv("SHMSIM_TEST_RUNS");
  return given != nullptr ? std::stoi(given) : 4;
}

Words toiler(int init_timeout) {
  return pe_program(build_path("tests/hosts/toiler"), {std::to_string(init_timeout)});
}

bool all_say(const std::vector<Process>& launchers, std::string_view text) {
  return std::ranges::all_of(launchers, [&](const Process& one) { return one.wait_for(text); });
}

void expect_empty(const Hosts& hosts) {
  for (int host = 0; host < hosts.count(); ++host) {
    EXPECT_EQ(hosts.processes(host), Words{}) << Hosts::name(host);
    EXPECT_EQ(run(hosts.on(host, {{"ls", "-A", "/dev/shm"}})).out, "");
  }
}

class Failure : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_HOSTS();
    launchers_ = hosts_.emplace(kHosts).start_job(kPes, toiler(is_early_ ? 4 : 120),
                                                  {"--host-timeout", "2"});
    ASSERT_TRUE(all_say(launchers_, is_early_ ? "started" : "joined"));
    std::this_thread::sleep_for(std::chrono::microseconds(random_() % 100'000));
  }

  // Every PE but those of the spared launchers must have failed, and said this. During init it may
  // instead name any PE that the victim has taken with it, or the host.
  void expect_others_to_say(const std::string& text, int first_spared, int last_spared) {
    const std::regex early(fmt::format("{}|PEs? ([-0-9]+, )*([0-9]+-)?[{}-{}]\\b",
                                       Hosts::name(host_), first_spared, last_spared));
    results_ = finish_all(launchers_);
    for (int pe = 0; pe < kPes; ++pe) {
      const Result& result = results_[pe];
      EXPECT_GT(result.status, 0) << "PE " << pe << ": " << result;
      if (pe < first_spared || pe > last_spared) {
        // The launcher's own last line is about its own PE.
        const std::string said =
            result.err.substr(0, result.err.find(fmt::format("PE {} exited", pe)));
        EXPECT_EQ(result.status, 1) << "PE " << pe << ": " << result;
        EXPECT_TRUE(contains(said, text) || (is_early_ && std::regex_search(said, early)))
            << "PE " << pe << " should say: " << text << '\n'
            << result;
      }
    }
    expect_empty(*hosts_);
  }

  void expect_host_to_be_named() {
    expect_others_to_say(fmt::format("the host '{}' (PEs {}", Hosts::name(host_), 2 * host_),
                         2 * host_, 2 * host_ + 1);
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  const bool is_early_ = GetParam() % 4 == 3;
  const int victim_ = static_cast<int>(random_() % kPes);
  const int host_ = victim_ / 2;
  std::optional<Hosts> hosts_;
  std::vector<Process> launchers_;
  std::vector<Result> results_;
};

TEST_P(Failure, OfAPeEndsTheJobWithItsNumber) {
  const pid_t process = std::stoi(launchers_[victim_].out());
  Process([&] {
    hosts_->enter(host_);
    return ::kill(process, SIGKILL);
  }).finish();
  expect_others_to_say(fmt::format("because PE {} died", victim_), victim_, victim_);
  expect_end(results_[victim_], 128 + SIGKILL, fmt::format("PE {} was killed", victim_));
}

// Every other time it loses its power, so that its connections do not even close.
TEST_P(Failure, OfAHostEndsTheJobWithItsName) {
  if (random_() % 2 == 0) {
    hosts_->cut(host_);
  }
  hosts_->kill(host_);
  expect_host_to_be_named();
}

TEST_P(Failure, OfALinkEndsTheJobOnBothSidesWithTheHostsName) {
  hosts_->cut(host_);
  expect_host_to_be_named();
}

INSTANTIATE_TEST_SUITE_P(Run, Failure, ::testing::Range(0, runs()));

std::vector<std::string> listening_ports(const Hosts& hosts, int host) {
  Words ports;
  const std::regex address(R"(^\S+ +\S+ +\S+ +(\S+))");
  for (const std::string& line : lines_of(run(hosts.on(host, {{"ss", "-Hltn"}})).out)) {
    if (std::smatch match; std::regex_search(line, match, address)) {
      ports.push_back(match[1]);
    }
  }
  return ports;
}

// From another host: callers that hang up, that stay silent, and that send noise of several sizes.
// They stay until the process is destroyed.
Process pester(const Hosts& hosts, int from, const Words& ports) {
  return Process([&] {
    hosts.enter(from);
    std::mt19937 random(1);
    std::vector<bootstrap::Descriptor> open;
    for (const std::string& port : ports) {
      const bootstrap::Endpoint target = bootstrap::resolve(bootstrap::parse_host_and_port(port));
      for (const int bytes : {-1, 0, 3, 64, 100'000}) {
        bootstrap::Descriptor socket = bootstrap::open_socket(target);
        static_cast<void>(::connect(socket.get(), target.data(), target.bytes));
        pollfd connected{socket.get(), POLLOUT, 0};
        ::poll(&connected, 1, 50);  // A port may also drop every packet.
        std::string noise(std::max(bytes, 0), '\0');
        std::ranges::generate(noise, std::ref(random));
        ::send(socket.get(), noise.data(), noise.size(), MSG_NOSIGNAL);
        if (bytes >= 0) {
          open.push_back(std::move(socket));
        }
      }
    }
    std::puts("done");
    std::fflush(stdout);
    return ::pause();
  });
}

TEST(Strays, AtEveryPortOfAJobChangeNothing) {
  SKIP_WITHOUT_HOSTS();
  const Hosts hosts(kHosts);
  const std::vector<Command> commands = hosts.job(kPes, toiler(120));
  std::vector<Process> launchers(commands.begin(), commands.end() - 1);
  while (listening_ports(hosts, 0).empty()) {
    ASSERT_TRUE(launchers[0].wait_for("started"));
  }
  std::vector<Process> strays;
  ASSERT_TRUE(strays.emplace_back(pester(hosts, 1, listening_ports(hosts, 0))).wait_for("done"));

  launchers.emplace_back(commands.back());
  ASSERT_TRUE(all_say(launchers, "joined"));
  for (int host = 0; host < kHosts; ++host) {
    const Words ports = listening_ports(hosts, host);
    EXPECT_GE(ports.size(), host == 0 ? 2U : 1U);  // The gateway's, and PE 0's.
    ASSERT_TRUE(strays.emplace_back(pester(hosts, (host + 1) % kHosts, ports)).wait_for("done"));
  }

  const std::ofstream stop(hosts.scratch_of(0) + "/stop");
  const Result result = finish_job(launchers);
  expect_quiet_success(result);
  EXPECT_EQ(count(result.out, "finished"), kPes);
}

TEST(Strays, FindNoPortOfAJobOnOneHostButOnLoopback) {
  SKIP_WITHOUT_HOSTS();
  const Hosts hosts(1);
  Command command = job(2, toiler(120));
  command.environment = {Hosts::kSecret};
  const Process launcher(hosts.on(0, command));
  ASSERT_TRUE(launcher.wait_for("joined", 2));
  const Words ports = listening_ports(hosts, 0);
  ASSERT_EQ(ports.size(), 1U);
  EXPECT_TRUE(ports[0].starts_with("127.0.0.1:")) << ports[0];
}

}  // namespace
}  // namespace shmsim::test
