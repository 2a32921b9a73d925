#include "device/clocks/program_clock.h"

#include <link.h>

#include <cstring>

#include "device/base/settings.h"
#include "device/machine/host.h"

namespace shmsim {
namespace {

constexpr std::chrono::nanoseconds kReadingCost{20};

bool clocks_stay_real = false;
thread_local std::chrono::nanoseconds ahead_of_machine{};

bool links_shmsim(const link_map& module) {
  const char* names = nullptr;
  for (const auto* entry = module.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) {
      names = reinterpret_cast<const char*>(entry->d_un.d_ptr);
    }
  }
  for (const auto* entry = module.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED && std::strstr(names + entry->d_un.d_val, "libshmsim.so")) {
      return true;
    }
  }
  return false;
}

bool is_program(const void* code) {
  dl_find_object found;
  if (::_dl_find_object(const_cast<void*>(code), &found) != 0) {
    return false;
  }
  const link_map& module = *found.dlfo_link_map;
  return module.l_name[0] == '\0' || links_shmsim(module);
}

}  // namespace

void keep_clocks_real() { clocks_stay_real = true; }

// The settings come last: reading them allocates, and an allocator may read the clock.
bool reads_simulated_time(const void* caller) {
  return !clocks_stay_real && is_program(caller) && settings().simulated_clock &&
         !on_machine_thread();
}

std::chrono::nanoseconds read_program_clock() {
  ahead_of_machine += kReadingCost;
  return std::chrono::floor<std::chrono::nanoseconds>(host_time().time_since_epoch()) +
         ahead_of_machine;
}

void let_pass(std::chrono::nanoseconds duration) { ahead_of_machine += duration; }

timespec real_time(clockid_t clock) {
  timespec now{};
  SHMSIM_CALL_REAL(clock_gettime, clock, &now);
  return now;
}

}  // namespace shmsim
