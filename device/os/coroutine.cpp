#include "device/os/coroutine.h"

#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "device/os/process.h"

// As in <sanitizer/common_interface_defs.h> and <sanitizer/asan_interface.h>, but null if absent.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** frames, const void* stack, std::size_t);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* frames, const void** stack, std::size_t*);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
}

namespace shmsim {
namespace {

namespace context = boost::context;

using Stack = std::span<const std::byte>;

// These two tell AddressSanitizer which stack is in use, if the program or shmsim is built with it.
// It would otherwise lose track at the first exception.
void before_jump(void** frames, Stack target) {
  if (&__sanitizer_start_switch_fiber != nullptr) {
    __sanitizer_start_switch_fiber(frames, target.data(), target.size());
  }
}

// Returns the stack that has jumped here.
Stack after_jump(void* frames) {
  const void* start = nullptr;
  std::size_t bytes = 0;
  if (&__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(frames, &start, &bytes);
  }
  return {static_cast<const std::byte*>(start), bytes};
}

[[gnu::always_inline]] inline void jump(context::fiber& target, Stack stack) {
  void* frames = nullptr;
  before_jump(&frames, stack);
  target = std::move(target).resume();
  after_jump(frames);
}

// The stack belongs to the Coroutine, and serves one body after another.
struct BorrowedStack {
  std::span<std::byte> bytes;

  context::stack_context allocate() const { return {bytes.size(), bytes.data() + bytes.size()}; }
  void deallocate(context::stack_context&) const {}
};

// No caller could go on without its fiber, and many have no result in which to say so.
SparseMemory map_guarded_stack() try {
  auto memory = SparseMemory::anonymous("a stack", Coroutine::kGuardBytes + Coroutine::kStackBytes);
  if (::mprotect(memory.data(), Coroutine::kGuardBytes, PROT_NONE) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  return memory;
} catch (const std::system_error&) {
  give_up(ExitStatus::cannot_run,
          "cannot map the stack of another core or stream (see 'ulimit -v' and vm.max_map_count)");
}

}  // namespace

void forget_frames(std::span<const std::byte> stack) {
  if (&__asan_unpoison_memory_region != nullptr) {
    __asan_unpoison_memory_region(stack.data(), stack.size());
  }
}

struct Coroutine::Contexts {
  context::fiber own;
  context::fiber scheduler;
  Stack scheduler_stack;
  bool awaits_body = false;  // The last one has ended.
};

Coroutine::Coroutine() : memory_(map_guarded_stack()), contexts_(std::make_unique<Contexts>()) {}

Coroutine::~Coroutine() = default;

bool Coroutine::guards(const void* address) const {
  return GmRange{gm_address(memory_.data()), kGuardBytes}.contains(gm_address(address));
}

void Coroutine::prepare(std::function<void()> body) {
  body_ = std::move(body);
  // To make and end a context costs as much as two switches.
  if (std::exchange(contexts_->awaits_body, false)) {
    return;
  }
  forget_frames(stack());  // Of functions that never returned.
  // Built over the old context, not assigned to it: that would unwind through kernel code.
  std::construct_at(&contexts_->own, std::allocator_arg, BorrowedStack{stack()},
                    [this](context::fiber&& scheduler) -> context::fiber {
                      contexts_->scheduler_stack = after_jump(nullptr);
                      contexts_->scheduler = std::move(scheduler);
                      for (;; suspend()) {
                        body_();
                        body_ = nullptr;
                        contexts_->awaits_body = true;
                      }
                    });
}

bool Coroutine::resume() {
  jump(contexts_->own, stack());
  return contexts_->awaits_body;
}

void Coroutine::suspend() { jump(contexts_->scheduler, contexts_->scheduler_stack); }

}  // namespace shmsim
