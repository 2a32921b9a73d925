#include "tools/compiler/threads/sweeps.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

#include "shmsim/sweep_abi.h"
#include "tools/compiler/lowering/divisions.h"
#include "tools/compiler/threads/plan_writer.h"
#include "tools/compiler/threads/stages.h"

namespace shmsim::compiler {
namespace {

llvm::Constant* word_in(llvm::Module& module, std::uint64_t value) {
  return Builder(module.getContext()).getInt32(static_cast<std::uint32_t>(value));
}

llvm::Constant* or_null(llvm::Module& module, llvm::Constant* pointer) {
  return pointer != nullptr ? pointer
                            : llvm::Constant::getNullValue(Builder(module.getContext()).getPtrTy());
}

std::vector<llvm::BasicBlock*> pieces_of(const Outline& outline, const ThreadSteps& steps) {
  std::vector<llvm::BasicBlock*> pieces;
  llvm::copy_if(outline.blocks, std::back_inserter(pieces), [&](const llvm::BasicBlock* block) {
    return steps.first_step_of(block) != nullptr ||
           (outline.loop != nullptr && block == outline.loop->getHeader()) ||
           outline.has_access(block);
  });
  return pieces;
}

llvm::Constant* record_steps(llvm::Module& module, llvm::ArrayRef<llvm::BasicBlock*> pieces,
                             const ThreadSteps& steps) {
  using Words = std::array<std::uint32_t, sizeof(abi::ThreadStep) / sizeof(std::uint32_t)>;
  std::vector<std::uint32_t> words;
  for (const llvm::BasicBlock* piece : pieces) {
    const abi::ThreadStep* step = steps.first_step_of(piece);
    llvm::append_range(words, step != nullptr ? std::bit_cast<Words>(*step) : Words{});
  }
  return emit_record(module, "shmsim.pieces",
                     {llvm::ConstantDataArray::get(module.getContext(), words)});
}

llvm::Constant* record_accesses(llvm::Module& module, const Outline& outline,
                                llvm::ArrayRef<llvm::BasicBlock*> pieces, PlanWriter& plan,
                                Sites& sites) {
  std::vector<llvm::Constant*> records;
  for (const auto& [instruction, pointer, bytes, writes] : outline.accesses) {
    const llvm::BasicBlock* block = instruction->getParent();
    const std::uint32_t flags =
        (writes ? abi::kSweptWrite : 0U) |
        (pointer->getType()->getPointerAddressSpace() != 0 ? abi::kSweptInUb : 0U) |
        (plan.is_steered_by(instruction) ? abi::kSteersPlan : 0U) |
        (plan.is_behind_test(block) ? abi::kBehindLoopTest : 0U) |
        (plan.is_uniform(pointer) ? abi::kSameForAllLanes : 0U);
    records.push_back(llvm::ConstantStruct::getAnon(
        {or_null(module, sites.record_of(instruction->getDebugLoc())),
         word_in(module, std::bit_cast<std::uint32_t>(thread_access_of(*instruction))),
         word_in(module, bytes), word_in(module, llvm::find(pieces, block) - pieces.begin()),
         word_in(module, flags)}));
  }
  return emit_record(module, "shmsim.accesses", records);
}

}  // namespace

llvm::Constant* write_sweep(llvm::Function& function, const ThreadSteps& steps,
                            llvm::ArrayRef<LoopPlan> loops, Sites& sites) {
  const Flow flow(function);
  const std::optional<Outline> outline = Outline::of(function, flow);
  // A library's loop has no plan, and never gives way.
  if (!outline || outline->accesses.empty() || (outline->loop != nullptr && loops.empty())) {
    return nullptr;
  }
  llvm::Module& module = *function.getParent();
  Builder builder(module.getContext());
  llvm::Function* plan = add_function_beside(function, ".plan", builder.getVoidTy(),
                                             {builder.getPtrTy(), builder.getPtrTy()});
  PlanWriter writer(*outline, flow, *plan);
  if (!writer.write()) {
    plan->eraseFromParent();
    return nullptr;
  }
  const std::vector<llvm::BasicBlock*> pieces = pieces_of(*outline, steps);
  llvm::Constant* accesses = record_accesses(module, *outline, pieces, writer, sites);
  const Stages stages = write_stages(*outline, flow, pieces, writer, sites);
  guard_divisions(*plan, sites);

  std::vector<llvm::Constant*> fields = {plan,
                                         stages.start,
                                         or_null(module, stages.turn),
                                         or_null(module, stages.dense),
                                         record_steps(module, pieces, steps),
                                         accesses};
  const auto is_in_loop = [&](const llvm::BasicBlock* piece) { return outline->is_in_loop(piece); };
  const bool has_loop = outline->loop != nullptr;
  for (const std::uint64_t number : std::initializer_list<std::uint64_t>{
           pieces.size(),
           static_cast<std::uint64_t>(llvm::find_if(pieces, is_in_loop) - pieces.begin()),
           static_cast<std::uint64_t>(llvm::count_if(pieces, is_in_loop)), outline->accesses.size(),
           writer.value_count(), stages.common_bytes, stages.own_bytes, stages.turn_calls_library,
           has_loop ? loops.front().cost : 0, has_loop ? loops.front().flags : 0,
           has_loop && steps.notes_moves_of(*outline->loop)}) {
    fields.push_back(word_in(module, number));
  }
  return emit_record(module, "shmsim.sweep", fields);
}

void offer_sweep(llvm::Function& function, llvm::Constant* sweep) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::Value* arguments = Builder(&entry, entry.begin()).CreateAlloca(arguments_type(function));
  llvm::Instruction* first = &*entry.getFirstNonPHIOrDbgOrAlloca();
  Builder builder(first);
  builder.SetCurrentDebugLocation({});
  Registers registers(function);
  llvm::Value* indices = builder.getInt32(0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t offset =
        offsetof(abi::CoreRegisters, thread_index) + axis * sizeof(std::uint32_t);
    indices = builder.CreateOr(registers.load(builder, builder.getInt32Ty(), offset), indices);
  }
  branch_off(builder, builder.CreateIsNull(indices));
  for (llvm::Argument& argument : function.args()) {
    builder.CreateStore(&argument, builder.CreateStructGEP(arguments_type(function), arguments,
                                                           argument.getArgNo()));
  }
  // A closure adds the line that starts it to the chain of callers, for the sake of findings.
  constexpr std::size_t kCallers = offsetof(abi::CoreRegisters, callers);
  llvm::Value* callers = registers.load(builder, builder.getPtrTy(), kCallers);
  if (!function.hasFnAttribute(fact::kUser)) {
    llvm::Value* site =
        registers.load(builder, builder.getPtrTy(), offsetof(abi::CoreRegisters, site));
    registers.store(builder, extend_chain(builder, site, callers), kCallers);
  }
  llvm::Value* is_done =
      call_hook(builder, "shmsim_offer_sweep", builder.getInt8Ty(), {sweep, arguments});
  registers.store(builder, callers, kCallers);
  llvm::Instruction* end =
      llvm::SplitBlockAndInsertIfThen(builder.CreateTrunc(is_done, builder.getInt1Ty()),
                                      builder.GetInsertPoint(), /*Unreachable=*/true);
  llvm::ReplaceInstWithInst(end, llvm::ReturnInst::Create(function.getContext()));
}

}  // namespace shmsim::compiler
