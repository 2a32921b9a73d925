// Whole jobs on a machine that lacks something.
#include "acl/acl.h"
#include "device/base/units.h"
#include "tests/faults/programs.h"

namespace shmsim::test {
namespace {

using Surroundings = LeavesNothing;

// The PEs inherit what `prepare` has done to the launcher.
Result run_prepared(const std::function<void()>& prepare, const Words& options = {}) {
  Command command = job(2, healthy_program(), options);
  command.prepare = prepare;
  return run(command);
}

TEST_F(Surroundings, ATinyDevShmIsEnoughAndStaysEmpty) {
  const auto shrink = [] { mount_small_disk("/dev/shm", 4 * kKiB); };
  SKIP_UNLESS_ALLOWED(shrink);
  expect_quiet_success(Process([&] {
                         shrink();
                         const Result result = run_job(2, healthy_program());
                         fmt::print(stderr, "{}", result.err);
                         return names_in("/dev/shm").empty() ? result.status : 1;
                       }).finish());
}

TEST_F(Surroundings, NoDevShmIsNeeded) {
  SKIP_UNLESS_ALLOWED(remove_shared_memory_folder);
  expect_quiet_success(run_prepared(remove_shared_memory_folder));
}

TEST_F(Surroundings, LoopbackIsTheOnlyInterfaceNeeded) {
  SKIP_UNLESS_ALLOWED(enter_private_network);
  expect_quiet_success(run_prepared(enter_private_network));
}

// Returns whether the job succeeded. If not, it must have ended in good order, naming the limit.
bool succeeds_or_names(const std::vector<Result>& results, std::string_view limit) {
  bool succeeded = true;
  std::string said;
  for (const Result& result : results) {
    EXPECT_TRUE(result.status == 0 || result.status == 1) << result;
    succeeded = succeeded && result.status == 0;
    said += result.err;
  }
  EXPECT_TRUE(succeeded ? said.empty() : contains(said, limit)) << said;
  return succeeded;
}

// Each limit fails another call, until one is enough. A PE that fails before it has joined leaves
// the other waiting, so by hand there is only one.
TEST_F(Surroundings, EveryLimitOnOpenFilesIsEnoughOrNamed) {
  if (kAddressSanitizer) {
    GTEST_SKIP() << "the sanitizers need descriptors of their own";
  }
  bool by_hand = false;
  bool launched = false;
  for (std::uint64_t most = 4; most <= 40 && !(by_hand && launched); ++most) {
    SCOPED_TRACE(most);
    const auto limit = [=] { limit_open_files(most); };
    by_hand = succeeds_or_names(run_by_hand(1, {.arguments = healthy_program(), .prepare = limit}),
                                "ulimit -n");
    launched = succeeds_or_names({run_prepared(limit)}, "ulimit -n");
  }
  EXPECT_TRUE(by_hand && launched);
}

TEST_F(Surroundings, EveryLimitOnAddressSpaceIsEnoughOrNamed) {
  if (kAddressSanitizer) {
    GTEST_SKIP() << "AddressSanitizer needs terabytes of addresses";
  }
  bool succeeded = false;
  for (std::uint64_t bytes = 32 * kMiB; bytes <= 256 * kGiB && !succeeded; bytes *= 2) {
    SCOPED_TRACE(bytes);
    succeeded = succeeds_or_names({run_prepared([=] { limit_address_space(bytes); })}, "ulimit -v");
  }
  EXPECT_TRUE(succeeded);
}

TEST_F(Surroundings, ALimitOnThreadsIsNamed) {
  const auto limit = [] {
    if (::geteuid() == 0) {  // Whom the limit does not bind.
      become_another_user();
    }
    limit_processes(0);
  };
  SKIP_UNLESS_ALLOWED(limit);
  expect_end(Process([&] {
               limit();
               return aclrtSetDevice(0);
             }).finish(),
             1, "ulimit -u");
}

TEST_F(Surroundings, ALimitOnFileSizeIsNamed) {
  expect_end(run_prepared([] { limit_file_size(kGiB); }), 1, "ulimit -f");
}

// Runs a script while the folder has room for one page, with the shmsim command as $0 and a traced
// job as "$@".
Result run_on_small_disk(const TemporaryDirectory& disk, const std::string& script) {
  Command command = job(2, trial({"rounds", "20"}), {"--trace", disk / "trace"});
  command.arguments.insert(command.arguments.begin(),
                           {"sh", "-c", script, build_path("bin/shmsim")});
  command.environment = {"DISK=" + disk.path()};
  command.prepare = [&] { mount_small_disk(disk.path(), 4 * kKiB); };
  return run(command);
}

TEST_F(Surroundings, ADiskThatFillsEndsOnlyTheRecording) {
  const TemporaryDirectory disk;
  SKIP_UNLESS_ALLOWED([&] { mount_small_disk(disk.path(), 4 * kKiB); });
  const Result result = run_on_small_disk(disk, R"("$@" && "$0" report "$DISK/trace")");
  expect_end(result, 0, "the run goes on: No space left on device");
  EXPECT_EQ(lines_of(result.err).size(), 1U) << result;
  EXPECT_TRUE(contains(result.out, "no more could be written to the disk")) << result;
}

TEST_F(Surroundings, ADiskThatIsFullIsNamedAtOnce) {
  const TemporaryDirectory disk;
  SKIP_UNLESS_ALLOWED([&] { mount_small_disk(disk.path(), 4 * kKiB); });
  const Result result =
      run_on_small_disk(disk, R"(echo >"$DISK/filler"; "$@"; status=$?; ls "$DISK"; exit $status)");
  expect_end(result, 2, "No space left on device");
  EXPECT_EQ(result.out, "filler\n");
}

}  // namespace
}  // namespace shmsim::test
