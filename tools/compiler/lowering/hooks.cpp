#include "tools/compiler/lowering/hooks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kRegistersSymbol = "shmsim_core";

bool is_private_object(const llvm::Value* object) {
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(object)) {
    return argument->hasByValAttr();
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

bool is_private(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  return llvm::all_of(objects, is_private_object);
}

bool is_real_call(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(value);
  return call != nullptr && !call->isInlineAsm() && !llvm::isa<llvm::IntrinsicInst>(call);
}

}  // namespace shmsim::compiler
