// A thread with a device, and a stream whose work can be held back until the test lets it go.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "acl/acl.h"
#include "shmsim/abi.h"
#include "tests/support/process.h"

#define EXPECT_OK(call) EXPECT_EQ(call, ACL_SUCCESS) << shmsim::test::recent_message()

namespace shmsim::test {

std::string recent_message();

using Numbers = std::vector<std::uint32_t>;

class Acl : public testing::Test {
 protected:
  Acl();
  ~Acl() override;

  // Memory that is freed when the test ends.
  static std::uint32_t* on_device(const Numbers& numbers);
  std::uint32_t* pinned(const Numbers& numbers);
  static Numbers read(const std::uint32_t* address, std::size_t count = 1);

  static aclrtStream new_stream();
  static aclrtEvent new_event();
  static bool finished(aclrtStream stream);

  // What is submitted to a stream after `hold` cannot start before `let_go`.
  void hold(aclrtStream held);
  void let_go();

  // A kernel of one block that sets `*word` to `*word * 10 + digit`, and so records its turn.
  static void append_digit(std::uint32_t* word, std::uint32_t digit, aclrtStream on);

  // Runs the body with a fresh machine, a device and these variables, in a process of its own.
  static Result in_child(const std::function<void()>& body, const Words& variables = {});
  // The same, for a body that must pass with no error.
  static void expect_in_child(const std::function<void()>& body, const Words& variables = {});

  aclrtStream stream = nullptr;

 private:
  aclrtNotify gate();

  aclrtNotify gate_ = nullptr;
  std::vector<void*> pinned_blocks_;
};

// As the compiler describes a kernel for one type of core.
abi::Kernel kernel_of(abi::KernelEntry entry, abi::KernelType type = abi::KernelType::vector_only);

template <typename Arguments>
void launch(const abi::Kernel& kernel, std::uint32_t blocks, aclrtStream stream,
            const Arguments& arguments) {
  const abi::LaunchShape shape{{blocks, 1, 1}, {}, 0, stream};
  shmsim_launch(&kernel, &shape, &arguments, sizeof arguments, __builtin_return_address(0));
}

}  // namespace shmsim::test
