#include <thread>

#include "tests/device/acl/fixture.h"
#include "tests/support/files.h"

extern "C" int round_trip_from_c(int value);

namespace shmsim::test {
namespace {

TEST_F(Acl, WorksFromC) { EXPECT_EQ(round_trip_from_c(1234), 1234); }

TEST_F(Acl, InitAndFinalizeAlternate) {
  const TemporaryDirectory folder;
  EXPECT_EQ(aclInit((folder / "absent.json").c_str()), 100003);
  EXPECT_EQ(aclInit(folder.write("bad.json", "{").c_str()), 100006);
  EXPECT_OK(aclInit(folder.write("as saved.json", "\xEF\xBB\xBF{\r\n}\r\n").c_str()));
  EXPECT_EQ(aclInit(nullptr), 100002);
  EXPECT_OK(aclFinalize());
  EXPECT_EQ(aclFinalize(), 100037);
  EXPECT_OK(aclInit(nullptr));
  EXPECT_EQ(aclInit(nullptr), 100002);
  std::uint64_t left = 0;
  EXPECT_OK(aclFinalizeReference(&left));
  EXPECT_EQ(left, 1U);
  EXPECT_OK(aclFinalizeReference(nullptr));
  EXPECT_EQ(aclFinalize(), 100037);
}

TEST_F(Acl, ADefaultDeviceServesThreadsThatSetNone) {
  const TemporaryDirectory folder;
  const auto init = [&](const std::string& device) {
    const std::string text = R"({"defaultDevice": {"default_device": )" + device + "}}";
    return aclInit(folder.write("acl.json", text).c_str());
  };
  const auto device_of_new_thread = [] {
    std::int32_t device = -1;
    std::thread([&] { aclrtGetDevice(&device); }).join();
    return device;
  };
  EXPECT_EQ(init(R"("three")"), 100000);
  EXPECT_OK(init(R"("3")"));
  EXPECT_EQ(device_of_new_thread(), 3);
  EXPECT_OK(aclFinalize());
  EXPECT_EQ(device_of_new_thread(), -1);
  EXPECT_OK(aclrtResetDevice(3));
}

TEST_F(Acl, WrongCallsReturnTheDocumentedCodes) {
  void* out = nullptr;
  std::uint32_t* block = on_device({0, 0, 0, 0});
  std::uint32_t host[4] = {};
  aclrtStream dead_stream = new_stream();
  aclrtEvent dead_event = new_event();
  aclrtStream default_stream = nullptr;
  aclrtContext default_context = nullptr;
  aclrtEvent bare_event = nullptr;
  float time = 0;
  EXPECT_OK(aclrtDestroyStream(dead_stream));
  EXPECT_OK(aclrtDestroyEvent(dead_event));
  EXPECT_OK(aclrtCtxGetCurrentDefaultStream(&default_stream));
  EXPECT_OK(aclrtGetCurrentContext(&default_context));
  EXPECT_OK(aclrtCreateEventWithFlag(&bare_event, ACL_EVENT_CAPTURE_STREAM_PROGRESS));
  constexpr aclrtMemMallocPolicy kPolicy = ACL_MEM_MALLOC_HUGE_FIRST;
  constexpr aclrtMemcpyKind kIn = ACL_MEMCPY_HOST_TO_DEVICE;

  const std::pair<aclError, aclError> cases[] = {
      {aclrtSetDevice(-1), 107001},
      {aclrtSetDevice(1 << 20), 107001},
      {aclrtCreateStream(nullptr), 100000},
      {aclrtCreateStreamWithConfig(&out, 0, 0x4), 207000},
      {aclrtCreateStreamWithConfig(&out, 0, 0x10000), 0},
      {aclrtDestroyStream(nullptr), 100000},
      {aclrtDestroyStream(dead_stream), 107017},
      {aclrtDestroyStream(default_stream), 107000},
      {aclrtDestroyContext(default_context), 107000},
      {aclrtSynchronizeStream(dead_stream), 107017},
      {aclrtSynchronizeStream(bare_event), 107017},
      {aclrtSynchronizeStreamWithTimeout(stream, -2), 107000},
      {aclrtSynchronizeStreamWithTimeout(stream, 0), 107000},
      {aclrtSynchronizeDeviceWithTimeout(0), 107000},
      {aclrtSynchronizeEventWithTimeout(bare_event, 0), 107000},
      {aclrtRecordEvent(dead_event, stream), 107017},
      {aclrtStreamWaitEvent(stream, bare_event), 107000},
      {aclrtEventElapsedTime(&time, new_event(), new_event()), 107006},
      {aclrtMalloc(&out, 0, kPolicy), 100000},
      {aclrtMalloc(nullptr, 8, kPolicy), 100000},
      {aclrtMalloc(&out, std::size_t{1} << 42, kPolicy), 207001},
      {aclrtMalloc(&out, SIZE_MAX, kPolicy), 207001},
      {aclrtMallocHost(&out, SIZE_MAX), 207001},
      {aclrtFree(nullptr), 100000},
      {aclrtMemcpy(block, 8, host, 16, kIn), 107000},
      {aclrtMemcpy(nullptr, 16, host, 16, kIn), 100000},
      {aclrtMemcpy(block, SIZE_MAX, host, SIZE_MAX, kIn), 107000},
      {aclrtMemcpy(block, 0, nullptr, 0, kIn), 0},
      {aclrtMemcpyAsync(host, 8, host + 2, 8, ACL_MEMCPY_HOST_TO_HOST, stream), 207000},
      {aclrtMemcpy2d(block, 4, host, 8, 8, 2, kIn), 100000},
      {aclrtMemcpy2d(block, 4, block + 2, 4, 4, 2, ACL_MEMCPY_DEVICE_TO_DEVICE), 100000},
      {aclrtMemcpy2dAsync(block, 8, host, 8, 8, 2, ACL_MEMCPY_HOST_TO_HOST, stream), 100000},
      {aclrtMemcpy2dAsync(block, 1, host, 1, 1, 5242881, kIn, stream), 100000},
      {aclrtMemcpyAsync(block, 8, host, 8, ACL_MEMCPY_DEVICE_TO_HOST, stream), 107000},
      {aclrtMemcpyAsync(host, 8, block, 8, kIn, stream), 107000},
      {aclrtMemcpyAsync(block, 8, host, 8, ACL_MEMCPY_DEFAULT, stream), 0},
      {aclrtMemsetD32(host, 16, 0, 4), 100000},
      {aclrtMemset(block, 8, 0, 16), 107000},
      {aclrtMemsetD32(block, 16, 0, SIZE_MAX / 2), 100000},
      {aclrtCmoAsync(host, 16, ACL_RT_CMO_TYPE_PREFETCH, stream), 107000},
      {aclrtCmoAsync(block, 16, ACL_RT_CMO_TYPE_FLUSH, stream), 207000},
      {aclrtValueWrite(block + 1, 0, 0, stream), 107008},
      {aclrtDeviceEnablePeerAccess(0, 0), 100000},
      {aclrtLaunchHostFunc(stream, nullptr, nullptr), 100000},
      {aclrtLaunchCallback([](void*) {}, nullptr, ACL_CALLBACK_BLOCK, stream), 107015},
      {aclrtProcessReport(1), 107012},
      {aclmdlRICaptureEnd(stream, &out), 107029},
  };
  for (std::size_t row = 0; row < std::size(cases); ++row) {
    EXPECT_EQ(cases[row].first, cases[row].second) << "row " << row;
  }
}

TEST_F(Acl, EachThreadHasItsLastErrorAndReadingClearsIt) {
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  aclrtSetDevice(-3);
  EXPECT_OK(aclrtSynchronizeDevice());
  std::thread([] { EXPECT_OK(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL)); }).join();
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), 107001);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 107001);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 0);
  EXPECT_EQ(recent_message(),
            "aclrtSetDevice failed with 107001: there is no device -3; they are 0 to 16383");
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
}

TEST_F(Acl, ANewThreadNeedsAContext) {
  aclrtContext context = nullptr;
  EXPECT_OK(aclrtGetCurrentContext(&context));
  std::uint32_t* word = on_device({0});
  std::thread([&] {
    void* block = nullptr;
    std::uint32_t host = 0;
    aclrtStreamStatus status{};
    aclrtFloatOverflowMode mode{};
    const aclError codes[] = {aclrtMalloc(&block, 8, ACL_MEM_MALLOC_HUGE_FIRST),
                              aclrtMallocHost(&block, 8),
                              aclrtFree(word),
                              aclrtMemcpy(&host, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST),
                              aclrtMemcpy2d(&host, 4, word, 4, 4, 1, ACL_MEMCPY_DEVICE_TO_HOST),
                              aclrtMemset(word, 4, 1, 4),
                              aclrtMemsetAsync(word, 4, 1, 4, stream),
                              aclrtSynchronizeStream(stream),
                              aclrtStreamQuery(stream, &status),
                              aclrtDestroyStream(stream),
                              aclrtDestroyStreamForce(stream),
                              aclrtGetDeviceSatMode(&mode)};
    for (const aclError& code : codes) {
      EXPECT_EQ(code, 107002) << "call " << &code - codes;
    }
    EXPECT_OK(aclrtSetCurrentContext(context));
    append_digit(word, 4, stream);
  }).join();
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(word), Numbers{4});
}

TEST_F(Acl, TheLastResetTakesAllThatTheDeviceHas) {
  std::size_t free_before = 0;
  std::size_t free_after = 0;
  std::size_t total = 0;
  EXPECT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free_before, &total));
  std::uint32_t* word = on_device({5});
  aclrtEvent event = new_event();
  std::int32_t device = -1;
  EXPECT_OK(aclrtSetDevice(0));
  EXPECT_OK(aclrtResetDevice(0));
  EXPECT_EQ(read(word), Numbers{5});
  EXPECT_OK(aclrtResetDevice(0));
  EXPECT_EQ(aclrtGetDevice(&device), 107002);
  EXPECT_EQ(aclrtResetDevice(0), 107002);

  EXPECT_OK(aclrtSetDevice(0));
  EXPECT_EQ(aclrtSynchronizeStream(stream), 107017);
  EXPECT_EQ(aclrtRecordEvent(event, nullptr), 107017);
  EXPECT_EQ(aclrtMemset(word, 4, 0, 4), 107000);
  EXPECT_TRUE(contains(recent_message(), "freed when it is reset"));
  EXPECT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free_after, &total));
  EXPECT_EQ(free_after, free_before);
}

TEST_F(Acl, AStreamTakesWorkOnlyInItsOwnContext) {
  std::uint32_t* word = on_device({0});
  aclrtContext context = nullptr;
  EXPECT_OK(aclrtCreateContext(&context, 0));
  EXPECT_EQ(aclrtMemsetAsync(word, 4, 1, 4, stream), 107003);
  EXPECT_EQ(aclrtDestroyStream(stream), 107003);
  EXPECT_EQ(aclrtDestroyStreamForce(stream), 107003);
  EXPECT_OK(aclrtDestroyContext(context));
  EXPECT_OK(aclrtMemsetAsync(word, 4, 1, 4, stream));
}

TEST_F(Acl, AKernelCannotReachADeviceThatIsNoPeer) {
  const Result result = in_child([] {
    std::uint32_t* far = on_device({7});
    EXPECT_OK(aclrtSetDevice(1));
    append_digit(far, 1, nullptr);
    aclrtSynchronizeDevice();
  });
  EXPECT_EQ(result.status, 66) << result;
  EXPECT_TRUE(contains(result.err, "of device 1 reads the memory of device 0")) << result;
}

TEST_F(Acl, TwoDevicesExchangeDataOnceTheyArePeers) {
  std::int32_t answer = 0;
  EXPECT_OK(aclrtSetDevice(5));
  EXPECT_OK(aclrtGetDevice(&answer));
  EXPECT_EQ(answer, 5);
  std::uint32_t* far = on_device({7});
  EXPECT_OK(aclrtSetDevice(0));
  std::uint32_t* near = on_device({0});
  EXPECT_EQ(aclrtMemcpy(near, 4, far, 4, ACL_MEMCPY_DEVICE_TO_DEVICE), 107000);

  EXPECT_OK(aclrtDeviceCanAccessPeer(&answer, 0, 5));
  EXPECT_EQ(answer, 1);
  EXPECT_OK(aclrtDeviceEnablePeerAccess(5, 0));
  append_digit(far, 1, stream);
  EXPECT_OK(aclrtMemcpyAsync(near, 4, far, 4, ACL_MEMCPY_DEVICE_TO_DEVICE, stream));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(near), Numbers{71});

  EXPECT_OK(aclrtDeviceDisablePeerAccess(5));
  EXPECT_OK(aclrtDevicePeerAccessStatus(0, 5, &answer));
  EXPECT_EQ(answer, 0);
  EXPECT_OK(aclrtResetDevice(5));
}

}  // namespace
}  // namespace shmsim::test
