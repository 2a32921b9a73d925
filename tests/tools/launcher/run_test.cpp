// How `shmsim run` starts PEs, and what it does with their output.
#include <fmt/core.h>

#include <map>
#include <set>

#include "device/settings/settings.h"
#include "tests/support/isolation.h"
#include "tests/tools/launcher/scripts.h"

namespace shmsim::test {
namespace {

std::multiset<std::string> line_set(const std::string& text) {
  const Words lines = lines_of(text);
  return {lines.begin(), lines.end()};
}

TEST(Run, FillsInBracesAndLeavesOtherArgumentsAlone) {
  const Result result =
      run_job(2, {"printf", "%s|", "{pe}/{npes}{pe}", "{x}", "[a,b]", "", "--", "-n", "++", "a b"});
  EXPECT_EQ(line_set(result.out),
            line_set("0/20|{x}|[a,b]||--|-n|++|a b|\n1/21|{x}|[a,b]||--|-n|++|a b|\n"));
  EXPECT_EQ(run(shmsim_command({"run", "-n", "1", "echo", "x", "--check", "--", "y"})).out,
            "x --check -- y\n");
}

TEST(Run, WaitsForEachPeToStartWhereVforkDoesNot) {
  if (kAddressSanitizer) {
    GTEST_SKIP() << "the sanitizer has a vfork of its own";
  }
  const auto with_late_vfork = [](Command command) {
    command.environment.emplace_back("LD_PRELOAD=" LATE_VFORK);
    return run(command);
  };
  const Result groups = with_late_vfork(script_job(2, "cut -d ' ' -f 5 /proc/$$/stat"));
  expect_quiet_success(groups);
  EXPECT_EQ(lines_of(groups.out), Words(2, lines_of(groups.out).at(0)));
  expect_end(with_late_vfork(job(2, {"./absent"})), 127, "cannot run './absent'");
}

TEST(Run, SetsTheVariablesOfTorchrun) {
  const Result ranks = run(script_job(3, "echo $RANK/$WORLD_SIZE $LOCAL_RANK/$LOCAL_WORLD_SIZE",
                                      {"--pes-per-server", "2"}));
  EXPECT_EQ(line_set(ranks.out), line_set("0/3 0/2\n1/3 1/2\n2/3 0/1\n"));
  const Result stores = run(script_job(2, "echo tcp://$MASTER_ADDR:$MASTER_PORT; echo {ipport}"));
  const std::multiset<std::string> addresses = line_set(stores.out);
  EXPECT_EQ(addresses.count(*addresses.begin()), 2U);
  EXPECT_EQ(count(stores.out, "tcp://127.0.0.1:"), 4);
}

TEST(Run, KeepsLinesWholeAndTagsThem) {
  const Result result = run(script_job(
      4, "for i in $(seq 200); do printf a{pe}; printf b{pe}; echo; done; printf end{pe} >&2",
      {"--tag-output"}));
  for (int pe = 0; pe < 4; ++pe) {
    EXPECT_EQ(line_set(result.out).count(fmt::format("[PE {0}] a{0}b{0}", pe)), 200U);
    EXPECT_EQ(line_set(result.err).count(fmt::format("[PE {0}] end{0}", pe)), 1U);
  }
}

TEST(Run, KeepsALineLongerThanAPipeWhole) {
  EXPECT_EQ(line_set(run(script_job(2, "head -c 300000 /dev/zero | tr '\\0' {pe}; echo")).out),
            (std::multiset{std::string(300000, '0'), std::string(300000, '1')}));
}

TEST(Run, OnlyPe0ReadsTheInput) {
  Command command = script_job(3, "echo {pe}:$(cat)");
  command.input = "text";
  EXPECT_EQ(line_set(run(command).out), line_set("0:text\n1:\n2:\n"));
}

TEST(Run, ClosedStreamsDoNoHarm) {
  Command command = script_job(2, "cat && echo out && echo error >&2");
  command.prepare = [] { close_files_from(STDIN_FILENO); };
  EXPECT_EQ(run(command).status, 0);
}

TEST(Run, ASupernodeStartsUnderTheUsualFileLimit) {
  const auto under_limit = [](int pes) {
    Command command = job(pes, pe_program(STAND_IN));
    command.prepare = [] { limit_open_files(1024); };
    return run(command);
  };
  const int pes = kAddressSanitizer ? 16 : 384;
  const Result result = under_limit(pes);
  EXPECT_EQ(count(result.out, "met at"), pes) << result.err;
  expect_end(under_limit(1000), 1, "ulimit -n");
}

TEST(Run, FlagsBecomeVariablesAndOverrideThem) {
  const TemporaryDirectory folder;
  Command command = script_job(
      1, "echo $SHMSIM_CHECK $SHMSIM_SEED $SHMSIM_CLOCK $SHMSIM_PE; echo \"$SHMSIM_FINDINGS\"",
      {"--check", "--seed=7", "--findings", "the findings"});
  command.environment = {"SHMSIM_SEED=3", "SHMSIM_CLOCK=host"};
  command.directory = folder.path();
  EXPECT_EQ(lines_of(run(command).out), (Words{"1 7 host 0", folder / "the findings"}));
  EXPECT_EQ(read_file(folder / "the findings"), "");
}

TEST(Run, HelpShowsEveryOptionAndAnExample) {
  const Result help = run(shmsim_command({"run", "--help"}));
  EXPECT_EQ(help.status, 0);
  EXPECT_TRUE(contains(help.out, "shmsim run -n 8 --"));
  const std::string manual = read_file(source_path("docs/running.md"));
  for (const Option& option : options()) {
    EXPECT_TRUE(contains(help.out, fmt::format("--{}", option.flag))) << option.flag;
    EXPECT_TRUE(contains(manual, option.variable)) << option.variable;
  }
  EXPECT_TRUE(run(shmsim_command({"--version"})).out.starts_with("shmsim 0."));
}

TEST(Run, WrongUsageIsNamed) {
  const std::pair<Words, const char*> cases[] = {
      {{}, "a subcommand is needed"},
      {{"walk"}, "walk"},
      {{"run", "-n", "2"}, "a program is needed"},
      {{"run", "--", "true"}, "-n is needed"},
      {{"run", "-n", "0", "true"}, "-n is '0', but must be a number from 1"},
      {{"run", "-n", "99999", "true"}, "-n is '99999'"},
      {{"run", "-n", "1", "--chek", "--", "true"}, "there is no option --chek"},
      {{"run", "-n", "1", "--seed", "x", "true"}, "--seed is 'x', but must be a number"},
      {{"run", "-n", "2", "--pe", "1", "true"}, "--pe and --at go together"},
      {{"run", "-n", "2", "--pe", "2", "--at", "h:2000", "true"}, "--pe is '2'"},
      {{"run", "-n", "2", "--pe", "1", "--at", "h", "true"}, "--at: 'h' is not a usable address"},
      {{"run", "--pe", "1", "true"}, "--pe needs -n"},
      {{"run", "-n", "1", "--findings", "/absent/f", "true"}, "cannot write the findings"},
  };
  for (const auto& [arguments, message] : cases) {
    expect_end(run(shmsim_command(arguments)), 2, message);
  }
  Command bad_variable = job(1, {"true"});
  bad_variable.environment = {"SHMSIM_CHECK=yes"};
  expect_end(run(bad_variable), 2, "SHMSIM_CHECK is 'yes'");
  expect_end(run_job(2, {"./absent"}), 127, "cannot run './absent': No such file");
}

TEST(Run, ExploreStopsAtTheFailingSeedAndItsCommandReplaysIt) {
  const std::string script = "echo 's'$SHMSIM_SEED; [ $SHMSIM_SEED != 3 ] || exit 9";
  expect_end(run(script_job(1, script, {"--explore", "2"})), 0, "no failure with seeds 1 to 2");
  const Result result = run(script_job(1, script, {"--explore", "9", "--check"}));
  expect_end(result, 9, "fails with seed 3");
  EXPECT_EQ(result.out, "s1\ns2\ns3\n");
  const Result replay =
      run({{"sh", "-c", "PATH=$0:$PATH;" + lines_of(result.err).back(), build_path("bin")}});
  EXPECT_EQ(replay.status, 9);
  EXPECT_EQ(replay.out, "s3\n");
}

TEST(Run, OnePeRunsUnderGdbWhileTheOthersWait) {
  Command command = job(2, pe_program(STAND_IN), {"--gdb", "1"});
  command.input = "set debuginfod enabled off\nbreak main\nrun\ncontinue\nquit\n";
  const Result result = run(command);
  if (result.status == 127) {
    GTEST_SKIP() << result.err;
  }
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.out, "Breakpoint 1, "), 1) << result;
  EXPECT_EQ(count(result.out, "met at"), 2) << result;
}

Command srun_rank(int step, int rank, const std::string& nodes = "1") {
  Command command = shmsim_command({"run", "--", STAND_IN, "{npes}", "{pe}", "{ipport}"});
  command.environment = {fmt::format("SLURM_JOB_ID={}", ::getpid()), "SLURM_NTASKS=2",
                         fmt::format("SLURM_STEP_ID={}", step),
                         fmt::format("SLURM_PROCID={}", rank), "SLURM_STEP_NUM_NODES=" + nodes};
  return command;
}

TEST(Run, TwoStepsOfSrunDoNotCollide) {
  std::vector<Process> ranks;
  for (int i = 0; i < 4; ++i) {
    ranks.emplace_back(srun_rank(i % 2, i / 2));
  }
  std::map<std::string, int> ranks_at;
  for (const Result& result : finish_all(ranks)) {
    EXPECT_EQ(result.status, 0) << result;
    ++ranks_at[result.out];
  }
  EXPECT_EQ(ranks_at.size(), 2U);
  expect_end(run(srun_rank(0, 0, "2")), 2, "SLURM_STEP_NODELIST names none");
}

}  // namespace
}  // namespace shmsim::test
