#include <pthread.h>

#include "tests/device/acl/fixture.h"

namespace shmsim::test {
namespace {

TEST_F(Acl, AStreamKeepsItsOrderAndDoesNotHoldUpOthers) {
  std::uint32_t* word = on_device({0});
  hold(stream);
  append_digit(word, 2, stream);
  append_digit(word, 3, stream);
  append_digit(word, 1, nullptr);
  EXPECT_OK(aclrtSynchronizeStream(nullptr));
  EXPECT_FALSE(finished(stream));
  let_go();
  while (!finished(stream)) {
  }
  EXPECT_EQ(read(word), Numbers{123});
}

TEST_F(Acl, WaitsTimeOutAndCanBeRepeated) {
  aclrtEvent event = new_event();
  hold(stream);
  EXPECT_OK(aclrtRecordEvent(event, stream));
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), 507046);
  EXPECT_EQ(aclrtSynchronizeDeviceWithTimeout(1), 507046);
  EXPECT_EQ(aclrtSynchronizeEventWithTimeout(event, 1), 507047);
  let_go();
  EXPECT_OK(aclrtSynchronizeStreamWithTimeout(stream, INT32_MAX));
  EXPECT_OK(aclrtSynchronizeEvent(event));
}

TEST_F(Acl, DestroyingAStreamWaitsUnlessItIsForced) {
  std::uint32_t* word = on_device({0});
  aclrtStream stuck = new_stream();
  hold(stuck);
  append_digit(word, 9, stuck);
  append_digit(word, 1, stream);
  EXPECT_OK(aclrtDestroyStream(stream));
  EXPECT_OK(aclrtDestroyStreamForce(stuck));
  let_go();
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_EQ(read(word), Numbers{1});
}

TEST_F(Acl, ADeviceHasOnlySoManyStreams) {
  int made = 2;  // The fixture's, and the default one.
  aclrtStream last = nullptr;
  while (made < 5000 && aclrtCreateStream(&last) == ACL_SUCCESS) {
    ++made;
  }
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), 207008);
  EXPECT_EQ(made, 1984);
  EXPECT_OK(aclrtDestroyStream(last));
  EXPECT_OK(aclrtCreateStream(&last));
}

TEST_F(Acl, AttributesAndTheirOwnCallsAgree) {
  aclrtStreamAttrValue value{};
  std::uint32_t on = 0;
  value.overflowSwitch = 1;
  EXPECT_OK(aclrtSetStreamAttribute(stream, ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK, &value));
  EXPECT_OK(aclrtGetStreamOverflowSwitch(stream, &on));
  EXPECT_EQ(on, 1U);
  EXPECT_OK(aclrtGetStreamOverflowSwitch(nullptr, &on));
  EXPECT_EQ(on, 0U);
  EXPECT_EQ(aclrtSetStreamOverflowSwitch(stream, 2), 100000);
  value = {};
  EXPECT_OK(aclrtSetStreamFailureMode(stream, ACL_STOP_ON_FAILURE));
  EXPECT_OK(aclrtGetStreamAttribute(stream, ACL_STREAM_ATTR_FAILURE_MODE, &value));
  EXPECT_EQ(value.failureMode, ACL_STOP_ON_FAILURE);
}

TEST_F(Acl, ElapsedTimeIsSimulated) {
  std::uint32_t* block = on_device(Numbers(1 << 20));
  std::uint32_t* host = pinned(Numbers(1 << 20));
  const auto time_of_copy = [&](std::size_t bytes) {
    aclrtEvent start = new_event();
    aclrtEvent end = new_event();
    float milliseconds = 0;
    EXPECT_OK(aclrtRecordEvent(start, stream));
    EXPECT_OK(aclrtMemcpyAsync(block, bytes, host, bytes, ACL_MEMCPY_HOST_TO_DEVICE, stream));
    EXPECT_OK(aclrtRecordEvent(end, stream));
    EXPECT_OK(aclrtSynchronizeEvent(end));
    EXPECT_OK(aclrtEventElapsedTime(&milliseconds, start, end));
    std::uint64_t microseconds[2] = {};
    EXPECT_OK(aclrtEventGetTimestamp(start, &microseconds[0]));
    EXPECT_OK(aclrtEventGetTimestamp(end, &microseconds[1]));
    EXPECT_NEAR(microseconds[1] - microseconds[0], 1000 * milliseconds, 1);
    return milliseconds;
  };
  const float small = time_of_copy(1 << 20);
  EXPECT_GT(small, 0);
  EXPECT_FLOAT_EQ(time_of_copy(1 << 20), small);
  EXPECT_NEAR(time_of_copy(4 << 20) / small, 3.5, 1);
}

TEST_F(Acl, ANotifyLetsOneWaitPass) {
  std::uint32_t* word = on_device({0});
  let_go();
  for (const std::uint32_t digit : {1, 2}) {
    hold(stream);
    append_digit(word, digit, stream);
  }
  while (read(word) == Numbers{0}) {
  }
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), 507046);
  EXPECT_EQ(read(word), Numbers{1});
  let_go();
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(word), Numbers{12});
}

TEST_F(Acl, AStreamCanWaitForAValue) {
  const struct {
    std::uint32_t comparison;
    std::uint64_t value, too_early, enough;
  } cases[] = {{ACL_STREAM_WAIT_VALUE_GEQ, 5, 4, 6},
               {ACL_STREAM_WAIT_VALUE_EQ, 5, 6, 5},
               {ACL_STREAM_WAIT_VALUE_AND, 6, 9, 2},
               {ACL_STREAM_WAIT_VALUE_NOR, ~1ULL, 1, 2}};
  std::uint32_t* word = on_device({0, 0});
  for (const auto& [comparison, value, too_early, enough] : cases) {
    EXPECT_OK(aclrtValueWrite(word, too_early, 0, stream));
    EXPECT_OK(aclrtSynchronizeStream(stream));
    EXPECT_OK(aclrtValueWait(word, value, comparison, stream));
    EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), 507046) << comparison;
    EXPECT_OK(aclrtValueWrite(word, enough, 0, nullptr));
    EXPECT_OK(aclrtSynchronizeStream(stream));
  }
}

void append_five(void* word) {
  *static_cast<std::uint32_t*>(word) = *static_cast<std::uint32_t*>(word) * 10 + 5;
}

TEST_F(Acl, HostCodeRunsInItsTurn) {
  std::uint32_t* word = on_device({1});
  std::uint32_t* host = pinned({0});
  const auto round_trip = [&](auto submit) {
    EXPECT_OK(aclrtMemcpyAsync(host, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST, stream));
    EXPECT_OK(submit());
    EXPECT_OK(aclrtMemcpyAsync(word, 4, host, 4, ACL_MEMCPY_HOST_TO_DEVICE, stream));
    append_digit(word, 2, stream);
  };
  round_trip([&] { return aclrtLaunchHostFunc(stream, append_five, host); });
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(word), Numbers{152});

  EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream));
  EXPECT_EQ(aclrtProcessReport(1), 507012);
  round_trip([&] { return aclrtLaunchCallback(append_five, host, ACL_CALLBACK_BLOCK, stream); });
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), 507046);
  EXPECT_OK(aclrtProcessReport(-1));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(word), Numbers{15252});

  EXPECT_OK(aclrtLaunchCallback(append_five, host, ACL_CALLBACK_NO_BLOCK, stream));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_OK(aclrtProcessReport(-1));
  EXPECT_EQ(*host, 15255U);
  EXPECT_OK(aclrtUnSubscribeReport(pthread_self(), stream));
}

}  // namespace
}  // namespace shmsim::test
