// Work that is still in flight when its stream, context or device goes, or when other work fails.
#include "device/core/core.h"
#include "device/core/perform.h"
#include "tests/device/acl/fixture.h"

namespace shmsim::test {
namespace {

// Marks the second word, and waits for the first.
void await_word(const void* arguments) {
  std::uint32_t* words = *static_cast<std::uint32_t* const*>(arguments);
  shmsim_store(words + 1, 1, 4, abi::kBypassCache);
  Core& core = Core::current();
  const auto what = [] { return std::string("waiting for the test"); };
  wait_for_memory(core.agent(), core.device(), {gm_address(words), 4}, {core.site(), what},
                  [](std::span<const std::byte> bytes) { return bytes[0] != std::byte{}; });
  shmsim_store(words + 2, 1, 4, abi::kBypassCache);
}

const abi::Kernel kAwaitWord = kernel_of(await_word);
const abi::Kernel kTrap = kernel_of([](const void*) { Core::current().trap("on purpose"); });
constexpr std::uint32_t kMoreBlocksThanCores = 100;

TEST_F(Acl, AStreamDestroyedByForceStopsItsKernelAndFreesItsCores) {
  for (const char* variable : {"SHMSIM_CHECK=0", "SHMSIM_SEED=3"}) {
    expect_in_child(
        [&] {
          std::uint32_t* words = on_device({0, 0, 0, 0});
          aclrtStream stuck = new_stream();
          launch(kAwaitWord, kMoreBlocksThanCores, stuck, words);
          append_digit(words + 3, 9, stuck);
          while (read(words + 1) == Numbers{0}) {
          }
          EXPECT_OK(aclrtDestroyStreamForce(stuck));
          append_digit(words, 1, nullptr);
          EXPECT_OK(aclrtSynchronizeDevice());
          EXPECT_EQ(read(words, 4), (Numbers{1, 1, 0, 0}));
        },
        {variable});
  }
}

TEST_F(Acl, WhatAStoppedKernelDidComesBeforeTheHost) {
  expect_in_child(
      [&] {
        std::uint32_t* words = on_device({0, 0, 0});
        aclrtStream stuck = new_stream();
        launch(kAwaitWord, 1, stuck, words);
        EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stuck, 1), 507046);
        EXPECT_OK(aclrtDestroyStreamForce(stuck));
        EXPECT_OK(aclrtMemset(words, 12, 0, 12));
        EXPECT_OK(aclrtFree(words));
      },
      {"SHMSIM_CHECK=1"});
}

TEST_F(Acl, AnAbortedStreamLosesItsWorkAndTakesMore) {
  std::uint32_t* words = on_device({0, 0});
  aclrtEvent event = new_event();
  EXPECT_OK(aclrtValueWait(words, 7, ACL_STREAM_WAIT_VALUE_EQ, stream));
  append_digit(words, 9, stream);
  EXPECT_OK(aclrtRecordEvent(event, stream));
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream, 1), 507046);
  EXPECT_OK(aclrtStreamAbort(stream));
  EXPECT_EQ(aclrtSynchronizeEvent(event), 107023);
  append_digit(words, 1, stream);
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(words), Numbers{1});
}

TEST_F(Acl, AGraphIsStoppedOnAllItsBranches) {
  std::uint32_t* words = on_device({0, 0, 0});
  aclrtStream side = new_stream();
  aclrtEvent event = new_event();
  aclmdlRI graph = nullptr;
  EXPECT_OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  EXPECT_OK(aclrtRecordEvent(event, stream));
  EXPECT_OK(aclrtStreamWaitEvent(side, event));
  launch(kAwaitWord, 1, side, words);
  EXPECT_OK(aclrtRecordEvent(event, side));
  EXPECT_OK(aclrtStreamWaitEvent(stream, event));
  EXPECT_OK(aclmdlRICaptureEnd(stream, &graph));
  EXPECT_OK(aclmdlRIExecuteAsync(graph, stream));
  while (read(words + 1) == Numbers{0}) {
  }
  EXPECT_OK(aclrtDestroyStreamForce(stream));
  append_digit(words, 1, nullptr);
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_EQ(read(words, 3), (Numbers{1, 1, 0}));
}

TEST_F(Acl, StopOnFailureHaltsTheWholeContextAndNoOther) {
  std::uint32_t* word = on_device({0});
  aclrtStream failing = new_stream();
  aclrtStream waiting = new_stream();
  aclrtEvent event = new_event();
  EXPECT_OK(aclrtSetStreamFailureMode(stream, ACL_STOP_ON_FAILURE));
  EXPECT_EQ(aclrtSetStreamFailureMode(stream, ACL_CONTINUE_ON_FAILURE), 207000);
  hold(failing);
  launch(kTrap, 1, failing, 0);
  EXPECT_OK(aclrtRecordEvent(event, failing));
  EXPECT_OK(aclrtStreamWaitEvent(waiting, event));
  append_digit(word, 9, waiting);
  let_go();
  EXPECT_EQ(aclrtSynchronizeEvent(event), 507035);
  EXPECT_EQ(aclrtSynchronizeStream(waiting), 507035);
  EXPECT_EQ(aclrtMemsetAsync(word, 4, 1, 4, nullptr), 507035);

  aclrtContext other = nullptr;
  EXPECT_OK(aclrtCreateContext(&other, 0));
  append_digit(word, 1, nullptr);
  EXPECT_OK(aclrtDestroyContext(other));
  EXPECT_EQ(read(word), Numbers{1});
}

TEST_F(Acl, WorkInFlightOutlastsFinalizeAndEndsBeforeTheReset) {
  expect_in_child([&] {
    EXPECT_OK(aclInit(nullptr));
    std::uint32_t* word = on_device({0});
    std::uint32_t* result = pinned({0});
    hold(nullptr);
    append_digit(word, 7, nullptr);
    EXPECT_OK(aclrtMemcpyAsync(result, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST, nullptr));
    EXPECT_OK(aclFinalize());
    let_go();
    EXPECT_OK(aclrtResetDevice(0));
    EXPECT_EQ(*result, 7U);
  });
}

TEST_F(Acl, ACaptureEndsWithItsContext) {
  std::uint32_t* word = on_device({3});
  aclrtContext context = nullptr;
  EXPECT_OK(aclrtCreateContext(&context, 0));
  EXPECT_OK(aclmdlRICaptureBegin(new_stream(), ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  EXPECT_OK(aclrtDestroyContext(context));
  EXPECT_EQ(read(word), Numbers{3});  // A capture would forbid this copy.
}

}  // namespace
}  // namespace shmsim::test
