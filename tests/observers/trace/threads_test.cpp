// The trace of SIMT threads, judged by what threads.cpp is known to do.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "tests/support/files.h"
#include "tests/support/jobs.h"
#include "tools/report/launches.h"

namespace shmsim::test {
namespace {

class ThreadTrace : public testing::Test {
 protected:
  // Returns the size of the file.
  std::uint64_t record(std::uint64_t words) const {
    const Result result =
        run_job(2, pe_program(THREADS, {std::to_string(words)}), {"--trace", path});
    EXPECT_EQ(result.status, 0) << result;
    return std::filesystem::file_size(path);
  }

  const TemporaryDirectory folder;
  const std::string path = folder / "threads.trace";
};

TEST_F(ThreadTrace, GrowsByFarLessThanAByteForEachAccess) {
  constexpr std::uint64_t kFew = 1 << 12;
  constexpr std::uint64_t kMany = 1 << 18;
  const std::uint64_t small = record(kFew);
  EXPECT_LT(record(kMany), small + (kMany - kFew) / 4);
}

TEST_F(ThreadTrace, CountsEveryAccessAndByte) {
  constexpr std::uint64_t kWords = 50'000;
  record(kWords);
  const report_tool::Trace trace = report_tool::read_trace(path, std::nullopt, "send");
  std::map<std::string, std::uint64_t> accesses;
  for (const report_tool::Track& track : trace.tracks) {
    for (const auto& [id, cost] : track.costs) {
      if (track.pipe == Pipe::vector) {
        accesses[trace[id].name + " in" + trace[id].source.value_or("")] += cost.count;
      }
    }
  }
  EXPECT_EQ(accesses["load in    const int32_t value = from[word];"], kWords);
  EXPECT_EQ(accesses["store in    to[word] = value;"], kWords);
  EXPECT_EQ(accesses["atomic in    asc_atomic_add(count, 1);"], kWords);
  EXPECT_EQ(trace.link_bytes, (decltype(trace.link_bytes){{{PeId{0}, PeId{1}}, 4 * kWords}}));

  const report_tool::CoreUse cores = report_tool::kernels_of(trace).at(0).vector;
  EXPECT_GE(cores.hit_bytes + cores.miss_bytes, 4 * kWords);
  EXPECT_EQ(cores.hit_bytes, trace.l2_hit_bytes);
  // The threads have the vector pipe nearly all the time, under the line that starts them.
  const report_tool::Activity& vector = cores.pipes[raw(Pipe::vector)].busy;
  EXPECT_GT(vector.time + cores.stalled.time, cores.time * 9 / 10);
  ASSERT_FALSE(vector.places.empty());
  const auto largest =
      std::ranges::max_element(vector.places, {}, [](const auto& place) { return place.second; });
  EXPECT_TRUE(contains(trace[largest->first].source.value_or(""), "asc_vf_call"));
}

}  // namespace
}  // namespace shmsim::test
