#include "device/core/core.h"
#include "tests/device/acl/fixture.h"

namespace shmsim::test {
namespace {

void store_block_count(const void* arguments) {
  std::uint32_t* words = *static_cast<std::uint32_t* const*>(arguments);
  shmsim_store(words + shmsim_core->block_index, shmsim_core->block_count, 4, abi::kBypassCache);
}

void trap(const void*) { Core::current().trap("on purpose"); }

TEST_F(Acl, EveryBlockRunsWithTheArgumentsOfItsLaunch) {
  const abi::Kernel kernel = kernel_of(store_block_count);
  std::uint32_t* const words = on_device(Numbers(100));
  std::uint32_t* argument = words;
  hold(stream);
  launch(kernel, 100, stream, argument);
  argument = nullptr;
  let_go();
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(words, 100), Numbers(100, 100));
}

TEST_F(Acl, ADirectCallNeedsNoDeviceAndIsDoneOnReturn) {
  const abi::Kernel kernel = kernel_of(store_block_count);
  std::uint32_t word = 0;
  std::uint32_t* argument = &word;
  EXPECT_OK(aclrtResetDevice(0));
  shmsim_launch(&kernel, nullptr, &argument, sizeof argument, nullptr);
  EXPECT_EQ(word, 1U);
}

TEST_F(Acl, AFaultComesOutOfTheNextSynchronisation) {
  const abi::Kernel vector = kernel_of(trap);
  const abi::Kernel cube = kernel_of(trap, abi::KernelType::cube_only);
  std::uint32_t* word = on_device({0});
  launch(vector, 1, stream, 0);
  append_digit(word, 1, stream);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 507035);
  EXPECT_TRUE(contains(recent_message(), "on purpose"));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(word), Numbers{1});

  EXPECT_OK(aclrtSetStreamFailureMode(stream, ACL_STOP_ON_FAILURE));
  hold(stream);
  launch(cube, 1, stream, 0);
  append_digit(word, 2, stream);
  let_go();
  EXPECT_EQ(aclrtSynchronizeDevice(), 507015);
  EXPECT_EQ(aclrtMemsetAsync(word, 4, 0, 4, stream), 507015);
  EXPECT_EQ(read(word), Numbers{1});
}

TEST_F(Acl, ALaunchThatCannotRunIsAnError) {
  using Spoil = void (*)(abi::Kernel&, abi::LaunchShape&);
  const std::pair<Spoil, const char*> cases[] = {
      {[](auto& kernel, auto&) { ++kernel.version; }, "build it again [unsupported]"},
      {[](auto& kernel, auto&) { kernel.arch = abi::Arch::dav_3510; }, "built for dav-3510"},
      {[](auto&, auto& shape) { shape.grid[0] = 0; }, "asks for 0 blocks"},
      {[](auto&, auto& shape) { shape.grid[0] = shape.grid[1] = 65536; }, "has 1 to 65535"},
      {[](auto&, auto& shape) { shape.dynamic_ub_bytes = 1 << 20; }, "1048576 of dynamic UB"},
      {[](auto&, auto& shape) { shape.stream = &shape; }, "the stream has been destroyed"},
      {[](auto&, auto&) { aclrtResetDevice(0); }, "call aclrtSetDevice first [api-misuse]"}};
  for (const auto& each : cases) {
    const Result result = in_child([&] {
      abi::Kernel kernel = kernel_of([](const void*) { std::abort(); });
      abi::LaunchShape shape{{1, 1, 1}, {}, 0, nullptr};
      each.first(kernel, shape);
      shmsim_launch(&kernel, &shape, nullptr, 0, __builtin_return_address(0));
      aclrtSynchronizeDevice();
    });
    EXPECT_EQ(result.status, 66) << result;
    EXPECT_TRUE(contains(result.err, each.second)) << result;
  }
}

}  // namespace
}  // namespace shmsim::test
