#include "device/machine/fiber.h"

#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <memory>

#include "device/machine/stack_switch.h"

namespace shmsim {
namespace {

namespace context = boost::context;

// The stack belongs to the Fiber, and serves one body after another.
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

}  // namespace

struct Fiber::Contexts {
  context::fiber own;
  context::fiber scheduler;
  std::span<const std::byte> scheduler_stack;
};

Fiber::Fiber()
    : memory_(SparseMemory::anonymous("a core's stack", kGuardBytes + kStackBytes)),
      contexts_(std::make_unique<Contexts>()) {
  ::mprotect(memory_.data(), kGuardBytes, PROT_NONE);
}

Fiber::~Fiber() = default;

bool Fiber::guards(const void* address) const {
  return GmRange{gm_address(memory_.data()), kGuardBytes}.contains(gm_address(address));
}

void Fiber::prepare(std::function<void()> body) {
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

bool Fiber::resume() {
  const StackSwitch away(stack());
  contexts_->own = std::move(contexts_->own).resume();
  return !contexts_->own;
}

void Fiber::suspend() {
  const StackSwitch away(contexts_->scheduler_stack);
  contexts_->scheduler = std::move(contexts_->scheduler).resume();
}

}  // namespace shmsim
