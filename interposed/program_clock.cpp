#include "interposed/program_clock.h"

#include <fmt/core.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#include "device/host/host.h"
#include "device/os/process.h"
#include "device/settings/settings.h"
#include "interposed/next_definition.h"

namespace shmsim {
namespace {

constexpr std::chrono::nanoseconds kReadingCost{20};

thread_local std::chrono::nanoseconds ahead_of_machine{};

// Found as the library loads, and null until then. A search at the first use would call the
// allocator, which may be the very one that reads the clock.
auto* const g_real_clock_gettime = SHMSIM_NEXT(clock_gettime);

// Else the program would read the host's time as if it were simulated, or a mixture of the two.
[[gnu::constructor]] void require_clocks_within_reach() {
  const char* first = is_c_library_loaded_before_shmsim()       ? "libc.so"
                      : is_loaded_before_shmsim("libstdc++.so") ? "libstdc++.so"
                                                                : nullptr;
  if (simulates_clock() && first != nullptr) {
    give_up(ExitStatus::cannot_run,
            fmt::format("the clocks cannot be simulated, since {} was loaded before libshmsim.so; "
                        "link the executable itself with -lshmsim, ahead of other libraries, or "
                        "name libshmsim.so in LD_PRELOAD",
                        first));
  }
}

bool links_shmsim(const ElfW(Dyn) * dynamic) {
  const char* names = nullptr;
  for (const auto* entry = dynamic; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) {
      names = reinterpret_cast<const char*>(entry->d_un.d_ptr);
    }
  }
  for (const auto* entry = dynamic; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED && std::strstr(names + entry->d_un.d_val, "libshmsim.so")) {
      return true;
    }
  }
  return false;
}

bool is_program(const void* code) {
  const Module module = module_at(code);
  return module.dynamic != nullptr && (module.file.empty() || links_shmsim(module.dynamic));
}

}  // namespace

// An allocator in the program, such as AddressSanitizer's, reads the clock while it holds a lock.
bool reads_simulated_time(const void* caller) {
  return simulates_clock() && is_program(caller) && !on_machine_thread();
}

std::chrono::nanoseconds read_program_clock() {
  ahead_of_machine += kReadingCost;
  return std::chrono::floor<std::chrono::nanoseconds>(host_time().time_since_epoch()) +
         ahead_of_machine;
}

void let_pass(std::chrono::nanoseconds duration) { ahead_of_machine += duration; }

int read_real_clock(clockid_t clock, timespec* now) {
  return g_real_clock_gettime != nullptr
             ? g_real_clock_gettime(clock, now)
             : static_cast<int>(::syscall(SYS_clock_gettime, clock, now));
}

timespec real_time(clockid_t clock) {
  timespec now{};
  read_real_clock(clock, &now);
  return now;
}

}  // namespace shmsim
