#include <algorithm>
#include <nlohmann/json.hpp>

#include "observers/trace/trace_file.h"
#include "proto/trace.pb.h"
#include "tests/support/expectations.h"
#include "tests/tools/report/sample.h"

namespace shmsim::test {
namespace {

using Json = nlohmann::json;

std::string single_spaced(std::string text) {
  const auto both_blank = [](char one, char other) { return one == ' ' && other == ' '; };
  text.erase(std::unique(text.begin(), text.end(), both_blank), text.end());
  return text;
}

TEST_F(Report, SummarisesTheRun) {
  const Result result = report();
  ASSERT_EQ(result.status, 0) << result;
  const Words lines = {" on 2 PEs of chip: 2.00 us of simulated time",
                       kHostileName + " 2 2.80 us 1.40 us 1.90 us PE 1 stream 0\n",
                       " S 12 50.0% 46.2%\n",
                       " MTE3 1 15.4% 0.0%\n",
                       "L2 hit rate: 25.0% of 4.00 KiB\n",
                       " PE 0 PE 1 4.00 KiB\n",
                       " 700 ns PE 1 core 5 S wait my kernel.cpp:4 PE 0 core 5 S\n",
                       " 500 ns PE 0 core 5 S put my kernel.cpp:2 PE 0 core 5 MTE3\n",
                       " 400 ns 20.0% put my kernel.cpp:2\n",
                       " 200 ns 10.0% overhead of launches",
                       " 100 ns 5.0% scalar code",
                       " 200 ns 10.0% signal my kernel.cpp:3\n",
                       " my kernel.cpp:2 400 500 1 put(a < b);\n",
                       " error: " + kHostileName + " [race]\n"};
  for (const std::string& line : lines) {
    EXPECT_TRUE(contains(single_spaced(result.out), line)) << line << result;
  }
  EXPECT_FALSE(contains(result.out, "\x1B"));
  EXPECT_FALSE(contains(result.out, "cut short"));
}

TEST_F(Report, PerfettoGetsATrackForEachPipeAndAnArrowForEachSignal) {
  ASSERT_EQ(report({"--perfetto", "out.json"}).status, 0);
  const Json events = Json::parse(read_file(folder / "out.json")).at("traceEvents");
  std::map<int, std::string> processes;
  std::map<int, std::string> threads;
  for (const Json& event : events) {
    if (event["name"] == "process_name") {
      processes[event["pid"]] = event["args"]["name"];
    } else if (event["name"] == "thread_name") {
      threads[event["tid"]] = event["args"]["name"];
    }
  }
  // By the format's rule, an end of a flow belongs to the slice of its thread that encloses it.
  const auto slice_at = [&](const char* phase) {
    const Json& end =
        *std::ranges::find_if(events, [&](auto& each) { return each["ph"] == phase; });
    for (const Json& slice : events) {
      if (slice["ph"] == "X" && slice["tid"] == end["tid"] && slice["ts"] <= end["ts"] &&
          end["ts"] < slice["ts"].get<double>() + slice["dur"].get<double>()) {
        return processes[end["pid"]] + " " + threads[end["tid"]] + " " + slice["name"].dump() +
               " " + slice["dur"].dump();
      }
    }
    return std::string();
  };
  EXPECT_EQ(threads.size(), 7U);
  EXPECT_EQ(slice_at("s"), "PE 0 core 5 S \"signal\" 0.2");
  EXPECT_EQ(slice_at("f"), "PE 1 core 5 S \"wait\" 0.7");
  EXPECT_EQ(std::ranges::count_if(events, [](auto& each) { return each["name"] == kHostileName; }),
            4);
}

TEST_F(Report, ProfilesHaveAFigureForEachCore) {
  ASSERT_EQ(report({"--output", "new/folder"}).status, 0);
  const Json lines = Json::parse(read_file(folder / "new/folder/lines.json"));
  EXPECT_EQ(lines["Cores"], Json::parse(R"(["pe0.core2.veccore1", "pe1.core2.veccore1"])"));
  EXPECT_EQ(lines["Files Dtype"], Json::parse(R"({"Lines":
      {"Address Range": 0, "Cycles": 1, "Instructions Executed": 1, "Line": 1}})"));
  EXPECT_EQ(lines["Files"][0]["Source"], folder / "my kernel.cpp");
  EXPECT_EQ(lines["Files"][0]["Lines"][0], Json::parse(R"({"Line": 2, "Cycles": [900, 0],
      "Address Range": [["0x10000000", "0x10000008"]], "Instructions Executed": [1, 0]})"));
  EXPECT_EQ(lines["Files"][0]["Lines"][3]["Instructions Executed"], Json::parse("[0, 11]"));

  const Json instructions = Json::parse(read_file(folder / "new/folder/instructions.json"));
  Json put = Json::parse(R"({"Address": "0x10000008", "Pipe": "MTE3", "Source": "put",
      "Cycles": [400, 0], "Instructions Executed": [1, 0],
      "TheoreticalStallCycles": [400, 0], "RealStallCycles": [0, 0]})");
  put["AscendC Inner Code"] = folder / "my kernel.cpp:2";
  EXPECT_EQ(instructions["Cores"], lines["Cores"]);
  EXPECT_EQ(instructions["Instructions"][1], put);
  EXPECT_EQ(instructions["Instructions Dtype"]["Instructions"].size(), put.size());
}

TEST_F(Report, ACutFileOpensAndSaysSo) {
  const std::string whole = read_file(path);
  for (const std::size_t size : {std::size_t{40}, std::size_t{45}, whole.size() - 1}) {
    folder.write("run.trace", whole.substr(0, size));
    const Result result = report({"--output", "out"});
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_TRUE(contains(result.out, "cut short")) << result;
    EXPECT_EQ(contains(result.out, "a writer that is not in the trace"), size > 45) << result;
  }
}

TEST_F(Report, ABadFileGetsAClearError) {
  const std::string whole = read_file(path);
  const auto with_byte = [&](std::size_t at, char byte) {
    return whole.substr(0, at) + byte + whole.substr(at + 1);
  };
  const std::pair<std::string, const char*> cases[] = {
      {"", "is not a shmsim trace"},
      {R"({"traceEvents": [], "and": "enough more to fill a header"})", "is not a shmsim trace"},
      {whole.substr(0, 20), "cut short before its first event"},
      {with_byte(8, 9), "a trace of version 9"},
      {with_byte(43, 0x7F), "damaged at byte 40: a frame is too long"},
      {with_byte(100, '\xEE'), "damaged at byte 40: a frame has the wrong checksum"}};
  for (const auto& [bytes, message] : cases) {
    folder.write("run.trace", bytes);
    const Result result = report({"--html", "out.html"});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(contains(result.err, message)) << result;
    EXPECT_ANY_THROW(read_file(folder / "out.html"));
  }
}

TEST_F(Report, TimesThatWouldOverflowAreDamage) {
  trace::wire::Chunk chunk;
  chunk.set_process(2);
  chunk.add_tracks();
  chunk.add_labels();
  for (int tally = 0; tally < 8; ++tally) {
    chunk.add_tallies()->set_duration(std::uint64_t{1} << 60);
  }
  trace::TraceFile(path, "sample", 1 << 30).append(chunk.SerializeAsString());
  expect_end(report(), 1, "its times add up to more than 100 days");
}

TEST_F(Report, RefusesOutputsThatItCannotOrMustNotWrite) {
  EXPECT_EQ(report({"--html", "./run.trace"}).status, 2);
  EXPECT_EQ(report({"second.trace"}).status, 2);
  const Result result = report({"--html", "absent/out.html"});
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, "cannot write 'absent/out.html'")) << result;
}

}  // namespace
}  // namespace shmsim::test
