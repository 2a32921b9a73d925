#include "device/timing/profile.h"

#include <fmt/core.h>
#include <strings.h>
#include <sys/stat.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>

#include "device/base/units.h"
#include "device/timing/chip.h"

namespace shmsim {
namespace {

constexpr std::array<std::string_view, 3> kProvenanceNames = {"published", "fitted", "assumed"};
constexpr int kMaxBases = 16;
constexpr off_t kMaxFileBytes = kMiB;
// The starts of the keys that the first profiles lacked.
constexpr std::string_view kOptionalKeys[] = {"atomics.",
                                              "copy.l1_",
                                              "hbm.turnaround_ns",
                                              "l2.dirty_mib",
                                              "l2.shared_line_ns",
                                              "l2.step_window_ns",
                                              "launch.core_ns",
                                              "launch.first_use_ns",
                                              "registers.",
                                              "vector.start_cycles",
                                              "vector.word_pass_cycles",
                                              "warps."};

std::string place_of(const toml::source_region& region) {
  return fmt::format("{}:{}:{}", region.path ? *region.path : "", region.begin.line,
                     region.begin.column);
}

[[noreturn]] void refuse(const toml::node& node, std::string_view why) {
  throw ProfileError(fmt::format("{}: {}", place_of(node.source()), why));
}

// People write a part with or without its maker's prefix, and in either case.
bool same_part(std::string_view left, std::string_view right) {
  constexpr std::string_view kPrefix = "Ascend";
  for (std::string_view* name : {&left, &right}) {
    if (name->size() > kPrefix.size() &&
        ::strncasecmp(name->data(), kPrefix.data(), kPrefix.size()) == 0) {
      name->remove_prefix(kPrefix.size());
    }
  }
  return left.size() == right.size() && ::strncasecmp(left.data(), right.data(), left.size()) == 0;
}

toml::table parse(const BuiltInProfile& profile) {
  return toml::parse(profile.text, fmt::format("{}.toml", profile.name));
}

std::optional<toml::table> parse_built_in(std::string_view name) {
  for (const BuiltInProfile& profile : built_in_profiles()) {
    if (same_part(profile.name, name)) {
      return parse(profile);
    }
  }
  for (const BuiltInProfile& profile : built_in_profiles()) {
    if (toml::table table = parse(profile); same_part(table["soc_name"].value_or(""), name)) {
      return table;
    }
  }
  return std::nullopt;
}

// `asker` is the start of any message.
toml::table parse_file(const std::string& path, const std::string& asker) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) {
    std::string names;
    for (const BuiltInProfile& profile : built_in_profiles()) {
      names += fmt::format("{}{}", names.empty() ? "" : ", ", profile.name);
    }
    throw ProfileError(
        fmt::format("{}'{}' is neither a file nor one of the chips {}", asker, path, names));
  }
  if (!S_ISREG(status.st_mode) || status.st_size > kMaxFileBytes) {
    throw ProfileError(
        fmt::format("{}'{}' is not a chip profile, which is a file of at most 1 MiB", asker, path));
  }
  return toml::parse_file(path);
}

std::optional<Provenance> provenance_named(std::string_view name) {
  for (std::size_t index = 0; index < kProvenanceNames.size(); ++index) {
    if (kProvenanceNames[index] == name) {
      return static_cast<Provenance>(index);
    }
  }
  return std::nullopt;
}

void add_entry(Profile& profile, const std::string& key, const toml::node& node,
               Provenance provenance) {
  const std::string where = place_of(node.source());
  if (const auto* word = node.as_string()) {
    profile.figures.erase(key);
    profile.words[key] = {word->get(), provenance, where};
  } else if (const auto number = node.value<double>(); number && node.is_number()) {
    profile.words.erase(key);
    profile.figures[key] = {*number, provenance, where};
  } else if (node.is_table() && !profile.figures.contains(key)) {
    refuse(node, fmt::format("unknown section '{}'", key));
  } else {
    refuse(node, fmt::format("'{}' must be a number or a string", key));
  }
}

bool has_section(const Profile& profile, const std::string& name) {
  const auto next = profile.figures.lower_bound(name + ".");
  return next != profile.figures.end() && next->first.starts_with(name + ".");
}

void add_entries(Profile& profile, const std::string& prefix, const toml::table& table) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const auto provenance = provenance_named(name.str()); provenance && !prefix.empty()) {
      if (table.size() != 1) {
        refuse(node, "a figure takes exactly one of published, fitted and assumed");
      }
      add_entry(profile, prefix.substr(0, prefix.size() - 1), node, *provenance);
    } else if (const auto* inner = node.as_table(); inner && !inner->empty()) {
      add_entries(profile, key + ".", *inner);
    } else if (key != "base" && !(inner && has_section(profile, key))) {
      add_entry(profile, key, node, Provenance::assumed);
    }
  }
}

// What is known of one architecture is only an assumption about another.
void forget_provenance_across_archs(Profile& base, const toml::table& derived) {
  const auto arch = base.words.find("arch");
  if (arch != base.words.end() &&
      derived["arch"].value_or(arch->second.value) != arch->second.value) {
    for (auto& [key, entry] : base.figures) {
      entry.provenance = Provenance::assumed;
    }
  }
}

// A base that is a file lies relative to `folder`, that of the profile which names it. Returns
// whether the chain of bases ends in a built-in profile, which has every key.
bool merge(Profile& profile, const std::string& name, const std::string& folder,
           const std::string& asker, int depth) {
  const std::string path = name.starts_with('/') ? name : folder + name;
  std::optional<toml::table> table = name.ends_with(".toml") ? std::nullopt : parse_built_in(name);
  bool is_complete = table.has_value();
  if (!table) {
    table = parse_file(path, asker);
  }
  if (const toml::node* base = table->get("base")) {
    if (!base->is_string()) {
      refuse(*base, "'base' must be the name of a chip or the path of a profile");
    }
    if (depth == kMaxBases) {
      refuse(*base, fmt::format("the bases form a circle, or are more than {} deep", kMaxBases));
    }
    is_complete = merge(profile, base->as_string()->get(), path.substr(0, path.rfind('/') + 1),
                        place_of(base->source()) + ": ", depth + 1);
  }
  forget_provenance_across_archs(profile, *table);
  add_entries(profile, "", *table);
  return is_complete;
}

bool is_optional(std::string_view key) {
  return std::ranges::any_of(kOptionalKeys,
                             [&](std::string_view start) { return key.starts_with(start); });
}

// They come from the default part of the profile's arch.
void add_optional_keys(Profile& profile) {
  const auto arch = profile.words.find("arch");
  const bool is_3510 =
      arch != profile.words.end() && arch->second.value == name_of(abi::Arch::dav_3510);
  Profile defaults;
  merge(defaults,
        std::string(default_chip_for(is_3510 ? abi::Arch::dav_3510 : abi::Arch::dav_2201)), "", "",
        0);
  for (const auto& [key, entry] : defaults.figures) {
    if (is_optional(key) && !profile.words.contains(key)) {
      profile.figures.insert({key, {entry.value, Provenance::assumed, entry.where}});
    }
  }
}

}  // namespace

Profile read_profile(std::string_view name) {
  Profile profile;
  profile.name = name;
  try {
    if (!merge(profile, profile.name, "", "", 0)) {
      add_optional_keys(profile);
    }
  } catch (const toml::parse_error& error) {
    throw ProfileError(fmt::format("{}: {}", place_of(error.source()), error.description()));
  }
  return profile;
}

std::string text_of(const Profile& profile) {
  toml::table words;
  for (const auto& [key, entry] : profile.words) {
    words.insert(key, entry.value);
  }
  std::ostringstream text;
  text << words << '\n';
  std::string section;
  for (const auto& [key, entry] : profile.figures) {
    const std::size_t dot = key.find('.');
    if (key.substr(0, dot) != section) {
      section = key.substr(0, dot);
      text << fmt::format("\n[{}]\n", section);
    }
    text << fmt::format("{} = {{ {} = {} }}\n", key.substr(dot + 1),
                        kProvenanceNames[raw(entry.provenance)], entry.value);
  }
  return text.str();
}

}  // namespace shmsim
