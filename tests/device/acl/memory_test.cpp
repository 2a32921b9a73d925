#include <sys/mman.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "device/base/units.h"
#include "tests/device/acl/fixture.h"

namespace shmsim::test {
namespace {

void* allocate(std::size_t bytes) {
  void* block = nullptr;
  EXPECT_OK(aclrtMalloc(&block, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return block;
}

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  EXPECT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  return free;
}

TEST_F(Acl, BlocksAreAlignedPaddedAndReused) {
  const std::size_t before = free_bytes();
  void* first = allocate(480);
  EXPECT_EQ(before - free_bytes(), 512U);
  void* second = allocate(481);  // 512 and 32 more.
  EXPECT_EQ(before - free_bytes(), 512U + 1024U);
  EXPECT_EQ((raw(gm_address(first)) | raw(gm_address(second))) % 512, 0U);
  EXPECT_OK(aclrtFree(first));
  EXPECT_EQ(allocate(100), first);
  EXPECT_OK(aclrtFree(first));
  EXPECT_OK(aclrtFreeWithDevSync(second));
  EXPECT_OK(aclrtMallocAlign32(&second, 481, ACL_MEM_MALLOC_HUGE_FIRST));
  EXPECT_EQ(before - free_bytes(), 512U);
  EXPECT_OK(aclrtFree(second));
  EXPECT_EQ(free_bytes(), before);
}

TEST_F(Acl, AllOfGmCanBeAllocatedAndNoMore) {
  void* most = allocate(free_bytes() - kMiB);
  void* more = &most;
  EXPECT_EQ(aclrtMalloc(&more, 2 * kMiB, ACL_MEM_MALLOC_HUGE_FIRST), 207001);
  EXPECT_EQ(more, nullptr);
  EXPECT_OK(aclrtFree(most));
}

TEST_F(Acl, ALargeWrittenBlockGoesBackToTheSystem) {
  constexpr std::size_t kBytes = 300 * kMiB;
  void* block = allocate(kBytes);
  const auto resident = [page = to_pointer(GmAddress{round_up(raw(gm_address(block)), 4 * kMiB)})] {
    unsigned char state = 0;
    EXPECT_EQ(mincore(page, 1, &state), 0);
    return (state & 1) != 0;
  };
  EXPECT_FALSE(resident());
  EXPECT_OK(aclrtMemset(block, kBytes, 1, kBytes));
  EXPECT_TRUE(resident());
  EXPECT_OK(aclrtFree(block));
  EXPECT_FALSE(resident());
}

TEST_F(Acl, PointersKnowWhereTheyLive) {
  std::uint32_t* block = on_device({1, 2, 3});
  const std::pair<const void*, aclrtMemLocationType> cases[] = {
      {block + 1, ACL_MEM_LOCATION_TYPE_DEVICE},
      {pinned({1}), ACL_MEM_LOCATION_TYPE_HOST},
      {&block, ACL_MEM_LOCATION_TYPE_UNREGISTERED}};
  for (const auto& [address, expected] : cases) {
    aclrtPtrAttributes attributes{};
    EXPECT_OK(aclrtPointerGetAttributes(address, &attributes));
    EXPECT_EQ(attributes.location.type, expected);
  }
  void* start = nullptr;
  std::size_t bytes = 0;
  EXPECT_OK(aclrtMemGetAddressRange(block + 2, &start, &bytes));
  EXPECT_EQ(start, block);
  EXPECT_EQ(bytes, 12U);
}

TEST_F(Acl, AWrongFreeIsRefusedAndReported) {
  const Result result = in_child([] {
    void* block = allocate(64);
    EXPECT_EQ(aclrtFreeHost(block), 107000);
    EXPECT_EQ(aclrtFree(static_cast<char*>(block) + 32), 107000);
    EXPECT_OK(aclrtFree(block));
    EXPECT_EQ(aclrtFree(block), 107000);
  });
  EXPECT_EQ(result.status, 66) << result;
  EXPECT_EQ(result.out, "");  // Where a failed expectation would show.
  for (const char* text : {"error: the address given to aclrtFreeHost must be freed by aclrtFree",
                           "is not the start of its block", "it was freed before"}) {
    EXPECT_TRUE(contains(result.err, text)) << result;
  }
}

TEST_F(Acl, AWritePastThePagesOfAPinnedBlockIsStoppedBeforeItLands) {
  constexpr std::size_t kBytes = 4 * kMiB;
  const std::map<std::string, std::function<void(void*)>> writes = {
      {"aclrtMemcpy",
       [](void* to) {
         aclrtMemcpy(to, kBytes, allocate(kBytes), kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
       }},
      {"aclrtMemsetAsync", [](void* to) {
         aclrtMemsetAsync(to, kBytes, 0, kBytes, nullptr);
         aclrtSynchronizeDevice();
       }}};
  for (const auto& write : writes) {
    const Result result = in_child([&] { write.second(pinned({0})); });
    EXPECT_EQ(result.status, 66) << result;
    EXPECT_TRUE(contains(result.err, "writes 4194300 bytes past the end of a pinned block in " +
                                         write.first + " [out-of-bounds]"))
        << result;
    EXPECT_TRUE(contains(result.err, "aclrtMallocHost allocated its 4 bytes here")) << result;
  }
}

TEST_F(Acl, FreeTakesPinnedMemoryWithAWarning) {
  const Result result = in_child([&] { EXPECT_OK(aclrtFree(pinned({0}))); });
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_TRUE(contains(result.err, "must be freed by aclrtFreeHost")) << result;
}

TEST_F(Acl, OnlyMemoryThatIsNewToTheProgramIsZero) {
  auto* block = static_cast<std::uint32_t*>(allocate(8));
  EXPECT_EQ(read(block, 2), Numbers(2));
  EXPECT_OK(aclrtMemsetD32(block, 4, 42, 1));
  EXPECT_OK(aclrtFree(block));
  ASSERT_EQ(allocate(8), block);
  const Numbers reused = read(block, 2);
  EXPECT_NE(reused[0], 42U);
  EXPECT_NE(reused[1], 0U);
}

TEST_F(Acl, CopiesAndFillsMoveExactlyTheirBytes) {
  Numbers expected(50'000);
  std::iota(expected.begin(), expected.end(), 0);
  std::uint32_t* source = on_device(expected);
  std::uint32_t* block = on_device(Numbers(expected.size()));
  EXPECT_OK(aclrtMemcpy(block, 200'000, source, 200'000, ACL_MEMCPY_HOST_TO_HOST));
  EXPECT_OK(aclrtMemset(block + 1, 8, 0x1AB, 5));
  EXPECT_OK(aclrtMemsetD32Async(block + 5, 160'000, 0x01020304, 40'000, stream));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  expected[1] = 0xABABABAB;
  expected[2] = 0xAB;
  std::fill_n(expected.begin() + 5, 40'000, 0x01020304);
  EXPECT_EQ(read(block, expected.size()), expected);
}

TEST_F(Acl, CopiesInTwoDimensionsSkipTheGaps) {
  std::uint32_t* block = on_device(Numbers(8));
  std::uint32_t* host = pinned({1, 2, 9, 3, 4, 9});
  EXPECT_OK(aclrtMemcpy2d(block, 16, host, 12, 8, 2, ACL_MEMCPY_HOST_TO_DEVICE));
  EXPECT_EQ(read(block, 8), (Numbers{1, 2, 0, 0, 3, 4, 0, 0}));
  EXPECT_OK(aclrtMemcpy2dAsync(host, 4, block + 1, 16, 4, 2, ACL_MEMCPY_DEVICE_TO_HOST, stream));
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(Numbers(host, host + 3), (Numbers{2, 4, 9}));
}

TEST_F(Acl, OnlyCopiesOfPinnedMemoryAreAsynchronous) {
  std::uint32_t* word = on_device({5});
  std::uint32_t* late = pinned({0});
  hold(stream);
  append_digit(word, 6, stream);
  EXPECT_OK(aclrtMemcpyAsync(late, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST, stream));
  EXPECT_EQ(read(word), Numbers{5});
  EXPECT_EQ(*late, 0U);
  let_go();
  std::uint32_t pageable = 0;
  EXPECT_OK(aclrtMemcpyAsync(&pageable, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST, stream));
  EXPECT_EQ(pageable, 56U);
  EXPECT_EQ(*late, 56U);
}

TEST_F(Acl, ReservedAddressesBecomeASecondNameForMemory) {
  std::uint32_t* words = on_device({1, 2});
  void* reserved = nullptr;
  EXPECT_OK(aclrtReserveMemAddress(&reserved, 2 * kMiB, 0, nullptr, 0));
  auto* alias = static_cast<std::uint32_t*>(reserved);
  EXPECT_EQ(aclrtMemset(alias, 4, 0, 4), 107000);
  EXPECT_EQ(aclrtUnmapMem(alias), 107000);
  EXPECT_EQ(aclrtMemMapSelectedLink(alias + 1, 8, words, ACL_RT_MEM_LINK_IDX_1), 107000);
  EXPECT_OK(aclrtMemMapSelectedLink(alias, 2 * kMiB, words, ACL_RT_MEM_LINK_IDX_1));
  append_digit(alias + 1, 3, stream);
  EXPECT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(read(words, 2), (Numbers{1, 23}));
  EXPECT_EQ(read(alias, 2), (Numbers{1, 23}));
  EXPECT_EQ(aclrtReleaseMemAddress(alias), 107000);
  EXPECT_OK(aclrtUnmapMem(alias));
  EXPECT_OK(aclrtReleaseMemAddress(alias));
}

TEST_F(Acl, FreeingPinnedMemoryUnderACopyIsAnError) {
  const Result result = in_child([] {
    aclrtNotify gate = nullptr;
    void* host = nullptr;
    aclrtCreateNotify(&gate, 0);
    aclrtMallocHost(&host, 4);
    aclrtWaitAndResetNotify(gate, nullptr, 0);
    aclrtMemcpyAsync(host, 4, allocate(4), 4, ACL_MEMCPY_DEVICE_TO_HOST, nullptr);
    aclrtFreeHost(host);
    aclrtRecordNotify(gate, new_stream());
    aclrtSynchronizeDevice();
  });
  EXPECT_EQ(result.status, 66) << result;
  EXPECT_TRUE(contains(result.err, "[use-after-free]")) << result;
}

}  // namespace
}  // namespace shmsim::test
