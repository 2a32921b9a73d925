// A library other than SHMEM, which has a window of one word for each PE.
#include "runtime/job/job.h"

#include <fmt/core.h>

#include <csignal>

#include "device/core/device.h"
#include "device/core/perform.h"
#include "tests/support/expectations.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

constexpr std::uint32_t kPes = 3;
constexpr std::uint64_t kStride = 64 * kKiB;
const HostCall kCall{"ring_call", {}};

class Ring {
 public:
  Ring(const FreePort& port, std::uint32_t pe, bool can_start = true)
      : job_(kCall, *on_machine(kCall, [](Host&) { return &Device::get({}); }),
             {bootstrap::AtAddress{port.address()}, {pe, kPes}, kPes * kStride},
             [&](Host&, Job& job) -> Job::TearDown {
               window_ = can_start ? &job.map(0, kStride) : throw std::runtime_error("no luck");
               return [](Host&) { std::puts("torn down"); };
             }) {}

  void send(std::uint32_t pe, std::int32_t value) {
    on_machine(kCall, [&](Host& host) {
      Operation write("send", Pipe::scalar);
      perform(host.agent, job_.device(), write.writes(word_of(pe)),
              [&](Port& port) { port.write(word_of(pe).start, &value, sizeof value); });
    });
  }

  std::int32_t receive() {
    std::int32_t value = 0;
    on_machine(kCall, [&](Host& host) {
      const auto words = [] { return std::string("waiting for its neighbour"); };
      wait_for_memory(host.agent, job_.device(), word_of(raw(job_.fabric().self())), {{}, words},
                      [&](std::span<const std::byte> bytes) {
                        std::memcpy(&value, bytes.data(), sizeof value);
                        return value != 0;
                      });
    });
    return value;
  }

  void leave() {
    on_machine(kCall, [&](Host& host) { job_.meet_hosts(host, {}); });
    job_.leave(kCall);
  }

 private:
  GmRange word_of(std::uint32_t pe) const {
    return {window_->range.start + pe * kStride, sizeof(std::int32_t)};
  }

  const Window* window_ = nullptr;
  Job job_;
};

std::vector<Result> run_pes(const std::function<void(std::uint32_t)>& body) {
  std::vector<Process> pes;
  for (std::uint32_t pe = 0; pe < kPes; ++pe) {
    pes.emplace_back([&] {
      body(pe);
      std::exit(0);
      return 0;
    });
  }
  return finish_all(pes);
}

TEST(Job, SharesWindowsWithoutShmemAndBesideAnotherJob) {
  const FreePort ports[2];
  const auto results = run_pes([&](std::uint32_t pe) {
    Ring forward(ports[0], pe);
    Ring backward(ports[1], kPes - 1 - pe);
    forward.send((pe + 1) % kPes, 10 + static_cast<std::int32_t>(pe));
    backward.send((kPes - pe) % kPes, 20 + static_cast<std::int32_t>(pe));
    std::printf("%d %d\n", forward.receive(), backward.receive());
    forward.leave();
    backward.leave();
  });
  for (std::uint32_t pe = 0; pe < kPes; ++pe) {
    expect_quiet_success(results[pe]);
    EXPECT_EQ(results[pe].out, fmt::format("{} {}\ntorn down\ntorn down\n",
                                           10 + (pe + kPes - 1) % kPes, 20 + (pe + 1) % kPes));
  }
}

TEST(Job, HasItsDeadlocksProved) {
  const FreePort port;
  std::string said;
  for (const Result& result : run_pes([&](std::uint32_t pe) { Ring(port, pe).receive(); })) {
    EXPECT_EQ(result.status, 66) << result;
    said += result.err;
  }
  EXPECT_EQ(count(said, "the hosts of PEs 0-2 are waiting for its neighbour [deadlock]"), 1)
      << said;
}

TEST(Job, EndsWithAPeThatDies) {
  const FreePort port;
  const auto results = run_pes([&](std::uint32_t pe) {
    Ring ring(port, pe);
    if (pe == 1) {
      ring.receive();
      ::raise(SIGKILL);
    }
    if (pe == 0) {
      ring.receive();
      ring.send(1, 1);
    } else {
      ring.send(0, 1);
    }
    ring.leave();
  });
  expect_end(results[0], 1, "PE 0 stops, because PE 1 died");
  expect_end(results[2], 1, "PE 2 stops, because PE 1 died");
}

TEST(Job, IsJoinedByAllOrNone) {
  const FreePort port;
  const auto results = run_pes([&](std::uint32_t pe) { const Ring ring(port, pe, pe != 1); });
  for (std::uint32_t pe = 0; pe < kPes; ++pe) {
    expect_end(results[pe], 70, "on PE 1, no luck");
    EXPECT_EQ(results[pe].out, pe == 1 ? "" : "torn down\n");
  }
}

}  // namespace
}  // namespace shmsim::test
