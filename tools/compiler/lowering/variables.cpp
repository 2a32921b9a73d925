#include "tools/compiler/lowering/variables.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

#include "tools/compiler/lowering/hooks.h"
#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {
namespace {

using abi::CoreRegisters;

struct BuiltIn {
  llvm::StringLiteral name;
  std::size_t offset;
  unsigned words;  // Of 32 bits. A single one is widened to 64.
};

constexpr BuiltIn kBuiltIns[] = {
    {"block_idx", offsetof(CoreRegisters, block_index), 1},
    {"block_num", offsetof(CoreRegisters, block_count), 1},
    {"threadIdx", offsetof(CoreRegisters, thread_index), 3},
    {"blockDim", offsetof(CoreRegisters, thread_count), 3},
    {"blockIdx", offsetof(CoreRegisters, grid_index), 3},
    {"gridDim", offsetof(CoreRegisters, grid_count), 3},
};

// Replaces a variable's address with one that `make` computes on entry to each function.
void replace_in_each_function(llvm::GlobalVariable& variable,
                              llvm::function_ref<llvm::Value*(Builder&)> make) {
  llvm::convertUsersOfConstantsToInstructions(&variable);
  llvm::DenseMap<llvm::Function*, llvm::Value*> addresses;
  for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(variable.uses()))) {
    const auto* user = llvm::dyn_cast<llvm::Instruction>(use->getUser());
    if (user == nullptr) {
      continue;
    }
    auto* function = const_cast<llvm::Function*>(user->getFunction());
    llvm::Value*& address = addresses[function];
    if (address == nullptr) {
      Builder builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      builder.SetCurrentDebugLocation({});
      address = make(builder);
    }
    use->set(address);
  }
}

llvm::Value* copy_from_registers(Builder& builder, const BuiltIn& built_in) {
  llvm::BasicBlock* entry = builder.GetInsertBlock();
  llvm::Type* word = built_in.words == 1 ? builder.getInt64Ty() : builder.getInt32Ty();
  llvm::Value* copy =
      Builder(entry, entry->begin()).CreateAlloca(llvm::ArrayType::get(word, built_in.words));
  Registers registers(*entry->getParent());
  for (unsigned index = 0; index < built_in.words; ++index) {
    llvm::Value* value = registers.load(builder, builder.getInt32Ty(),
                                        built_in.offset + index * sizeof(std::uint32_t));
    builder.CreateStore(builder.CreateZExt(value, word),
                        builder.CreateConstInBoundsGEP1_32(word, copy, index));
  }
  return copy;
}

std::uint64_t size_of(const llvm::GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

// What one kernel can reach, and how much of each buffer that takes so far.
struct BufferUse {
  KernelInfo* kernel;
  llvm::SetVector<const llvm::GlobalObject*> reached;
  std::map<abi::AddressSpace, std::uint64_t> ends;
};

// What the instructions ask of an operand in each buffer.
llvm::Align alignment_in(abi::AddressSpace space) {
  switch (space) {
    case abi::AddressSpace::l0a:
    case abi::AddressSpace::l0b:
      return llvm::Align(512);
    case abi::AddressSpace::l0c:
      return llvm::Align(1024);
    case abi::AddressSpace::bias:
      return llvm::Align(64);
    case abi::AddressSpace::fixpipe:
      return llvm::Align(128);
    default:
      return llvm::Align(32);
  }
}

std::uint64_t reserve(const llvm::GlobalVariable& array, std::vector<BufferUse>& uses) {
  unsigned number = 0;
  array.getAttribute(fact::kBuffer).getValueAsString().getAsInteger(10, number);
  const auto space = static_cast<abi::AddressSpace>(number);
  const auto sharers = llvm::make_filter_range(
      uses, [&](const BufferUse& use) { return use.reached.contains(&array); });
  std::uint64_t offset = 0;
  for (BufferUse& use : sharers) {
    offset = std::max(offset, use.ends[space]);
  }
  constexpr llvm::Align kBlock = llvm::Align::Constant<32>();
  offset = llvm::alignTo(offset, std::max(alignment_in(space), array.getAlign().valueOrOne()));
  for (BufferUse& use : sharers) {
    use.ends[space] = llvm::alignTo(offset + (array.isDeclaration() ? 0 : size_of(array)), kBlock);
  }
  return offset;
}

void refuse_buffers_outside_kernels(const llvm::Module& module, Problems& problems) {
  for (const llvm::Function& function : module) {
    if (function.isDeclaration() || function.hasLocalLinkage() ||
        function.hasFnAttribute(fact::kKernel)) {
      continue;
    }
    if (llvm::any_of(reachable_from(function), [](const llvm::GlobalObject* global) {
          const auto* array = llvm::dyn_cast<llvm::GlobalVariable>(global);
          return array != nullptr && array->hasAttribute(fact::kBuffer);
        })) {
      problems.push_back({place_of(function),
                          "a function that other files can call may not use a static __ubuf__ "
                          "array; make it static or inline, or pass it a pointer"});
    }
  }
}

void find_constant_casts(llvm::User& user, llvm::SetVector<llvm::Constant*>& casts) {
  for (llvm::Value* operand : user.operand_values()) {
    if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand)) {
      if (expression->getOpcode() == llvm::Instruction::AddrSpaceCast) {
        casts.insert(expression);
      }
      find_constant_casts(*expression, casts);
    }
  }
}

void lower_cast(llvm::AddrSpaceCastInst& cast) {
  Builder builder(&cast);
  llvm::Value* bits = builder.CreatePtrToInt(cast.getPointerOperand(), builder.getInt64Ty());
  if (cast.getSrcAddressSpace() == 0) {
    bits = builder.CreateAnd(bits, ~abi::kUbWindow);
  } else if (cast.getDestAddressSpace() == 0) {
    bits = builder.CreateOr(bits, abi::kUbWindow);
  }
  cast.replaceAllUsesWith(builder.CreateIntToPtr(bits, cast.getType()));
  cast.eraseFromParent();
}

}  // namespace

void lower_built_in_variables(llvm::Module& module) {
  for (const BuiltIn& built_in : kBuiltIns) {
    if (llvm::GlobalVariable* variable = module.getGlobalVariable(built_in.name)) {
      replace_in_each_function(
          *variable, [&](Builder& builder) { return copy_from_registers(builder, built_in); });
    }
  }
}

bool lower_block_locals(llvm::Module& module) {
  bool found = false;
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.hasAttribute(fact::kBlockLocal)) {
      continue;
    }
    found = true;
    replace_in_each_function(variable, [&](Builder& builder) {
      return call_hook(builder, "shmsim_block_local", builder.getPtrTy(),
                       {&variable, builder.getInt64(size_of(variable)),
                        builder.getInt64(variable.getAlign().valueOrOne().value())});
    });
  }
  return found;
}

void place_buffers(llvm::Module& module, Kernels& kernels, Problems& problems) {
  std::vector<llvm::GlobalVariable*> arrays;
  // An `extern` array is sized at launch, so it comes after all others.
  for (const bool is_extern : {false, true}) {
    for (llvm::GlobalVariable& variable : module.globals()) {
      if (variable.hasAttribute(fact::kBuffer) && variable.isDeclaration() == is_extern) {
        arrays.push_back(&variable);
      }
    }
  }
  if (arrays.empty()) {
    return;
  }
  refuse_buffers_outside_kernels(module, problems);

  std::vector<BufferUse> uses;
  for (auto& [symbol, kernel] : kernels) {
    uses.push_back({&kernel, reachable_from(*module.getFunction(symbol)), {}});
  }
  Builder builder(module.getContext());
  for (llvm::GlobalVariable* array : arrays) {
    const std::uint64_t window = array->getAddressSpace() == 0 ? abi::kUbWindow : 0;
    array->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(
        builder.getInt64(window | reserve(*array, uses)), array->getType()));
  }
  for (llvm::GlobalVariable* array : arrays) {
    array->eraseFromParent();
  }
  for (BufferUse& use : uses) {
    use.kernel->static_ub_bytes = static_cast<std::uint32_t>(use.ends[abi::AddressSpace::ub]);
  }
}

void lower_address_space_casts(llvm::Module& module) {
  llvm::SetVector<llvm::Constant*> constant_casts;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      find_constant_casts(instruction, constant_casts);
    }
  }
  llvm::convertUsersOfConstantsToInstructions(constant_casts.getArrayRef(), nullptr,
                                              /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction)) {
        lower_cast(*cast);
      }
    }
  }
}

}  // namespace shmsim::compiler
