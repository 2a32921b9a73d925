#include "device/os/coroutine.h"

#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <cerrno>
#include <memory>
#include <system_error>

#include "device/os/process.h"
#include "device/os/stack_switch.h"

namespace shmsim {
namespace {

namespace context = boost::context;

// The stack belongs to the Coroutine, and serves one body after another.
struct BorrowedStack {
  std::span<std::byte> bytes;

  context::stack_context allocate() const {
    context::stack_context stack;
    stack.size = bytes.size();
    stack.sp = bytes.data() + bytes.size();
    return stack;
  }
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

struct Coroutine::Contexts {
  context::fiber own;
  context::fiber scheduler;
  std::span<const std::byte> scheduler_stack;
};

Coroutine::Coroutine() : memory_(map_guarded_stack()), contexts_(std::make_unique<Contexts>()) {}

Coroutine::~Coroutine() = default;

bool Coroutine::guards(const void* address) const {
  return GmRange{gm_address(memory_.data()), kGuardBytes}.contains(gm_address(address));
}

void Coroutine::prepare(std::function<void()> body) {
  body_ = std::move(body);
  StackSwitch::forget_frames(stack());
  // Built over the old context, not assigned to it: that would unwind through kernel code.
  std::construct_at(&contexts_->own, std::allocator_arg, BorrowedStack{stack()},
                    [this](context::fiber&& scheduler) {
                      contexts_->scheduler_stack = StackSwitch::begin_on_new_stack();
                      contexts_->scheduler = std::move(scheduler);
                      body_();
                      body_ = nullptr;
                      StackSwitch::leave_for_good(contexts_->scheduler_stack);
                      return std::move(contexts_->scheduler);
                    });
}

bool Coroutine::resume() {
  const StackSwitch away(stack());
  contexts_->own = std::move(contexts_->own).resume();
  return !contexts_->own;
}

void Coroutine::suspend() {
  const StackSwitch away(contexts_->scheduler_stack);
  contexts_->scheduler = std::move(contexts_->scheduler).resume();
}

}  // namespace shmsim
