#include <gtest/gtest.h>

#include "device/timing/chip_builder.h"
#include "tests/support/files.h"

namespace shmsim {
namespace {

std::shared_ptr<const Chip> load(std::string_view name) { return build_chip(read_profile(name)); }

class ProfileTest : public testing::Test {
 protected:
  std::string write(const std::string& name, std::string_view text) const {
    return folder_.write("my chips/" + name, text);
  }

  static std::string refusal(std::string_view name) {
    try {
      load(name);
    } catch (const ProfileError& error) {
      return error.what();
    }
    return "accepted";
  }

  test::TemporaryDirectory folder_;
};

TEST_F(ProfileTest, BuiltInChipsHaveThePublishedShapes) {
  const struct {
    const char* name;
    const char* soc_name;
    std::uint32_t cube, vector, l2_mib, ub_kib, tick_ps;
  } kParts[] = {
      {"910B1", "Ascend910B1", 24, 48, 192, 192, 20000},
      {"ascend910b4", "Ascend910B4", 20, 40, 96, 192, 20000},
      {"Ascend910_9391", "Ascend910_9391", 24, 48, 192, 192, 20000},
      {"910_9362", "Ascend910_9362", 20, 40, 168, 192, 20000},
      {"950PR_9599", "Ascend950PR_9599", 36, 72, 128, 256, 1000},
      {"310P3", "Ascend310P3", 8, 0, 16, 256, 20000},
  };
  for (const auto& part : kParts) {
    SCOPED_TRACE(part.name);
    const auto chip = load(part.name);
    EXPECT_EQ(chip->soc_name, part.soc_name);
    EXPECT_EQ(chip->cube_cores, part.cube);
    EXPECT_EQ(chip->vector_cores, part.vector);
    EXPECT_EQ(chip->l2_bytes, part.l2_mib * kMiB);
    EXPECT_EQ(chip->capacity(Space::ub), part.ub_kib * kKiB);
    EXPECT_EQ(chip->system_tick, Duration(part.tick_ps));
  }
}

TEST_F(ProfileTest, EveryBuiltInProfileLoadsAndEveryArchHasADefault) {
  for (const BuiltInProfile& profile : built_in_profiles()) {
    EXPECT_EQ(refusal(profile.name), "accepted");
  }
  for (const abi::Arch arch : {abi::Arch::dav_2002, abi::Arch::dav_2201, abi::Arch::dav_3510}) {
    EXPECT_EQ(load(default_chip_for(arch))->arch, arch);
  }
}

TEST_F(ProfileTest, AFileAsPeopleSaveItBuildsOnAnotherBesideIt) {
  write("基础.toml", "base = '910B3'\n[l2]\nmib = { published = 64 }\n");
  const Profile profile = read_profile(
      write("mine.toml",
            "\xEF\xBB\xBF# 我的芯片，核数。\r\nbase = '基础.toml'\r\n[cores]\r\ncube = 4\r\n"));
  const auto chip = build_chip(profile);
  EXPECT_EQ(chip->vector_cores, 8U);
  EXPECT_EQ(chip->l2_bytes, 64 * kMiB);
  EXPECT_EQ(chip->soc_name, "Ascend910B3");
  EXPECT_EQ(profile.figures.at("cores.cube").provenance, Provenance::assumed);
  EXPECT_EQ(profile.figures.at("l2.mib").provenance, Provenance::published);
}

// The file is what `shmsim chips 950PR_9589` printed in the first release.
TEST_F(ProfileTest, AWholeProfileOfTheFirstReleaseKeepsItsFiguresAndGetsTheRestFromItsArch) {
  const std::string path = test::source_path("tests/device/timing/first_release.toml");
  for (const std::string& name : {path, write("derived.toml", "base = '" + path + "'")}) {
    EXPECT_EQ(refusal(name), "accepted");
    const Profile old = read_profile(name);
    EXPECT_EQ(old.figures.at("launch.kernel_ns").value, 1450);
    const Entry<double>& added = old.figures.at("vector.start_cycles");
    EXPECT_EQ(added.value, read_profile("950PR_9589").figures.at("vector.start_cycles").value);
    EXPECT_EQ(added.provenance, Provenance::assumed);
  }
}

TEST_F(ProfileTest, AMistakeIsNamedWithItsLine) {
  const std::pair<const char*, const char*> kMistakes[] = {
      {"l2.mb = 3", "unknown key 'l2.mb'"},
      {"[cahce]", "'cahce'"},
      {"l2.mib = { guessed = 3 }", "unknown key 'l2.mib.guessed'"},
      {"l2.mib = { fitted = 3, assumed = 4 }", "exactly one"},
      {"l2.mib = 'big'", "'l2.mib' must be a number"},
      {"l2.mib = true", "'l2.mib' must be a number"},
      {"l2.mib = [1]", "'l2.mib' must be a number"},
      {"l2.mib = 1.5", "a whole number"},
      {"l2.line_bytes = 96", "a power of two"},
      {"hbm.gb_per_s = 0", "'hbm.gb_per_s' must be from"},
      {"hbm.latency_ns = -1", "must be from 0"},
      {"hbm.latency_ns = nan", "must be from 0"},
      {"cores.cube = 100000000000", "from 1 to 64"},
      {"scalar.instruction_cycles = 0", "above 0"},
      {"arch = 'dav-9'", "dav-2201"},
      {"soc_name = 9", "must be a string"},
      {"l2.mib = = 3", ""},
  };
  for (const auto& [line, words] : kMistakes) {
    const std::string path = write("bad.toml", std::string("base = '910B1'\n\n") + line + "\n");
    const std::string message = refusal(path);
    EXPECT_TRUE(message.starts_with(path + ":3:") && message.find(words) != std::string::npos)
        << line << " gave: " << message;
  }
}

TEST_F(ProfileTest, WhatIsNoProfileIsRefusedByName) {
  const std::pair<std::string, const char*> kCases[] = {
      {"911", "nor one of the chips 310P3, 910B1"},
      {folder_.path(), "is not a chip profile"},
      {write("empty.toml", ""), "is missing"},
      {write("loop.toml", "base = 'loop.toml'"), "loop.toml:1:8: the bases form a circle"},
      {write("gbk.toml", "base = '910B3'\n# \xD6\xD0\xCE\xC4\n"), "invalid utf-8"},
      {write("utf16.toml", std::string_view("\xFF\xFE#\0\n\0", 6)), "invalid utf-8"},
      {write("lost.toml", "base = 'gone.toml'"), "lost.toml:1:8: "},
  };
  for (const auto& [name, words] : kCases) {
    EXPECT_NE(refusal(name).find(words), std::string::npos) << refusal(name);
  }
}

}  // namespace
}  // namespace shmsim
