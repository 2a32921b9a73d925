#include "tools/compiler/lowering/launch_bounds.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "tools/compiler/lowering/kernels.h"
#include "tools/compiler/lowering/sites.h"

namespace shmsim::compiler {
namespace {

constexpr std::uint64_t kDefaultThreads = 1024;
constexpr std::uint64_t kMostThreads = 2048;
constexpr std::uint64_t kRegistersOfBlock = 32768;
constexpr std::uint64_t kMostRegisters = 128;
constexpr std::uint64_t kRegisterBytes = 4;

std::uint64_t register_bytes_for(std::uint64_t threads) {
  return kRegisterBytes * std::min(kMostRegisters, kRegistersOfBlock / llvm::PowerOf2Ceil(threads));
}

std::uint64_t most_threads_of(const llvm::Function& entry, Problems& problems) {
  const auto read = [&](llvm::StringRef fact, const char* name, std::uint64_t most) {
    std::uint64_t value = 0;
    const llvm::StringRef text = entry.getFnAttribute(fact).getValueAsString();
    if (text.getAsInteger(10, value) || value < 1 || value > most) {
      problems.push_back({place_of(entry), std::string(name) + " takes a whole number from 1 to " +
                                               std::to_string(most)});
    }
    return std::clamp<std::uint64_t>(value, 1, most);
  };
  if (entry.hasFnAttribute(fact::kMostRegisters)) {
    if (entry.hasFnAttribute(fact::kMostThreads)) {
      problems.push_back(
          {place_of(entry), "a function cannot have both __launch_bounds__ and __maxnreg__"});
    }
    const std::uint64_t registers = read(fact::kMostRegisters, "__maxnreg__", kMostRegisters);
    return std::min(kMostThreads, kRegistersOfBlock / llvm::PowerOf2Ceil(registers));
  }
  return entry.hasFnAttribute(fact::kMostThreads)
             ? read(fact::kMostThreads, "__launch_bounds__", kMostThreads)
             : kDefaultThreads;
}

// With no line of its own, so that a finding names the line that has started the threads.
void check_on_entry(llvm::Function& entry, std::uint64_t most_threads) {
  llvm::Instruction* first = &*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  Builder builder(first);
  builder.SetCurrentDebugLocation({});
  Registers registers(entry);
  const auto side = [&](std::size_t axis) {
    return registers.load(
        builder, builder.getInt32Ty(),
        offsetof(abi::CoreRegisters, thread_count) + axis * sizeof(std::uint32_t));
  };
  llvm::Value* threads = side(0);
  threads = builder.CreateMul(threads, side(1));
  threads = builder.CreateMul(threads, side(2));
  llvm::Value* most = builder.getInt32(most_threads);
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(builder.CreateICmpUGT(threads, most),
                                                         first, /*Unreachable=*/true));
  builder.SetCurrentDebugLocation({});
  call_hook(builder, "shmsim_exceed_launch_bounds", builder.getVoidTy(),
            {SiteRecords(*entry.getParent()).get(place_of(entry)), threads, most});
}

}  // namespace

void RegisterFiles::add(const llvm::Function& entry, std::uint64_t most_threads) {
  if (most_threads < kDefaultThreads) {
    for (const llvm::GlobalObject* reached : reachable_from(entry)) {
      std::uint64_t& bytes = above_default_[reached];
      bytes = std::max(bytes, register_bytes_for(most_threads));
    }
  }
}

std::uint64_t RegisterFiles::bytes_in(const llvm::Function& function) const {
  return std::max(above_default_.lookup(&function), register_bytes_for(kDefaultThreads));
}

RegisterFiles enforce_launch_bounds(llvm::Module& module, const Options& options,
                                    Problems& problems) {
  RegisterFiles registers;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() &&
        function.hasFnAttribute(options.pure_simt ? fact::kKernel : fact::kThreadEntry)) {
      const std::uint64_t most_threads = most_threads_of(function, problems);
      check_on_entry(function, most_threads);
      registers.add(function, most_threads);
    }
  }
  return registers;
}

}  // namespace shmsim::compiler
