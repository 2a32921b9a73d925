#include "tools/compiler/frontend/bridges.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <llvm/IR/IRBuilder.h>

namespace shmsim::compiler {
namespace {

using clang::CodeGen::ABIArgInfo;
using clang::CodeGen::CGFunctionInfo;

// A register may reach this far past the end of the value that it holds.
constexpr std::uint64_t kOverhangBytes = 16;

const CGFunctionInfo& arrange(clang::CodeGenerator& generator,
                              const clang::FunctionDecl& function) {
  const clang::ASTContext& context = function.getASTContext();
  llvm::SmallVector<clang::CanQualType> types;
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
      method != nullptr && method->isImplicitObjectMemberFunction()) {
    types.push_back(context.VoidPtrTy);
  }
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    types.push_back(context.getCanonicalParamType(parameter->getType()));
  }
  return clang::CodeGen::arrangeFreeFunctionCall(
      generator.CGM(), context.getCanonicalType(function.getReturnType()).getUnqualifiedType(),
      types, {}, clang::CodeGen::RequiredArgs::All);
}

std::uint64_t offset_of_whole(const ABIArgInfo& passing) {
  return passing.isDirect() ? passing.getDirectOffset() : 0;
}

// Each value goes through memory, where both conventions agree on it.
class BridgeBuilder {
 public:
  BridgeBuilder(llvm::Function& bridge, llvm::Function& target, const clang::ASTContext& context)
      : bridge_(bridge),
        target_(target),
        context_(context),
        builder_(llvm::BasicBlock::Create(bridge.getContext(), "", &bridge)),
        next_given_(bridge.arg_begin()) {}

  void build(const CGFunctionInfo& from, const CGFunctionInfo& to) {
    const clang::QualType type = from.getReturnType();
    const ABIArgInfo& wanted = from.getReturnInfo();
    const ABIArgInfo& returned = to.getReturnInfo();
    llvm::Value* home = wanted.isIndirect() ? next_given_++ : nullptr;
    llvm::Value* result =
        type->isVoidType() || (home != nullptr && returned.isIndirect()) ? home : room_for(type);
    if (returned.isIndirect()) {
      arguments_.push_back(result);
    }
    for (const auto& [given, taken] : llvm::zip_equal(from.arguments(), to.arguments())) {
      pass(given.type, given.info, taken.info);
    }

    llvm::CallInst* call = builder_.CreateCall(&target_, arguments_);
    call->setAttributes(target_.getAttributes().removeFnAttributes(target_.getContext()));
    if (!call->getType()->isVoidTy()) {
      store(call, result, offset_of_whole(returned));
    }
    if (home != nullptr && home != result) {
      copy(home, result, type);
    }
    builder_.CreateRet(bridge_.getReturnType()->isVoidTy()
                           ? nullptr
                           : load(bridge_.getReturnType(), result, offset_of_whole(wanted)));
  }

 private:
  void pass(clang::QualType type, const ABIArgInfo& given, const ABIArgInfo& taken) {
    // A class with a copy constructor is among these, and must stay where it is.
    if (given.isIndirect() && taken.isIndirect()) {
      arguments_.push_back(next_given_++);
      return;
    }
    llvm::Value* room = room_for(type);
    for (const std::uint64_t offset : offsets_of_pieces(given, bridge_.getDataLayout())) {
      if (given.isIndirect()) {
        copy(room, next_given_++, type);
      } else {
        store(next_given_++, room, offset);
      }
    }
    for (const std::uint64_t offset : offsets_of_pieces(taken, bridge_.getDataLayout())) {
      arguments_.push_back(taken.isIndirect()
                               ? room
                               : load(target_.getArg(arguments_.size())->getType(), room, offset));
    }
  }

  std::uint64_t bytes_of(clang::QualType type) const {
    return context_.getTypeSizeInChars(type).getQuantity();
  }

  llvm::Value* room_for(clang::QualType type) {
    const std::uint64_t bytes = bytes_of(type) + kOverhangBytes;
    llvm::AllocaInst* room =
        builder_.CreateAlloca(llvm::ArrayType::get(builder_.getInt8Ty(), bytes));
    room->setAlignment(context_.getTypeAlignInChars(type).getAsAlign());
    builder_.CreateMemSet(room, builder_.getInt8(0), bytes, llvm::Align(1));
    return room;
  }

  void copy(llvm::Value* to, llvm::Value* from, clang::QualType type) {
    builder_.CreateMemCpy(to, llvm::Align(1), from, llvm::Align(1), bytes_of(type));
  }

  void store(llvm::Value* piece, llvm::Value* room, std::uint64_t offset) {
    builder_.CreateAlignedStore(piece, builder_.CreatePtrAdd(room, builder_.getInt64(offset)),
                                llvm::Align(1));
  }

  llvm::Value* load(llvm::Type* type, llvm::Value* room, std::uint64_t offset) {
    return builder_.CreateAlignedLoad(type, builder_.CreatePtrAdd(room, builder_.getInt64(offset)),
                                      llvm::Align(1));
  }

  llvm::Function& bridge_;
  llvm::Function& target_;
  const clang::ASTContext& context_;
  llvm::IRBuilder<> builder_;
  llvm::Argument* next_given_;
  llvm::SmallVector<llvm::Value*> arguments_;
};

}  // namespace

llvm::SmallVector<std::uint64_t, 2> offsets_of_pieces(const ABIArgInfo& passing,
                                                      const llvm::DataLayout& layout) {
  llvm::SmallVector<std::uint64_t, 2> offsets;
  if (auto* pieces = passing.isDirect() && passing.getCanBeFlattened()
                         ? llvm::dyn_cast_or_null<llvm::StructType>(passing.getCoerceToType())
                         : nullptr) {
    llvm::append_range(offsets, layout.getStructLayout(pieces)->getMemberOffsets());
  } else if (!passing.isIgnore()) {
    offsets.push_back(offset_of_whole(passing));
  }
  return offsets;
}

void build_bridge(llvm::Function& bridge, llvm::Function& target, const Conventions& conventions) {
  const clang::FunctionDecl& declaration = conventions.declaration;
  bridge.removeFnAttr(llvm::Attribute::NoInline);
  bridge.addFnAttr(llvm::Attribute::AlwaysInline);
  BridgeBuilder(bridge, target, declaration.getASTContext())
      .build(arrange(conventions.caller, declaration), arrange(conventions.callee, declaration));
}

}  // namespace shmsim::compiler
