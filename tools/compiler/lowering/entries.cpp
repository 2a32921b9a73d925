#include "tools/compiler/lowering/entries.h"

#include "tools/compiler/lowering/hooks.h"
#include "tools/compiler/lowering/kernels.h"

namespace shmsim::compiler {
namespace {

std::optional<std::uint64_t> number_on(const llvm::Argument& parameter, llvm::StringRef fact) {
  const llvm::Attribute number =
      parameter.getParent()->getAttributes().getParamAttr(parameter.getArgNo(), fact);
  return number.isValid() ? std::optional(std::stoull(number.getValueAsString().str()))
                          : std::nullopt;
}

std::uint64_t offset_of(const llvm::Argument& parameter) {
  return number_on(parameter, fact::kOffset).value_or(0);
}

std::uint64_t argument_bytes(const llvm::Function& kernel) {
  return kernel.getFnAttributeAsParsedInteger(fact::kArgumentBytes);
}

llvm::Value* slot_of(Builder& builder, llvm::Value* block, const llvm::Argument& parameter) {
  return builder.CreateConstGEP1_64(builder.getInt8Ty(), block, offset_of(parameter));
}

void copy_bytes(Builder& builder, llvm::Value* to, llvm::Value* from, std::uint64_t bytes) {
  builder.CreateMemCpy(to, llvm::Align(1), from, llvm::Align(1), bytes);
}

llvm::Value* empty_block(Builder& builder, const llvm::Function& kernel) {
  // aarch64 passes a class in whole registers, the last of which may reach past its end.
  llvm::Value* bytes = builder.getInt64(argument_bytes(kernel) + sizeof(std::uint64_t));
  llvm::Value* block = builder.CreateAlloca(builder.getInt8Ty(), bytes);
  builder.CreateMemSet(block, builder.getInt8(0), bytes, llvm::Align(1));
  return block;
}

llvm::Value* return_address(Builder& builder) {
  return builder.CreateIntrinsic(llvm::Intrinsic::returnaddress, {}, {builder.getInt32(0)});
}

// Leaves the builder at its start.
llvm::Function* begin_entry(Builder& builder, llvm::Function& named_after) {
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false);
  auto* entry = llvm::Function::createWithDefaultAttr(type, llvm::GlobalValue::InternalLinkage, 0,
                                                      named_after.getName() + ".entry",
                                                      named_after.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", entry));
  return entry;
}

llvm::Function* emit_simt_entry(llvm::Function& thread) {
  Builder builder(thread.getContext());
  llvm::Function* entry = begin_entry(builder, thread);
  call_hook(builder, "shmsim_run_simt_kernel", builder.getVoidTy(), {&thread, entry->getArg(0)});
  builder.CreateRetVoid();
  return entry;
}

void take_workspace(Builder& builder, llvm::MutableArrayRef<llvm::Value*> arguments,
                    const llvm::Function& kernel, abi::KernelType type, unsigned from_end) {
  llvm::SmallVector<unsigned> firsts;  // A class may be passed in two pieces.
  std::uint64_t end = 0;
  for (const llvm::Argument& parameter : kernel.args()) {
    if (offset_of(parameter) >= end) {
      firsts.push_back(parameter.getArgNo());
      end = offset_of(parameter) + number_on(parameter, fact::kRecord).value_or(1);
    }
  }
  const llvm::Argument* parameter =
      firsts.size() >= from_end ? kernel.getArg(firsts[firsts.size() - from_end]) : nullptr;
  if (parameter == nullptr || !parameter->getType()->isPointerTy() ||
      number_on(*parameter, fact::kRecord)) {
    kernel.getContext().emitError("with HAVE_WORKSPACE, the last parameter" +
                                  llvm::Twine(from_end > 1 ? " but one" : "") + " of kernel '" +
                                  kernel.getFnAttribute(fact::kName).getValueAsString() +
                                  "' must be its workspace");
    return;
  }
  llvm::Value*& workspace = arguments[parameter->getArgNo()];
  if (uses_cube(type) && uses_vector(type)) {
    call_hook(builder, "shmsim_require_workspace", builder.getVoidTy(), {workspace});
  }
  workspace = call_hook(builder, "shmsim_adopt_workspace", builder.getPtrTy(), {workspace});
}

}  // namespace

llvm::Function* emit_entry(llvm::Function& kernel, abi::KernelType type, const Options& options) {
  Builder builder(kernel.getContext());
  llvm::Function* entry = begin_entry(builder, kernel);
  llvm::SmallVector<llvm::Value*> arguments;
  for (const llvm::Argument& parameter : kernel.args()) {
    llvm::Value* slot = slot_of(builder, entry->getArg(0), parameter);
    if (const auto bytes = number_on(parameter, fact::kObject)) {
      llvm::AllocaInst* copy = builder.CreateAlloca(builder.getInt8Ty(), builder.getInt64(*bytes));
      copy->setAlignment(parameter.getParamAlign().value_or(llvm::Align(16)));
      copy_bytes(builder, copy, slot, *bytes);
      arguments.push_back(copy);
    } else {
      arguments.push_back(builder.CreateAlignedLoad(parameter.getType(), slot, llvm::Align(1)));
    }
  }
  if (options.workspace_from_end != 0) {
    take_workspace(builder, arguments, kernel, type, options.workspace_from_end);
  }
  kernel.setLinkage(llvm::GlobalValue::InternalLinkage);
  kernel.removeFnAttr(llvm::Attribute::AlwaysInline);
  kernel.addFnAttr(llvm::Attribute::NoInline);
  builder.CreateCall(&kernel, arguments)
      ->setAttributes(kernel.getAttributes().removeFnAttributes(kernel.getContext()));
  builder.CreateRetVoid();
  return options.pure_simt ? emit_simt_entry(*entry) : entry;
}

void rewrite_stub(llvm::Function& stub, const llvm::Function& kernel, llvm::Constant* record) {
  const llvm::GlobalValue::LinkageTypes linkage = stub.getLinkage();
  stub.deleteBody();
  stub.setLinkage(linkage);
  if (stub.hasLinkOnceLinkage()) {
    // Another library may hold a different kernel of the same name.
    stub.setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
  stub.removeFnAttr(llvm::Attribute::AlwaysInline);
  stub.addFnAttr(llvm::Attribute::NoInline);

  Builder builder(llvm::BasicBlock::Create(stub.getContext(), "", &stub));
  llvm::Value* block = empty_block(builder, kernel);
  for (const auto [parameter, value] : llvm::zip(kernel.args(), stub.args())) {
    llvm::Value* slot = slot_of(builder, block, parameter);
    if (const auto bytes = number_on(parameter, fact::kObject)) {
      copy_bytes(builder, slot, &value, *bytes);
    } else {
      builder.CreateAlignedStore(&value, slot, llvm::Align(1));
    }
  }
  call_hook(builder, "shmsim_call_kernel", builder.getVoidTy(),
            {record, block, builder.getInt64(argument_bytes(kernel)), return_address(builder)});
  builder.CreateRetVoid();
}

void emit_name(const llvm::Function& kernel, llvm::StringRef symbol, llvm::Constant* record) {
  llvm::GlobalVariable* named = emit_record(
      *llvm::cast<llvm::GlobalValue>(record)->getParent(), (abi::kNamedKernelPrefix + symbol).str(),
      {record, Builder(kernel.getContext()).getInt64(argument_bytes(kernel))});
  named->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
  named->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
  named->setDSOLocal(false);
}

void emit_launch_call(const llvm::Function& kernel, llvm::StringRef name, llvm::Constant* record) {
  llvm::Module& module = *llvm::cast<llvm::GlobalValue>(record)->getParent();
  Builder builder(kernel.getContext());
  llvm::SmallVector<llvm::Type*> types{builder.getInt32Ty(), builder.getPtrTy()};
  llvm::SmallVector<const llvm::Argument*> parameters;
  std::uint64_t end = 0;
  for (const llvm::Argument& parameter : kernel.args()) {
    if (offset_of(parameter) >= end) {
      const auto record_bytes = number_on(parameter, fact::kRecord);
      types.push_back(record_bytes ? builder.getPtrTy() : parameter.getType());
      parameters.push_back(&parameter);
      end = offset_of(parameter) + record_bytes.value_or(1);
    }
  }
  auto* call = llvm::Function::createWithDefaultAttr(
      llvm::FunctionType::get(builder.getInt32Ty(), types, false),
      llvm::GlobalValue::ExternalLinkage, 0, "", &module);
  const std::string symbol = "aclrtlaunch_" + name.str();
  if (llvm::Function* declared = module.getFunction(symbol);
      declared != nullptr && declared->isDeclaration()) {
    declared->replaceAllUsesWith(call);
    declared->eraseFromParent();
  }
  call->setName(symbol);
  call->addFnAttr(llvm::Attribute::NoInline);
  builder.SetInsertPoint(llvm::BasicBlock::Create(kernel.getContext(), "", call));
  llvm::Value* block = empty_block(builder, kernel);
  for (const auto [parameter, value] : llvm::zip(parameters, llvm::drop_begin(call->args(), 2))) {
    llvm::Value* slot = slot_of(builder, block, *parameter);
    if (const auto bytes = number_on(*parameter, fact::kRecord)) {
      copy_bytes(builder, slot, &value, *bytes);
    } else {
      builder.CreateAlignedStore(&value, slot, llvm::Align(1));
    }
  }
  builder.CreateRet(call_hook(builder, "shmsim_launch_blocks", builder.getInt32Ty(),
                              {record, call->getArg(0), call->getArg(1), block,
                               builder.getInt64(argument_bytes(kernel)), return_address(builder)}));
}

}  // namespace shmsim::compiler
