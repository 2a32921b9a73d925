#include "tools/compiler/lowering/locals.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "tools/compiler/lowering/hooks.h"
#include "tools/compiler/lowering/lowering.h"
#include "tools/compiler/lowering/unset_values.h"

namespace shmsim::compiler {
namespace {

// All that clang annotates in code for a device.
bool is_default_fill(const llvm::Instruction& instruction) {
  return instruction.hasMetadata(llvm::LLVMContext::MD_annotation);
}

void fill_with_ones(llvm::Instruction& fill) {
  llvm::Use& value = fill.getOperandUse(llvm::isa<llvm::StoreInst>(fill) ? 0 : 1);
  value.set(all_ones(value->getType(), fill.getDataLayout()));
}

llvm::Value* filled_variable(llvm::Instruction& instruction) {
  if (!is_default_fill(instruction) || !llvm::isa<llvm::StoreInst, llvm::MemSetInst>(instruction)) {
    return nullptr;
  }
  return llvm::getUnderlyingObject(
      instruction.getOperand(llvm::isa<llvm::StoreInst>(instruction) ? 1 : 0));
}

bool is_note(const llvm::User& user) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&user);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::var_annotation;
}

// A compiler puts a constant in place of a variable that nothing ever assigns. Programs that run on
// cards use such a one as an address in UB, where 0 is as good as any.
bool is_unassigned_address(const llvm::Value& variable) {
  const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&variable);
  return slot != nullptr && slot->getAllocatedType()->isIntegerTy(64) &&
         llvm::all_of(slot->users(), [](const llvm::User* user) {
           const auto& use = llvm::cast<llvm::Instruction>(*user);
           return llvm::isa<llvm::LoadInst>(use) || use.isLifetimeStartOrEnd() ||
                  is_default_fill(use);
         });
}

// An array that is only ever a copy of constants is replaced by them, and one whose elements are
// all named by constants is taken apart.
class ArrayUse {
 public:
  explicit ArrayUse(const llvm::Value& variable) { follow(variable); }

  bool needs_memory() const { return escapes_ || (written_ && indexed_); }

 private:
  void follow(const llvm::Value& pointer) {
    for (const llvm::User* user : pointer.users()) {
      const auto& use = llvm::cast<llvm::Instruction>(*user);
      if (is_note(use) || use.isLifetimeStartOrEnd() || is_default_fill(use)) {
        continue;
      }
      if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(&use)) {
        indexed_ |= !element->hasAllConstantIndices();
        follow(use);
      } else if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&use)) {
        written_ |=
            block->getRawDest() == &pointer && !llvm::isa<llvm::Constant>(use.getOperand(1));
      } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&use)) {
        written_ = true;
        escapes_ |= store->isVolatile() || store->getValueOperand() == &pointer;
      } else {
        escapes_ |= !llvm::isa<llvm::LoadInst>(use) || use.isVolatile();
      }
    }
  }

  bool escapes_ = false;
  bool written_ = false;
  bool indexed_ = false;
};

LocalArrays read_arrays(llvm::Instruction& note, llvm::StringRef numbers) {
  LocalArrays arrays{note.getNextNode(), note.getDebugLoc(), {}, {}};
  while (is_note(*arrays.declaration)) {
    arrays.declaration = arrays.declaration->getNextNode();
  }
  for (const llvm::StringRef number : llvm::split(numbers.ltrim(), ' ')) {
    number.getAsInteger(10, arrays.sizes.emplace_back());
  }
  arrays.scope_end = {arrays.sizes[0], arrays.sizes[1]};
  arrays.sizes.erase(arrays.sizes.begin(), arrays.sizes.begin() + 2);
  return arrays;
}

void adopt_workspace(llvm::Instruction& note) {
  Builder builder(&note);
  llvm::Value* parameter = note.getOperand(0);
  llvm::Value* whole = builder.CreateLoad(builder.getPtrTy(), parameter);
  builder.CreateStore(call_hook(builder, "shmsim_adopt_workspace", builder.getPtrTy(), {whole}),
                      parameter);
}

void take_locals_of(llvm::Function& function, bool finds_unset, std::vector<LocalArrays>& found) {
  llvm::SmallPtrSet<const llvm::Value*, 16> vendor_objects;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (llvm::Value* variable = filled_variable(instruction)) {
      if (!vendor_objects.contains(variable) && !is_unassigned_address(*variable)) {
        fill_with_ones(instruction);
        if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(variable); slot && finds_unset) {
          mark_unset(instruction, *slot);
        }
      }
    } else if (is_note(instruction)) {
      llvm::StringRef text;
      llvm::getConstantStringInfo(instruction.getOperand(1), text);
      if (text == fact::kVendorObject) {
        vendor_objects.insert(instruction.getOperand(0));
      } else if (text == fact::kWorkspace && function.hasFnAttribute(fact::kKernel)) {
        adopt_workspace(instruction);
      } else if (text.consume_front(fact::kArrays) &&
                 ArrayUse(*instruction.getOperand(0)).needs_memory()) {
        found.push_back(read_arrays(instruction, text));
      }
      instruction.eraseFromParent();
    }
  }
}

}  // namespace

Position position_of(const llvm::DebugLoc& location) {
  return location ? Position(location.getLine(), location.getCol()) : Position();
}

std::vector<LocalArrays> take_locals(llvm::Module& module, const Options& options) {
  std::vector<LocalArrays> found;
  for (llvm::Function& function : module) {
    if (function.hasFnAttribute(fact::kUser)) {
      take_locals_of(function, options.optimize, found);
    }
  }
  return found;
}

}  // namespace shmsim::compiler
