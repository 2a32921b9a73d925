#include "tools/compiler/lowering/accesses.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace shmsim::compiler {
namespace {

constexpr auto kUbSpace = static_cast<unsigned>(abi::AddressSpace::ub);

llvm::SmallVector<const llvm::Value*, 2> pointers_of(const llvm::Instruction& instruction) {
  if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
    return {pointer};
  }
  if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
    return {copy->getRawDest(), copy->getRawSource()};
  }
  if (const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction)) {
    return {fill->getRawDest()};
  }
  return {};
}

bool in_ub(const llvm::Value* pointer) {
  return pointer->getType()->getPointerAddressSpace() == kUbSpace;
}

llvm::Value* as_generic(Builder& builder, llvm::Value* pointer) {
  if (!in_ub(pointer)) {
    return pointer;
  }
  llvm::Value* offset = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  return builder.CreateIntToPtr(builder.CreateOr(offset, abi::kUbWindow), builder.getPtrTy());
}

void copy_by_hook(Builder& builder, llvm::Value* to, llvm::Value* from, llvm::Value* bytes) {
  call_hook(builder, "shmsim_generic_copy", builder.getVoidTy(),
            {as_generic(builder, to), as_generic(builder, from),
             builder.CreateZExt(bytes, builder.getInt64Ty())});
}

void lower_block_access(llvm::MemIntrinsic& access, Sites& sites, Registers& registers) {
  Builder builder(&access);
  sites.announce(builder, registers);
  if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&access)) {
    copy_by_hook(builder, copy->getRawDest(), copy->getRawSource(), copy->getLength());
  } else {
    call_hook(
        builder, "shmsim_generic_fill", builder.getVoidTy(),
        {as_generic(builder, access.getRawDest()),
         builder.CreateZExt(llvm::cast<llvm::MemSetInst>(access).getValue(), builder.getInt32Ty()),
         builder.CreateZExt(access.getLength(), builder.getInt64Ty())});
  }
  access.eraseFromParent();
}

// One load or store.
class ValueAccess {
 public:
  ValueAccess(llvm::Instruction& access, Registers& registers)
      : access_(access),
        registers_(registers),
        builder_(&access),
        pointer_(llvm::getLoadStorePointerOperand(&access)),
        type_(llvm::getLoadStoreType(&access)),
        bytes_(access.getDataLayout().getTypeStoreSize(type_)) {}

  void lower(Sites& sites) {
    llvm::Instruction* direct = nullptr;
    llvm::Instruction* hooked = nullptr;
    address_ = builder_.CreatePtrToInt(pointer_, builder_.getInt64Ty());
    llvm::SplitBlockAndInsertIfThenElse(may_go_directly(), &access_, &direct, &hooked);
    llvm::BasicBlock* rest = access_.getParent();

    builder_.SetInsertPoint(hooked);
    builder_.SetCurrentDebugLocation(access_.getDebugLoc());
    sites.announce(builder_, registers_);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access_)) {
      store_by_hook(store->getValueOperand());
    } else {
      llvm::PHINode* value = llvm::PHINode::Create(type_, 2, "", rest->begin());
      access_.replaceAllUsesWith(value);
      value->addIncoming(&access_, direct->getParent());
      value->addIncoming(load_by_hook(), hooked->getParent());
    }

    access_.moveBefore(direct);
    if (in_ub(pointer_)) {
      builder_.SetInsertPoint(&access_);
      llvm::Value* ub =
          registers_.load(builder_, builder_.getPtrTy(), offsetof(abi::CoreRegisters, ub));
      access_.setOperand(llvm::isa<llvm::StoreInst>(access_) ? 1 : 0,
                         builder_.CreatePtrAdd(ub, address_));
    }
  }

 private:
  llvm::Value* word(std::size_t offset) {
    return registers_.load(builder_, builder_.getInt64Ty(), offset);
  }

  llvm::Value* may_go_directly() {
    if (in_ub(pointer_)) {
      llvm::Value* end = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::uadd_sat, address_,
                                                        builder_.getInt64(bytes_));
      return builder_.CreateICmpULE(end, word(offsetof(abi::CoreRegisters, ub_direct_bytes)));
    }
    llvm::Value* depth =
        builder_.CreateSub(address_, word(offsetof(abi::CoreRegisters, stack_low)));
    return builder_.CreateICmpULT(depth, word(offsetof(abi::CoreRegisters, stack_bytes)));
  }

  bool fits_word() const {
    return bytes_ <= sizeof(std::uint64_t) && !type_->isAggregateType() && !type_->isVectorTy();
  }

  llvm::Type* bits_type() {
    return builder_.getIntNTy(access_.getDataLayout().getTypeSizeInBits(type_));
  }

  llvm::Value* temporary() {
    llvm::BasicBlock& entry = access_.getFunction()->getEntryBlock();
    return Builder(&entry, entry.begin()).CreateAlloca(type_);
  }

  llvm::Value* load_by_hook() {
    if (!fits_word()) {
      llvm::Value* copy = temporary();
      copy_by_hook(builder_, copy, pointer_, builder_.getInt64(bytes_));
      return builder_.CreateLoad(type_, copy);
    }
    llvm::Type* result = builder_.getInt64Ty();
    llvm::Value* bytes = builder_.getInt32(bytes_);
    llvm::Value* bits =
        in_ub(pointer_) ? call_hook(builder_, "shmsim_ub_load", result,
                                    {address_, bytes, builder_.getInt32(0), builder_.getInt32(0)})
                        : call_hook(builder_, "shmsim_generic_load", result, {pointer_, bytes});
    return builder_.CreateBitOrPointerCast(builder_.CreateTrunc(bits, bits_type()), type_);
  }

  void store_by_hook(llvm::Value* value) {
    if (!fits_word()) {
      llvm::Value* copy = temporary();
      builder_.CreateStore(value, copy);
      copy_by_hook(builder_, pointer_, copy, builder_.getInt64(bytes_));
      return;
    }
    llvm::Value* bytes = builder_.getInt32(bytes_);
    llvm::Value* bits = builder_.CreateZExt(builder_.CreateBitOrPointerCast(value, bits_type()),
                                            builder_.getInt64Ty());
    if (in_ub(pointer_)) {
      call_hook(builder_, "shmsim_ub_store", builder_.getVoidTy(),
                {address_, bits, bytes, builder_.getInt32(0), builder_.getInt32(0)});
    } else {
      call_hook(builder_, "shmsim_generic_store", builder_.getVoidTy(), {pointer_, bits, bytes});
    }
  }

  llvm::Instruction& access_;
  Registers& registers_;
  Builder builder_;
  llvm::Value* pointer_;
  llvm::Type* type_;
  std::uint64_t bytes_;
  llvm::Value* address_ = nullptr;
};

}  // namespace

bool is_shared_access(const llvm::Instruction& instruction) {
  return !llvm::all_of(pointers_of(instruction), is_private);
}

void lower_access(llvm::Instruction& access, Sites& sites, Registers& registers,
                  Problems& problems) {
  if (llvm::any_of(pointers_of(access), [](const llvm::Value* pointer) {
        return pointer->getType()->getPointerAddressSpace() > kUbSpace;
      })) {
    problems.push_back(
        {sites.place_of(access.getDebugLoc()), "scalar code can read and write only GM and UB"});
  } else if (auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&access)) {
    lower_block_access(*block, sites, registers);
  } else {
    ValueAccess(access, registers).lower(sites);
  }
}

}  // namespace shmsim::compiler
