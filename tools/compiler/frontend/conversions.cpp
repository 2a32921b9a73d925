#include "tools/compiler/frontend/conversions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

namespace shmsim::compiler {
namespace {

// CVTTSD2SI, which gives the lowest integer for all that does not fit.
llvm::Value* truncate_to_signed(llvm::IRBuilder<>& builder, llvm::Value* number, unsigned bits) {
  llvm::Value* fits =
      builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, number),
                            llvm::ConstantFP::get(number->getType(), std::ldexp(1.0, bits - 1)));
  return builder.CreateSelect(fits, builder.CreateFPToSI(number, builder.getIntNTy(bits)),
                              builder.getInt(llvm::APInt::getSignMask(bits)));
}

llvm::Value* convert_as_x86(llvm::Instruction& cast) {
  llvm::IRBuilder<> builder(&cast);
  llvm::Value* number = builder.CreateFPExt(cast.getOperand(0), builder.getDoubleTy());
  const unsigned bits_with_sign =
      cast.getType()->getIntegerBitWidth() + llvm::isa<llvm::FPToUIInst>(cast);
  llvm::Value* whole = truncate_to_signed(builder, number, bits_with_sign <= 32 ? 32 : 64);
  if (bits_with_sign <= 64) {
    return builder.CreateTrunc(whole, cast.getType());
  }
  llvm::Value* excess =
      builder.CreateFSub(number, llvm::ConstantFP::get(number->getType(), std::ldexp(1.0, 63)));
  return builder.CreateOr(whole, builder.CreateAnd(truncate_to_signed(builder, excess, 64),
                                                   builder.CreateAShr(whole, 63)));
}

}  // namespace

void convert_floats_as_x86(llvm::Function& function) {
  for (llvm::Instruction& cast : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(cast) && cast.getType()->isIntegerTy() &&
        cast.getType()->getIntegerBitWidth() <= 64 && !cast.getOperand(0)->getType()->isFP128Ty()) {
      cast.replaceAllUsesWith(convert_as_x86(cast));
      cast.eraseFromParent();
    }
  }
}

}  // namespace shmsim::compiler
