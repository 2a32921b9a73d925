// A small run whose every figure can be worked out by hand. Times are in ns, and a cycle is 1 ns.
//
//   PE 0  stream   kernel 100..1000
//         core 5   is block 0; idle until 200; S waits 200..700 for MTE3, then signals 700..900
//                  MTE3 is idle until 200, and puts 4 KiB to PE 1 300..700
//   PE 1  stream   kernel 100..2000
//         core 5   is block 0; idle until 200; S waits 200..900 for PE 0, then loads 900..2000
//
// So the critical path is 200 of launch, 100 of scalar code, 400 of put, 200 of signal and 1100 of
// loads.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {

// Would end the script, start an element and end a string, if it were not kept as text.
inline const std::string kHostileName =
    R"(k<int>"'</script><!--<img src=x onerror=alert(1)>\&amp;)";

class Report : public testing::Test {
 protected:
  Report();

  // Adds PE 2, whose vector pipe does this many operations of 1 ns, from 2000 on.
  void add_busy_pe(int operations) const;

  Result report(const Words& options = {}) const;

  const TemporaryDirectory folder;
  const std::string path = folder / "run.trace";
};

}  // namespace shmsim::test
