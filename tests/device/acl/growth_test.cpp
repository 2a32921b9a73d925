#include "tests/device/acl/fixture.h"
#include "tests/support/c_library.h"

namespace shmsim::test {
namespace {

// The smallest record that a round could leave behind takes 32 bytes of the heap.
void expect_no_growth(const std::function<void()>& round) {
  constexpr std::size_t kRounds = 1000;
  const auto heap_after_rounds = [&] {
    for (std::size_t i = 0; i < kRounds; ++i) {
      round();
    }
    const auto heap = shmsim::test::heap_use();
    return heap.in_arenas + heap.mapped;
  };
  const std::size_t warm = heap_after_rounds();
  EXPECT_LT(heap_after_rounds(), warm + 16 * kRounds);
}

TEST_F(Acl, EventsNotifiesAndGraphsLeaveNothingBehind) {
  std::uint32_t* word = on_device({0});
  expect_no_growth([&] {
    aclrtEvent event = new_event();
    aclrtNotify notify = nullptr;
    aclmdlRI graph = nullptr;
    EXPECT_OK(aclrtCreateNotify(&notify, 0));
    EXPECT_OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
    EXPECT_OK(aclrtMemsetAsync(word, 4, 0, 4, stream));
    EXPECT_OK(aclmdlRICaptureEnd(stream, &graph));
    EXPECT_OK(aclmdlRIExecuteAsync(graph, stream));
    EXPECT_OK(aclrtRecordNotify(notify, stream));
    EXPECT_OK(aclrtRecordEvent(event, stream));
    EXPECT_OK(aclrtSynchronizeEvent(event));
    EXPECT_OK(aclmdlRIDestroy(graph));
    EXPECT_OK(aclrtDestroyNotify(notify));
    EXPECT_OK(aclrtDestroyEvent(event));
  });
}

TEST_F(Acl, SubscribersLeaveNothingBehind) {
  std::uint64_t thread = 0;
  expect_no_growth([&] {
    EXPECT_OK(aclrtSubscribeReport(++thread, stream));
    EXPECT_OK(aclrtLaunchCallback([](void*) {}, nullptr, ACL_CALLBACK_NO_BLOCK, stream));
    EXPECT_OK(aclrtSynchronizeStream(stream));
    EXPECT_OK(aclrtUnSubscribeReport(thread, stream));
  });
}

TEST_F(Acl, AResetLeavesNothingOfWhatWasNotDestroyed) {
  expect_no_growth([] {
    aclrtNotify notify = nullptr;
    EXPECT_OK(aclrtCreateNotify(&notify, 0));
    new_event();
    on_device({1});
    EXPECT_OK(aclrtResetDevice(0));
    EXPECT_OK(aclrtSetDevice(0));
  });
}

}  // namespace
}  // namespace shmsim::test
