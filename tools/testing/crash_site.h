// The line at which a forked child has crashed. The child, whose heap may be broken, only writes
// out its return addresses. They mean the same in the parent, which looks them up.
#pragma once

#include "bootstrap/descriptor.h"
#include "device/base/site.h"

namespace shmsim::testing {

// In the child. The signal then takes its former course.
void record_crash_into(const bootstrap::Descriptor& file);

// In the parent. The innermost line of the test's own code, or an empty place.
SourceLocation locate_crash(const bootstrap::Descriptor& file);

// Whether the place is known, and neither in a system header nor in this library.
bool is_in_test(const SourceLocation& where);

}  // namespace shmsim::testing
