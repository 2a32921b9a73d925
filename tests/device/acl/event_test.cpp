#include "tests/device/acl/fixture.h"

namespace shmsim::test {
namespace {

aclrtEvent flagged_event() {
  aclrtEvent made = nullptr;
  EXPECT_OK(aclrtCreateEventWithFlag(&made, ACL_EVENT_SYNC));
  return made;
}

aclrtEvent extended_event() {
  aclrtEvent made = nullptr;
  EXPECT_OK(aclrtCreateEventExWithFlag(&made, ACL_EVENT_SYNC));
  return made;
}

bool is_complete(aclrtEvent event) {
  aclrtEventRecordedStatus status{};
  EXPECT_OK(aclrtQueryEventStatus(event, &status));
  return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
}

TEST_F(Acl, AnEventWaitConcernsTheRecordBeforeIt) {
  std::uint32_t* word = on_device({0});
  aclrtStream other = new_stream();
  aclrtEvent event = new_event();
  hold(stream);
  append_digit(word, 1, stream);
  EXPECT_OK(aclrtRecordEvent(event, stream));
  EXPECT_OK(aclrtStreamWaitEvent(other, event));
  append_digit(word, 2, other);

  EXPECT_FALSE(is_complete(event));
  EXPECT_OK(aclrtRecordEvent(event, nullptr));
  while (!is_complete(event)) {
  }
  EXPECT_OK(aclrtDestroyEvent(event));
  EXPECT_FALSE(finished(other));
  let_go();
  EXPECT_OK(aclrtSynchronizeStream(other));
  EXPECT_EQ(read(word), Numbers{12});
}

TEST_F(Acl, TheMakerOfAnEventDecidesWhatItIsBeforeItsRecord) {
  aclrtEvent plain = new_event();
  aclrtEvent extended = extended_event();
  EXPECT_FALSE(is_complete(plain));
  EXPECT_FALSE(is_complete(flagged_event()));
  EXPECT_TRUE(is_complete(extended));
  EXPECT_EQ(aclrtStreamWaitEvent(stream, plain), 107000);
  EXPECT_OK(aclrtStreamWaitEvent(stream, extended));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_OK(aclrtSynchronizeEvent(plain));

  aclrtEventStatus status{};
  EXPECT_EQ(aclrtQueryEvent(extended, &status), 207000);
  EXPECT_EQ(aclrtResetEvent(extended, stream), 207000);
}

TEST_F(Acl, EachWaitAfterAResetHoldsUntilTheNextRecord) {
  std::uint32_t* word = on_device({0});
  aclrtStream producer = new_stream();
  aclrtEvent event = flagged_event();
  EXPECT_OK(aclrtRecordEvent(event, producer));
  EXPECT_OK(aclrtSynchronizeEvent(event));
  EXPECT_OK(aclrtResetEvent(event, stream));
  EXPECT_FALSE(is_complete(event));
  for (const std::uint32_t digit : {2, 4}) {
    EXPECT_OK(aclrtStreamWaitEvent(stream, event));
    EXPECT_OK(aclrtResetEvent(event, stream));
    append_digit(word, digit, stream);
  }
  for (const std::uint32_t digit : {1, 3}) {
    EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), 507046);
    append_digit(word, digit, producer);
    EXPECT_OK(aclrtRecordEvent(event, producer));
    while (read(word)[0] % 10 != digit + 1) {
    }
  }
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(word), Numbers{1234});
}

TEST_F(Acl, AWaitBeforeItsRecordOrdersTheStreamsOrHangs) {
  const auto wait_first = [](bool record) {
    void* word = nullptr;
    EXPECT_OK(aclrtMalloc(&word, 4, ACL_MEM_MALLOC_HUGE_FIRST));
    aclrtStream consumer = new_stream();
    aclrtEvent event = flagged_event();
    EXPECT_OK(aclrtStreamWaitEvent(consumer, event));
    EXPECT_OK(aclrtMemsetAsync(word, 4, 2, 4, consumer));
    EXPECT_OK(aclrtMemsetAsync(word, 4, 1, 4, nullptr));
    if (record) {
      EXPECT_OK(aclrtRecordEvent(event, nullptr));
    }
    EXPECT_OK(aclrtSynchronizeStream(consumer));
    EXPECT_EQ(read(static_cast<std::uint32_t*>(word)), Numbers{0x02020202});
  };
  const Result ordered = in_child([&] { wait_first(true); }, {"SHMSIM_CHECK=1"});
  EXPECT_EQ(ordered.status, 0) << ordered;
  const Result hung = in_child([&] { wait_first(false); });
  EXPECT_EQ(hung.status, 66) << hung;
  EXPECT_TRUE(contains(hung.err, "an event that had not been recorded")) << hung;
}

TEST_F(Acl, ResettingAPlainEventIsReported) {
  const Result result = in_child([] { EXPECT_OK(aclrtResetEvent(new_event(), nullptr)); });
  EXPECT_TRUE(contains(result.err, "resetting an event of aclrtCreateEvent")) << result;
}

}  // namespace
}  // namespace shmsim::test
