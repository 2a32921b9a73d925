// How every report spells tracks, places and quantities.
#pragma once

#include <string>

#include "tools/report/trace.h"

namespace shmsim::report_tool {

std::string core_name(const Trace& trace, const Track& track);   // "core 2", "cube core 0".
std::string local_name(const Trace& trace, const Track& track);  // "core 2 MTE3", "stream 1".
std::string full_name(const Trace& trace, TrackId track);        // "PE 1 core 2 MTE3".

std::string place_of(const SourceLocation& where);  // "ring.cpp:26"; empty if it is not known.
std::string time_text(Duration duration);           // "12.3 us".
std::string bytes_text(std::uint64_t bytes);        // "1.50 MiB".
std::string percent_text(double part, double whole);

inline double ratio(Duration part, Duration whole) {
  return whole > Duration{} ? std::chrono::duration<double>(part) / whole : 0;
}

inline std::string percent_of(Duration part, Duration whole) {
  return percent_text(static_cast<double>(part.count()), static_cast<double>(whole.count()));
}

inline double in_microseconds(Duration duration) {
  return std::chrono::duration<double, std::micro>(duration).count();
}

// To the nearest whole one.
inline std::uint64_t cycles_in(const Trace& trace, Duration duration) {
  return static_cast<std::uint64_t>((duration + trace.cycle / 2) / trace.cycle);
}

}  // namespace shmsim::report_tool
