#include "tools/compiler/lowering/hooks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kRegistersSymbol = "shmsim_core";

constexpr llvm::StringLiteral kOnCallersStack = "shmsim_on_callers_stack";

bool is_private_object(const llvm::Value* object) {
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(object)) {
    return argument->hasByValAttr() || argument->getParent()->getAttributes().hasParamAttr(
                                           argument->getArgNo(), kOnCallersStack);
  }
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(object)) {
    return global->isConstant() || global->getName() == kRegistersSymbol;
  }
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(object)) {
    return load->getPointerOperand()->getName() == kRegistersSymbol;
  }
  return llvm::isa<llvm::AllocaInst>(object);
}

}  // namespace

llvm::CallInst* call_hook(Builder& builder, llvm::StringRef name, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::SmallVector<llvm::Type*> parameters;
  for (const llvm::Value* argument : arguments) {
    parameters.push_back(argument->getType());
  }
  llvm::Module* module = builder.GetInsertBlock()->getModule();
  auto* type = llvm::FunctionType::get(result, parameters, /*isVarArg=*/false);
  return builder.CreateCall(module->getOrInsertFunction(name, type), arguments);
}

void branch_off(Builder& builder, llvm::Value* condition) {
  const llvm::DebugLoc location = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
      condition, builder.GetInsertPoint(), /*Unreachable=*/false,
      llvm::MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
  builder.SetCurrentDebugLocation(location);
}

llvm::Value* is_watched(Builder& builder) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  auto* flag = llvm::cast<llvm::GlobalVariable>(
      module.getOrInsertGlobal("shmsim_watched", builder.getInt8Ty()));
  flag->setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
  llvm::Constant* never = module.getOrInsertGlobal("shmsim.never", builder.getInt8Ty(), [&] {
    return new llvm::GlobalVariable(module, builder.getInt8Ty(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, builder.getInt8(0),
                                    "shmsim.never");
  });
  llvm::Value* present = builder.CreateSelect(builder.CreateIsNull(flag), never, flag);
  return builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), present));
}

llvm::Value* call_watching_hook(Builder& builder, llvm::StringRef name,
                                llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* result) {
  llvm::CallInst* call =
      call_hook(builder, name, result != nullptr ? result : builder.getVoidTy(), arguments);
  call->addFnAttr(llvm::Attribute::NoMerge);  // Its return address is its site.
  call->setDoesNotThrow();
  if (llvm::Function* hook = call->getCalledFunction(); hook->isDeclaration()) {
    hook->setLinkage(llvm::GlobalValue::ExternalWeakLinkage);
  }
  return call;
}

llvm::GlobalVariable* emit_record(llvm::Module& module, llvm::StringRef name,
                                  llvm::ArrayRef<llvm::Constant*> fields) {
  llvm::Constant* value = llvm::ConstantStruct::getAnon(fields);
  return new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/true,
                                  llvm::GlobalValue::PrivateLinkage, value, name);
}

llvm::Instruction* Registers::base() {
  if (base_ == nullptr) {
    // Other cores run in between, but a fiber always finds its own core current.
    Builder entry(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    entry.SetCurrentDebugLocation({});
    base_ = entry.CreateLoad(entry.getPtrTy(), function_.getParent()->getOrInsertGlobal(
                                                   kRegistersSymbol, entry.getPtrTy()));
    base_->setMetadata(llvm::LLVMContext::MD_invariant_load,
                       llvm::MDNode::get(entry.getContext(), {}));
  }
  return base_;
}

llvm::Instruction* Registers::first_use() { return base()->getNextNode(); }

llvm::Value* Registers::address(Builder& builder, std::size_t offset) {
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base(), offset);
}

llvm::Value* Registers::load(Builder& builder, llvm::Type* type, std::size_t offset) {
  return builder.CreateLoad(type, address(builder, offset));
}

void Registers::store(Builder& builder, llvm::Value* value, std::size_t offset) {
  builder.CreateStore(value, address(builder, offset));
}

llvm::Value* Registers::add(Builder& builder, llvm::Constant* amount, std::size_t offset) {
  llvm::Value* sum = builder.CreateAdd(load(builder, amount->getType(), offset), amount);
  store(builder, sum, offset);
  return sum;
}

// Clang stores a pointer parameter in a variable before it uses it.
void mark_parameters_on_stack(llvm::Function& function) {
  for (llvm::Argument& argument : function.args()) {
    const bool is_used_in_place = llvm::any_of(argument.users(), [](const llvm::User* user) {
      return llvm::isa<llvm::GetElementPtrInst, llvm::CallInst>(user);
    });
    if (argument.getType()->isPointerTy() && is_used_in_place && !argument.hasStructRetAttr()) {
      argument.addAttr(llvm::Attribute::get(function.getContext(), kOnCallersStack));
    }
  }
}

bool is_private(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  return llvm::all_of(objects, is_private_object);
}

bool is_real_call(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(value);
  return call != nullptr && !call->isInlineAsm() && !llvm::isa<llvm::IntrinsicInst>(call);
}

bool is_simulator_call(const llvm::Instruction& instruction) {
  const llvm::Function* callee = is_real_call(&instruction)
                                     ? llvm::cast<llvm::CallBase>(instruction).getCalledFunction()
                                     : nullptr;
  return callee != nullptr && callee->isDeclaration() && !callee->hasFnAttribute(fact::kUser) &&
         !callee->hasExternalWeakLinkage() && callee->getName() != "shmsim_loop_turn" &&
         !callee->getName().starts_with("shmsim_hash") &&
         !callee->getName().starts_with("shmsim_use_");
}

llvm::SmallVector<llvm::Value*> values_given_to(llvm::CallBase& call) {
  llvm::SmallVector<llvm::Value*> values(call.args());
  for (llvm::Instruction* before = call.getPrevNode(); before != nullptr && !is_real_call(before);
       before = before->getPrevNode()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(before);
    const llvm::Value* record =
        store != nullptr ? llvm::getUnderlyingObject(store->getPointerOperand()) : nullptr;
    if (llvm::isa_and_present<llvm::AllocaInst>(record) &&
        llvm::is_contained(call.args(), record)) {
      values.push_back(store->getValueOperand());
    }
  }
  return values;
}

void forget_promises(llvm::Module& module, llvm::ArrayRef<llvm::Attribute::AttrKind> kinds) {
  llvm::AttributeMask promises;
  for (const llvm::Attribute::AttrKind kind : kinds) {
    promises.addAttribute(kind);
  }
  const auto forget = [&](auto& callable) {
    callable.removeRetAttrs(promises);
    for (unsigned index = 0; index < callable.arg_size(); ++index) {
      callable.removeParamAttrs(index, promises);
    }
  };
  for (llvm::Function& function : module) {
    forget(function);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        forget(*call);
      }
    }
  }
}

llvm::Constant* all_ones(llvm::Type* type, const llvm::DataLayout& layout) {
  return type->isPointerTy()
             ? llvm::ConstantExpr::getIntToPtr(
                   llvm::Constant::getAllOnesValue(layout.getIntPtrType(type)), type)
             : llvm::Constant::getAllOnesValue(type);
}

}  // namespace shmsim::compiler
