// The symmetric heap, and teams as the host sees them.
#include <algorithm>
#include <array>

#include "shmsim/testing.h"

namespace shmsim::test {
namespace {

using testing::Buffer;

constexpr std::size_t kMebibyte = 1 << 20;

std::ptrdiff_t offset_of(void* block, aclshmem_mem_type_t side = DEVICE_SIDE) {
  return static_cast<char*>(block) - static_cast<char*>(aclshmemx_get_heap_base(side));
}

SHMSIM_TEST(Heap, IsLaidOutAsOnTheCards, pes(2).heap_bytes(2 * kMebibyte)) {
  void* first = aclshmem_malloc(1);
  void* second = aclshmem_malloc(17);
  EXPECT_EQ(offset_of(first), 5'374'464);
  EXPECT_EQ(offset_of(second), 5'374'480);
  EXPECT_EQ(static_cast<char*>(aclshmem_ptr(first, 1)) - static_cast<char*>(aclshmem_ptr(first, 0)),
            1 << 30);
  aclshmem_free(first);
  aclshmem_free(second);
  EXPECT_EQ(aclshmem_malloc(2 * kMebibyte + 916'992 + 1), nullptr);
  EXPECT_EQ(aclshmem_malloc(2 * kMebibyte + 916'992), first);
}

SHMSIM_TEST(Heap, RefusesWhatItCannotGive, pes(2)) {
  EXPECT_EQ(aclshmem_malloc(0), nullptr);
  EXPECT_EQ(aclshmem_malloc(SIZE_MAX), nullptr);
  EXPECT_EQ(aclshmem_calloc(SIZE_MAX / 2 + 2, 2), nullptr);
  EXPECT_EQ(aclshmem_align(48, 16), nullptr);
  EXPECT_EQ(aclshmem_align(0, 16), nullptr);
  aclshmem_free(nullptr);
  EXPECT_EQ(offset_of(aclshmem_align(kMebibyte, 16)), 6 << 20);
}

SHMSIM_TEST(Heap, CallocClearsABlockThatWasUsed, pes(2).check(false)) {
  for (const auto side : {DEVICE_SIDE, HOST_SIDE}) {
    auto* used = static_cast<char*>(aclshmemx_malloc(kMebibyte, side));
    Buffer(used + 300'000, 100'000).write(std::vector<char>(100'000, 'x'));
    Buffer(used + kMebibyte - 1, 1).write({'x'});
    aclshmemx_free(used, side);
    ASSERT_EQ(aclshmemx_calloc(kMebibyte, 1, side), used);
    EXPECT_TRUE(Buffer(used, kMebibyte).read() == std::vector<char>(kMebibyte));
    EXPECT_EQ(offset_of(aclshmemx_align(4096, 1, side), side) % 4096, 0);
  }
}

SHMSIM_TEST(Heap, ReachesPast4GiB, pes(2).heap_bytes(std::uint64_t{5} << 30)) {
  auto* last =
      static_cast<int64_t*>(aclshmem_malloc(std::size_t{5} << 30)) + (std::size_t{5} << 27) - 1;
  aclshmem_int64_p(last, 40 + pe.id(), pe.right());
  aclshmem_barrier_all();
  EXPECT_EQ(aclshmem_int64_g(last, pe.id()), 40 + pe.left());
}

SHMSIM_TEST(Heap, ReportsUnequalSizes, pes(3).check(false).expect_finding("collective-mismatch")) {
  EXPECT_EQ(aclshmem_malloc(pe.id() == 2 ? 65 : 64), nullptr);
  EXPECT_EQ(offset_of(aclshmem_malloc(64)), 5'374'464);
}

SHMSIM_TEST(Heap, SurvivesWrongFrees, pes(2).check(false).expect_finding("api-misuse")) {
  auto* block = static_cast<char*>(aclshmem_malloc(64));
  aclshmem_free(block + 16);
  aclshmemx_free(block, HOST_SIDE);
  EXPECT_EQ(aclshmem_malloc(64), block + 64);
  aclshmem_free(block);
  aclshmem_free(block);
  EXPECT_EQ(aclshmem_malloc(64), block);
  EXPECT_EQ(aclshmem_malloc(64), block + 128);
}

std::vector<int> members_of(aclshmem_team_t team) {
  std::vector<int> members;
  for (int rank = 0; rank < aclshmem_team_n_pes(team); ++rank) {
    members.push_back(aclshmem_team_translate_pe(team, rank, ACLSHMEM_TEAM_WORLD));
  }
  return members;
}

SHMSIM_TEST(Teams, SplitIntoRowsAndColumns, pes(5)) {
  const std::vector<int> rows[] = {{0, 1, 2}, {3, 4}};
  const std::vector<int> columns[] = {{0, 3}, {1, 4}, {2}};
  aclshmem_team_t row = 0;
  aclshmem_team_t column = 0;
  ASSERT_EQ(aclshmem_team_split_2d(ACLSHMEM_TEAM_WORLD, 3, &row, &column), 0);
  EXPECT_EQ(members_of(row), rows[pe.id() / 3]);
  EXPECT_EQ(members_of(column), columns[pe.id() % 3]);
  EXPECT_EQ(aclshmem_team_translate_pe(row, aclshmem_team_my_pe(row), column), pe.id() / 3);
  EXPECT_EQ(aclshmem_team_translate_pe(row, (pe.id() % 3 + 1) % aclshmem_team_n_pes(row), column),
            -1);
  aclshmem_barrier(row);
  aclshmem_barrier(column);
}

SHMSIM_TEST(Teams, RefuseBadSplits, pes(2)) {
  aclshmem_team_t team = 0;
  for (const auto [start, stride, size] :
       {std::array{-1, 1, 1}, {0, 0, 2}, {0, 1, 0}, {1, 1, 2}, {1, INT_MAX, INT_MAX}}) {
    EXPECT_EQ(aclshmem_team_split_strided(ACLSHMEM_TEAM_WORLD, start, stride, size, &team),
              ACLSHMEM_INVALID_PARAM);
    EXPECT_EQ(team, ACLSHMEM_TEAM_INVALID);
  }
  EXPECT_EQ(aclshmem_team_split_strided(team, 0, 1, 1, &team), ACLSHMEM_INVALID_PARAM);
  EXPECT_EQ(aclshmem_team_split_2d(ACLSHMEM_TEAM_WORLD, 0, &team, &team), ACLSHMEM_INVALID_PARAM);
  aclshmem_team_config_t config{.version = 1, .num_contexts = 1, .uniqueid = 1, .padding = {}};
  EXPECT_EQ(aclshmem_team_get_config(team, &config), ACLSHMEM_INVALID_PARAM);
  EXPECT_EQ(aclshmem_team_get_config(ACLSHMEM_TEAM_WORLD, &config), 0);
  EXPECT_EQ(config.num_contexts, 0);
}

SHMSIM_TEST(Teams, NumberUpToTheLimit, pes(2).check(false)) {
  aclshmem_team_t team = 0;
  for (int made = 1; made < ACLSHMEM_MAX_TEAMS; ++made) {
    ASSERT_EQ(aclshmem_team_split_strided(ACLSHMEM_TEAM_WORLD, 0, 1, 2, &team), 0);
  }
  aclshmem_barrier(team);
  aclshmem_team_t another = 0;
  EXPECT_EQ(aclshmem_team_split_strided(ACLSHMEM_TEAM_WORLD, 0, 1, 2, &another),
            ACLSHMEM_INNER_ERROR);
  aclshmem_team_destroy(team);
  ASSERT_EQ(aclshmem_team_split_strided(ACLSHMEM_TEAM_WORLD, 0, 1, 2, &another), 0);
  aclshmem_barrier(another);
}

}  // namespace
}  // namespace shmsim::test
