#include "device/core/core.h"
#include "device/core/launch.h"
#include "tests/device/acl/fixture.h"
#include "tests/support/files.h"

namespace shmsim::test {
namespace {

constexpr const char* kOn950 = "SHMSIM_CHIP=950PR_9599";

KernelSettings settings_seen_on(aclrtStream stream) {
  abi::Kernel kernel = kernel_of([](const void* arguments) {
    **static_cast<KernelSettings* const*>(arguments) = Core::current().launch().settings;
  });
  kernel.arch = chip().arch;
  if (kernel.arch == abi::Arch::dav_2002) {
    kernel.type = abi::KernelType::unified;
  }
  KernelSettings seen{.core_stack_bytes = 0};
  launch(kernel, 1, stream, &seen);
  EXPECT_OK(aclrtSynchronizeStream(stream));
  return seen;
}

KernelSettings settings_after_reopening() {
  EXPECT_OK(aclrtResetDevice(0));
  EXPECT_OK(aclrtSetDevice(0));
  return settings_seen_on(nullptr);
}

std::size_t limit_of(aclrtDeviceLimit limit) {
  std::size_t bytes = 0;
  EXPECT_OK(aclrtDeviceGetLimit(limit, &bytes));
  return bytes;
}

TEST_F(Acl, SaturationHoldsForLaterStreamsUntilTheReset) {
  aclrtFloatOverflowMode mode = ACL_RT_OVERFLOW_MODE_UNDEF;
  EXPECT_EQ(aclrtSetDeviceSatMode(mode), 107000);
  EXPECT_OK(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_SATURATION));
  EXPECT_OK(aclrtGetDeviceSatMode(&mode));
  EXPECT_EQ(mode, ACL_RT_OVERFLOW_MODE_SATURATION);
  EXPECT_TRUE(settings_seen_on(new_stream()).saturates);
  EXPECT_FALSE(settings_seen_on(stream).saturates);
  EXPECT_FALSE(settings_seen_on(nullptr).saturates);
  EXPECT_FALSE(settings_after_reopening().saturates);
}

TEST_F(Acl, OtherChipsHaveOneModeForFloats) {
  for (const bool saturates : {false, true}) {
    expect_in_child(
        [&] {
          EXPECT_EQ(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_SATURATION), saturates ? 0 : 207000);
          EXPECT_EQ(aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_INFNAN), saturates ? 207000 : 0);
          EXPECT_EQ(settings_seen_on(new_stream()).saturates, saturates);
        },
        {saturates ? "SHMSIM_CHIP=310P3" : kOn950});
  }
}

TEST_F(Acl, ACoresStackIsRoundedAndWaitsForTheNextOpening) {
  expect_in_child([] {
    constexpr aclrtDeviceLimit kStack = ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE;
    EXPECT_OK(aclrtDeviceSetLimit(kStack, 100));
    EXPECT_EQ(limit_of(kStack), 32768U);
    EXPECT_OK(aclrtDeviceSetLimit(kStack, 196608));
    EXPECT_OK(aclrtDeviceSetLimit(kStack, 32769));
    EXPECT_EQ(aclrtDeviceSetLimit(kStack, 196609), 107000);
    EXPECT_EQ(aclrtDeviceSetLimit(kStack, SIZE_MAX), 107000);
    EXPECT_EQ(aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE, 256), 207000);
    EXPECT_EQ(aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMD_PRINTF_FIFO_SIZE_PER_CORE, 512), 107000);
    EXPECT_EQ(limit_of(kStack), 49152U);
    EXPECT_EQ(settings_seen_on(new_stream()).core_stack_bytes, 32768U);
    EXPECT_EQ(settings_after_reopening().core_stack_bytes, 49152U);
  });
}

TEST_F(Acl, AThreadsStackIsReadBackForAWarp) {
  expect_in_child(
      [] {
        EXPECT_EQ(aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE, 131073), 107000);
        EXPECT_OK(aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE, 129));
        EXPECT_EQ(limit_of(ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE), 8192U);
        EXPECT_OK(aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMT_DVG_WARP_STACK_SIZE, 0));
        EXPECT_EQ(aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE, 0), 107000);
        EXPECT_EQ(settings_after_reopening().thread_stack_bytes, 256U);
      },
      {kOn950});
}

TEST_F(Acl, TheFileOfInitSetsTheStacksWholeOrNotAtAll) {
  const TemporaryDirectory folder;
  const auto init = [&](const std::string& core, const std::string& thread) {
    return aclInit(folder
                       .write("acl.json", R"({"StackSize": {"aicore_stack_size": )" + core +
                                              R"(, "simt_stack_size": )" + thread + "}}")
                       .c_str());
  };
  expect_in_child(
      [&] {
        EXPECT_EQ(init("65536", "-1"), 100000);
        EXPECT_TRUE(contains(recent_message(), "simt_stack_size"));
        EXPECT_EQ(init("999999", "4096"), 107000);
        EXPECT_EQ(settings_after_reopening().thread_stack_bytes, 1152U);
        EXPECT_OK(init("50000", "4000"));
        EXPECT_EQ(init("98304", "128"), 100002);
        const KernelSettings seen = settings_after_reopening();
        EXPECT_EQ(seen.core_stack_bytes, 65536U);
        EXPECT_EQ(seen.thread_stack_bytes, 4096U);
        EXPECT_OK(aclFinalize());
        EXPECT_OK(init("98304", "128"));
        EXPECT_EQ(settings_after_reopening().core_stack_bytes, 98304U);
      },
      {kOn950});
  expect_in_child([&] { EXPECT_OK(init("65536", "4096")); });  // On a chip with no threads.
}

}  // namespace
}  // namespace shmsim::test
