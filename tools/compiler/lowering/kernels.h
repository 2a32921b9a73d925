// The kernels of a file: their types, and what they can reach.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {

using Kernels = std::map<std::string, KernelInfo>;

// Also removes the calls that stand for KERNEL_TASK_TYPE_DEFAULT.
Kernels describe_kernels(llvm::Module& module, const Options& options, Problems& problems);

// From what each core type's pass has seen of a kernel; null if it has not seen the kernel at all.
abi::KernelType type_of(const KernelInfo* on_vector, const KernelInfo* on_cube);
// The rule of the vendor's build systems, which give all kernels of a file one type.
abi::KernelType type_of_file(const std::vector<DeviceCode>& device_code);
bool uses_cube(abi::KernelType type);
bool uses_vector(abi::KernelType type);

// Whether a call of Ascend C writes in the part of UB that --cce-disable-asc-reserved-ubuf frees.
bool needs_library_ub(const llvm::Function& function, abi::Arch arch);

// A function, and the functions and variables that it names, directly or not.
llvm::SetVector<const llvm::GlobalObject*> reachable_from(const llvm::Function& function);

}  // namespace shmsim::compiler
