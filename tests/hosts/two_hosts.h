// The ground of the tests of how PEs meet across hosts.
#pragma once

#include <fmt/core.h>

#include "tests/support/expectations.h"
#include "tests/support/hosts.h"
#include "tests/support/jobs.h"

namespace shmsim::test {

class TwoHosts : public ::testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_HOSTS();
    hosts_.emplace(2);
  }

  // PE 0 or 1 of two, on the host of that number, with no launcher.
  Process start_member(int pe, const Words& environment) const {
    return Process(hosts_->on(pe, {{member_, "2", std::to_string(pe), where_}, environment}));
  }

  static void expect_greetings(const Result& result, int pes) {
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(count(result.out, fmt::format("of {}, greeted by", pes)), pes) << result;
  }

  Result run_members(const Words& first, const Words& second) const {
    std::vector<Process> members;
    members.push_back(start_member(0, first));
    members.push_back(start_member(1, second));
    return finish_job(members);
  }

  const TemporaryDirectory folder_;  // Both hosts see it.
  std::optional<Hosts> hosts_;
  const std::string member_ = build_path("tests/hosts/hosts_member");
  std::string where_ = fmt::format("tcp://{}:{}", Hosts::name(0), Hosts::kPort);
};

}  // namespace shmsim::test
