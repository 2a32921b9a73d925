// Tells AddressSanitizer which stack is in use, if the program or shmsim is built with it. It would
// otherwise lose track at the first exception on a fiber.
#pragma once

#include <cstddef>
#include <span>

// As in <sanitizer/common_interface_defs.h> and <sanitizer/asan_interface.h>, but null if absent.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** frames, const void* stack, std::size_t);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* frames, const void** stack, std::size_t*);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
}

namespace shmsim {

// Lives from just before a jump to another stack until the jump back.
class StackSwitch {
 public:
  using Stack = std::span<const std::byte>;

  explicit StackSwitch(Stack target) {
    if (is_watched()) {
      __sanitizer_start_switch_fiber(&frames_, target.data(), target.size());
    }
  }
  StackSwitch(const StackSwitch&) = delete;
  ~StackSwitch() {
    if (is_watched()) {
      __sanitizer_finish_switch_fiber(frames_, nullptr, nullptr);
    }
  }

  // Returns the stack that has jumped here.
  static Stack begin_on_new_stack() {
    const void* start = nullptr;
    std::size_t bytes = 0;
    if (is_watched()) {
      __sanitizer_finish_switch_fiber(nullptr, &start, &bytes);
    }
    return {static_cast<const std::byte*>(start), bytes};
  }

  // Just before a jump from which there is no way back.
  static void leave_for_good(Stack target) {
    if (is_watched()) {
      __sanitizer_start_switch_fiber(nullptr, target.data(), target.size());
    }
  }

  // Before a stack is used anew, as functions that never returned have left their marks on it.
  static void forget_frames(Stack stack) {
    if (is_watched()) {
      __asan_unpoison_memory_region(stack.data(), stack.size());
    }
  }

 private:
  static bool is_watched() { return &__sanitizer_start_switch_fiber != nullptr; }

  void* frames_ = nullptr;
};

}  // namespace shmsim
