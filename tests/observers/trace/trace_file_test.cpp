#include "observers/trace/trace_file.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>

#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tools/report/trace.h"

namespace shmsim::test {
namespace {

using trace::TraceFile;

constexpr std::size_t kHeaderBytes = sizeof(trace::Header);
constexpr std::size_t kHeadBytes = sizeof(trace::FrameHead);

TEST(TraceFile, TheProcessesOfANamedRunNeedNotOverlap) {
  const TemporaryDirectory folder;
  const std::string path = folder / "trace";
  TraceFile(path, "first run", kMiB).append("old");
  TraceFile(path, "second run", kMiB).append("one");
  TraceFile(path, "second run", kMiB).append("two");
  EXPECT_EQ(read_file(path).size(), kHeaderBytes + 2 * (kHeadBytes + 3));
  EXPECT_FALSE(contains(read_file(path), "old"));
}

TEST(TraceFile, TwoRunsCannotShareAFile) {
  const TemporaryDirectory folder;
  const TraceFile living(folder / "trace", "first run", kMiB);
  const Result second = Process([&] {
                          const TraceFile intruder(folder / "trace", "second run", kMiB);
                          return 0;
                        }).finish();
  EXPECT_TRUE(contains(second.err, "another run is recording")) << second;
}

TEST(TraceFile, AFrameReplacesWhatAKilledWriterLeft) {
  const TemporaryDirectory folder;
  TraceFile file(folder / "trace", "", kMiB);
  folder.write("trace", read_file(folder / "trace") + "half a frame of a killed writer");
  EXPECT_TRUE(file.append(""));
  EXPECT_EQ(report_tool::read_trace(folder / "trace").processes.size(), 1U);
}

// A limit on the size of files fails a write halfway, as a full disk does.
TEST(TraceFile, AFailedWriteEndsOnlyTheRecording) {
  const TemporaryDirectory folder;
  const Result result = Process([&] {
                          std::signal(SIGXFSZ, SIG_IGN);
                          const rlimit limit{4096, 4096};
                          setrlimit(RLIMIT_FSIZE, &limit);
                          TraceFile file(folder / "trace", "", kMiB);
                          const bool as_expected = file.append("") &&
                                                   !file.append(std::string(8192, 'x')) &&
                                                   !file.append("");
                          return as_expected ? 0 : 1;
                        }).finish();
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.err, "stops here, and the run goes on"), 1) << result;
  EXPECT_TRUE(contains(report_tool::read_trace(folder / "trace").gaps.at(0), "disk"));
}

}  // namespace
}  // namespace shmsim::test
