#include "tools/compiler/lowering/stacks.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kStackMark = "shmsim.stack";

// A return address and one value that outlives the call.
constexpr std::uint64_t kRecursiveCallBytes = 16;

// Far above any card's stack, and well within the host's, which must hold a frame to check it.
constexpr std::uint64_t kMostFrameBytes = 1 << 20;

// Checks that `needed` more bytes fit, unless that is 0, and then counts `held` more as used.
void mark(llvm::Instruction* before, const llvm::DebugLoc& location, std::uint64_t needed,
          std::int64_t held) {
  Builder builder(before);
  builder.SetCurrentDebugLocation(location);
  builder.CreateIntrinsic(llvm::Intrinsic::sideeffect, {}, {})
      ->setMetadata(kStackMark,
                    llvm::MDNode::get(builder.getContext(),
                                      {llvm::ConstantAsMetadata::get(builder.getInt64(needed)),
                                       llvm::ConstantAsMetadata::get(builder.getInt64(held))}));
}

// Functions that call each other in a circle have one number, and the others have none.
using Circles = llvm::DenseMap<const llvm::Function*, unsigned>;

Circles find_circles(llvm::Module& module) {
  Circles circles;
  llvm::CallGraph graph(module);
  unsigned number = 0;
  for (auto component = llvm::scc_begin(&graph); !component.isAtEnd(); ++component) {
    ++number;
    for (const llvm::CallGraphNode* node : *component) {
      if (component.hasCycle() && node->getFunction() != nullptr) {
        circles[node->getFunction()] = number;
      }
    }
  }
  return circles;
}

struct Scoped {
  const LocalArrays* local;
  std::uint64_t bytes;
};
using Frame = std::vector<Scoped>;

std::uint64_t bytes_in_scope(const Frame& frame, const llvm::DebugLoc& location,
                             const Scoped* declared = nullptr) {
  const Position here = position_of(location);
  std::uint64_t bytes = 0;
  for (const Scoped& object : frame) {
    if (&object == declared ||
        (position_of(object.local->location) <= here && here < object.local->scope_end)) {
      bytes += object.bytes;
    }
  }
  return bytes;
}

bool is_unknown(const llvm::Function* callee) {
  return callee == nullptr || (callee->isDeclaration() && callee->hasFnAttribute(fact::kUser));
}

using Functions = llvm::SetVector<llvm::Function*>;

void add_callers(llvm::Module& module, Functions& functions) {
  for (llvm::Function& function : module) {
    if (llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
          return is_real_call(&instruction) &&
                 is_unknown(llvm::cast<llvm::CallBase>(instruction).getCalledFunction());
        })) {
      functions.insert(&function);
    }
  }
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (llvm::User* user : functions[next]->users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(user)) {
        functions.insert(call->getFunction());
      }
    }
  }
}

// A caller's arrays are counted only around the calls that may need more.
void mark_calls(llvm::Function& function, const Frame& frame, const Circles& circles,
                const Functions& stack_users) {
  const unsigned circle = circles.lookup(&function);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || !is_real_call(call)) {
      continue;
    }
    llvm::Function* callee = call->getCalledFunction();
    const bool recurs =
        circle != 0 && circles.lookup(callee) == circle && function.hasFnAttribute(fact::kUser);
    const std::uint64_t bytes =
        bytes_in_scope(frame, call->getDebugLoc()) + (recurs ? kRecursiveCallBytes : 0);
    if (bytes != 0 && (is_unknown(callee) || stack_users.contains(callee))) {
      const auto held = static_cast<std::int64_t>(bytes);
      mark(call, call->getDebugLoc(), recurs ? bytes : 0, held);
      mark(call->getNextNode(), call->getDebugLoc(), 0, -held);
    }
  }
}

}  // namespace

void mark_stack_use(llvm::Module& module, const std::vector<LocalArrays>& locals,
                    const RegisterFiles& registers, const Sites& sites, Problems& problems) {
  const Circles circles = find_circles(module);
  std::map<const llvm::Function*, Frame> frames;
  Functions stack_users;
  for (const LocalArrays& local : locals) {
    llvm::Function* function = local.declaration->getFunction();
    // No register outlives a recursive call.
    const std::uint64_t free_bytes = circles.contains(function) ? 0 : registers.bytes_in(*function);
    std::uint64_t bytes = 0;
    for (const std::uint64_t size : local.sizes) {
      bytes += size > free_bytes ? size : 0;
    }
    if (bytes != 0) {
      frames[function].push_back({&local, bytes});
      stack_users.insert(function);
    }
  }
  for (llvm::Function& function : module) {
    if (circles.contains(&function)) {
      stack_users.insert(&function);
    }
  }
  add_callers(module, stack_users);

  for (llvm::Function* function : stack_users) {
    const Frame& frame = frames[function];
    for (const Scoped& object : frame) {
      const std::uint64_t bytes = bytes_in_scope(frame, object.local->location, &object);
      if (bytes > kMostFrameBytes) {
        problems.push_back({sites.place_of(object.local->location),
                            "local arrays take " + std::to_string(bytes) +
                                " bytes of stack here, which no core has; keep them in UB or GM"});
      }
      mark(object.local->declaration, object.local->location, bytes, 0);
    }
    mark_calls(*function, frame, circles, stack_users);
  }
}

bool is_stack_mark(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::IntrinsicInst>(instruction) && instruction.hasMetadata(kStackMark);
}

void lower_stack_mark(llvm::Instruction& mark, Sites& sites, Registers& registers) {
  constexpr std::size_t kUsed = offsetof(abi::CoreRegisters, card_stack_used);
  const llvm::MDNode& amounts = *mark.getMetadata(kStackMark);
  auto* needed = llvm::mdconst::extract<llvm::ConstantInt>(amounts.getOperand(0));
  auto* held = llvm::mdconst::extract<llvm::ConstantInt>(amounts.getOperand(1));
  Builder builder(&mark);
  if (!needed->isZero()) {
    llvm::Type* word = builder.getInt64Ty();
    llvm::Value* total = builder.CreateAdd(registers.load(builder, word, kUsed), needed);
    llvm::Value* limit =
        registers.load(builder, word, offsetof(abi::CoreRegisters, card_stack_limit));
    Builder overflow(llvm::SplitBlockAndInsertIfThen(
        builder.CreateICmpUGT(total, limit), &mark, /*Unreachable=*/true,
        llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
    overflow.SetCurrentDebugLocation(mark.getDebugLoc());
    sites.announce(overflow, registers);
    call_hook(overflow, "shmsim_overflow_stack", builder.getVoidTy(), {total});
    builder.SetInsertPoint(&mark);
  }
  if (!held->isZero()) {
    registers.add(builder, held, kUsed);
  }
  mark.eraseFromParent();
}

}  // namespace shmsim::compiler
