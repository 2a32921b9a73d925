#include <thread>

#include "tests/device/acl/fixture.h"
#include "tests/support/files.h"

namespace shmsim::test {
namespace {

TEST_F(Acl, CapturedWorkRunsOnlyWhenTheGraphDoes) {
  std::uint32_t* word = on_device({0});
  std::uint32_t* host = pinned({0});
  aclmdlRI graph = nullptr;
  aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  EXPECT_OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
  append_digit(word, 1, stream);
  append_digit(word, 2, stream);
  EXPECT_OK(aclrtMemcpyAsync(host, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST, stream));
  EXPECT_OK(aclmdlRICaptureGetInfo(stream, &status, &graph));
  EXPECT_EQ(status, ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 107027);
  EXPECT_EQ(aclmdlRIExecuteAsync(graph, nullptr), 107026);
  EXPECT_OK(aclmdlRICaptureEnd(stream, &graph));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(word), Numbers{0});

  const TemporaryDirectory folder;
  EXPECT_OK(aclmdlRIDebugJsonPrint(graph, (folder / "graph.json").c_str(), 0));
  EXPECT_EQ(count(read_file(folder / "graph.json"), "\"test_kernel\""), 2);

  EXPECT_OK(aclmdlRIExecute(graph, -1));
  append_digit(word, 9, stream);
  EXPECT_OK(aclmdlRIExecuteAsync(graph, stream));
  EXPECT_OK(aclmdlRIDestroy(graph));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(*host, 12912U);
}

TEST_F(Acl, EventsBringOtherStreamsIntoACapture) {
  std::uint32_t* word = on_device({0});
  aclrtStream side = new_stream();
  aclrtEvent event = new_event();
  aclmdlRI graph = nullptr;
  const auto fork_off = [&] {
    EXPECT_OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
    append_digit(word, 1, stream);
    EXPECT_OK(aclrtRecordEvent(event, stream));
    EXPECT_OK(aclrtStreamWaitEvent(side, event));
    append_digit(word, 2, side);
  };
  fork_off();
  EXPECT_EQ(aclrtSynchronizeEvent(event), 107028);
  EXPECT_EQ(aclmdlRICaptureEnd(side, &graph), 107036);
  EXPECT_EQ(aclmdlRICaptureEnd(stream, &graph), 107025);

  fork_off();
  EXPECT_OK(aclrtRecordEvent(event, side));
  EXPECT_OK(aclrtStreamWaitEvent(stream, event));
  append_digit(word, 3, stream);
  EXPECT_OK(aclmdlRICaptureEnd(stream, &graph));
  EXPECT_OK(aclmdlRIExecuteAsync(graph, side));
  EXPECT_OK(aclmdlRIExecuteAsync(graph, side));
  EXPECT_OK(aclrtSynchronizeStream(side));
  EXPECT_EQ(read(word), Numbers{123123});
  EXPECT_OK(aclmdlRIDestroy(graph));
}

TEST_F(Acl, TheCaptureModeSaysWhoMayCopyAtOnce) {
  const struct {
    aclmdlRICaptureMode mode;
    aclError here, elsewhere;
  } cases[] = {{ACL_MODEL_RI_CAPTURE_MODE_GLOBAL, 107030, 107030},
               {ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL, 107030, 0},
               {ACL_MODEL_RI_CAPTURE_MODE_RELAXED, 0, 0}};
  std::uint32_t* word = on_device({0});
  for (const auto& each : cases) {
    aclmdlRI graph = nullptr;
    EXPECT_OK(aclmdlRICaptureBegin(stream, each.mode));
    EXPECT_EQ(aclrtMemset(word, 4, 0, 4), each.here);
    std::thread([&] {
      EXPECT_OK(aclrtSetDevice(0));
      EXPECT_EQ(aclrtMemset(word, 4, 0, 4), each.elsewhere);
    }).join();
    aclmdlRICaptureMode mode = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
    EXPECT_OK(aclmdlRICaptureThreadExchangeMode(&mode));
    EXPECT_OK(aclrtMemset(word, 4, 0, 4));
    EXPECT_OK(aclmdlRICaptureThreadExchangeMode(&mode));
    EXPECT_OK(aclmdlRICaptureEnd(stream, &graph));
    EXPECT_OK(aclmdlRIDestroy(graph));
  }
}

}  // namespace
}  // namespace shmsim::test
