// Gives the keys of a profile their meaning.
#pragma once

#include <memory>

#include "device/timing/chip.h"
#include "device/timing/profile.h"

namespace shmsim {

// Throws ProfileError for a key that is unknown or missing, and for a value out of its range.
std::shared_ptr<const Chip> build_chip(const Profile& profile);

// The part and a hash of all its figures, for the chip of this run. Where its profile lies, and how
// that is written, do not count.
std::string chip_fingerprint();

}  // namespace shmsim
