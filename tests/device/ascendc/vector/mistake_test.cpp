#include "tests/device/ascendc/vector/reference.h"

namespace shmsim::test {
namespace {

TEST(Mistakes, AreReportedWhereTheyStand) {
  expect_finding("misaligned_operand", {"error:", "Abs", "[misaligned]"});
  expect_finding("past_the_end", {"error:", "[out-of-bounds]"});
  expect_finding("ragged_comparison", {"error:", "the last 6 are left out", "[api-misuse]"});
  expect_finding("wild_offset", {"offset 0 of Gather", "[out-of-bounds]"});
  expect_finding("unset_scale", {"error:", "SetDeqScale", "[uninitialized]"});
}

TEST(Mistakes, WhatTheChipLacksIsAnErrorInAPlainRun) {
  const std::pair<const char*, const char*> cases[] = {
      {"missing_rounding",
       "Cast from float to bfloat16_t with CAST_NONE; it has one with CAST_RINT"},
      {"missing_cast", "Cast from float to int8_t; it has one to int16_t, int32_t, int64_t, half"},
      {"ordered_integers", "Compare for int32_t with LT; it has one with EQ ["},
      {"missing_scatter", "Scatter ["},
      {"summed_integers", "ReduceSum for int32_t; it has one for half, float ["},
      {"selected_integers", "Select for int32_t"},
      {"missing_control_bit", "call for bits of CTRL other than 48"}};
  for (const auto& [kernel, lack] : cases) {
    expect_finding(kernel, {"error:", std::string("dav-2201 has no ") + lack, "[unsupported]"});
  }
}

TEST(Mistakes, OperandsOverlapOnlyAsTheVendorAllows) {
  expect_finding("overlap_in_part", {"Add a source that overlaps the destination in part"});
  expect_finding("repeat_reads_result", {"repeat 1 of Abs read byte 256 of UB", "[api-misuse]"});
  expect_finding("widened_in_place", {"repeat 1 of Cast"});
  expect_finding("accumulated_in_first_source", {"repeat 1 of Add"});
  expect_finding("accumulated_quotient", {"repeat 1 of Div"});
  expect_finding("blocks_on_each_other", {"block stride of 0"});
  expect_finding("blocks_filled_in_place", {"Brcb a source that overlaps"});
  expect_nothing_found("allowed_overlaps");
}

TEST(Mistakes, DataInScratchIsLost) {
  for (const char* kernel : {"kept_where_select_works", "kept_where_a_reduction_works"}) {
    Image image = run_kernel(kernel);
    EXPECT_NE(image.at<float>(kOut)[0], image.at<float>(kMoreFloats)[0]) << kernel;
    EXPECT_EQ(image.at<float>(kOut)[16], image.at<float>(kMoreFloats)[16]) << kernel;
  }
}

TEST(Mistakes, DataInScratchIsReported) {
  for (const char* kernel :
       {"kept_where_select_works", "kept_further_in_the_reserve", "kept_where_a_reduction_works"}) {
    expect_finding(kernel, {"error:", "the program's data as scratch"}, Checking::on);
  }
  expect_finding("operand_in_the_reserve", {"error:", "AddDeqRelu an operand in the last 8 KiB"});
  expect_finding("scratch_too_small", {"writes 32 bytes past the end", "ReduceMax"});
  expect_nothing_found("scratch_used_in_turns");
}

TEST(Mistakes, WhatACardLeavesUndefinedIsNotZero) {
  Image image = run_kernel("unset_registers");
  for (const int word : {0, 3, 8, 16}) {
    EXPECT_NE(image.at<int>(kOut)[word], 0) << word;
  }
}

}  // namespace
}  // namespace shmsim::test
