#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

Result chips(const Words& more) {
  Words arguments = {build_path("bin/shmsim"), "chips"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return run({arguments});
}

TEST(ChipsCommand, ListsThePartsAndOneDefaultPerArch) {
  const Result result = chips({});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_TRUE(contains(result.out, "910B4       dav-2201     20      40  1500      96      32"))
      << result;
  EXPECT_EQ(count(result.out, "(the default)"), 3);
}

TEST(ChipsCommand, PrintsAProfileThatReadsBackTheSame) {
  const Result printed = chips({"950DT_9581"});
  EXPECT_TRUE(contains(printed.out, "gib = { published = 144 }")) << printed;
  EXPECT_TRUE(contains(printed.out, "prefetch_gb_per_s = { assumed")) << printed;
  const TemporaryDirectory folder;
  EXPECT_EQ(chips({folder.write("copy.toml", printed.out)}).out, printed.out);
}

TEST(ChipsCommand, ABadProfileIsWrongUsage) {
  const TemporaryDirectory folder;
  const Result result = chips({folder.write("bad.toml", "base = '910C'\nl2.size = 1\n")});
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.err, "bad.toml:2:11: unknown key 'l2.size'")) << result;
}

}  // namespace
}  // namespace shmsim::test
