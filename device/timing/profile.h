// Chip profiles as text: TOML files of figures, each of which may build on another.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace shmsim {

// Its text is a whole message, and starts with the file and line where there is one.
class ProfileError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Provenance : std::uint8_t { published, fitted, assumed };

template <typename Value>
struct Entry {
  Value value;
  Provenance provenance;
  std::string where;  // FILE:LINE:COLUMN.
};

// A profile with its bases merged in. Keys are dotted, as in "l2.mib".
struct Profile {
  std::string name;
  std::map<std::string, Entry<std::string>, std::less<>> words;
  std::map<std::string, Entry<double>, std::less<>> figures;
};

struct BuiltInProfile {
  std::string_view name;
  std::string_view text;
};
std::span<const BuiltInProfile> built_in_profiles();

// Takes a built-in profile's name or SoC name, or a file's path. Throws ProfileError.
Profile read_profile(std::string_view name);

// A file that gives the same chip without a base.
std::string text_of(const Profile& profile);

}  // namespace shmsim
