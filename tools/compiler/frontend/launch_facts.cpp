#include "tools/compiler/frontend/launch_facts.h"

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/CGFunctionInfo.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include "tools/compiler/frontend/bridges.h"

namespace shmsim::compiler {
namespace {

constexpr std::uint64_t kLeastArgumentAlignment = 4;

constexpr char kLaunchHeader[] = R"(// Written by shmsim-c++.
#pragma once

#include "acl/acl_base.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

extern "C" uint32_t aclrtlaunch_{0}(uint32_t blocks, aclrtStream stream{1});
)";

// As an ordinary compiler can read it. An object is given by its address on the host.
std::string spelling_for_host(clang::QualType type) {
  if (const auto* enumeration = type->getAs<clang::EnumType>()) {
    type = enumeration->getDecl()->getIntegerType();
  }
  return type->isPointerType()   ? "void*"
         : type->isRecordType()  ? "const void*"
         : type->isBooleanType() ? "bool"
                                 : type.getCanonicalType().getUnqualifiedType().getAsString();
}

llvm::Error write_if_different(const std::string& path, const std::string& text) {
  if (const auto old = llvm::MemoryBuffer::getFile(path); old && (*old)->getBuffer() == text) {
    return llvm::Error::success();
  }
  return llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
    file << text;
    return llvm::Error::success();
  });
}

}  // namespace

void attach_launch_facts(llvm::Function& kernel, const clang::FunctionDecl& declaration,
                         clang::CodeGenerator& generator) {
  const clang::ASTContext& context = declaration.getASTContext();
  const clang::CodeGen::CGFunctionInfo& call = clang::CodeGen::arrangeFreeFunctionType(
      generator.CGM(),
      context.getCanonicalType(declaration.getType()).castAs<clang::FunctionProtoType>());
  unsigned index = 0;
  const auto note = [&](llvm::StringRef fact, std::uint64_t value) {
    kernel.addParamAttr(index,
                        llvm::Attribute::get(kernel.getContext(), fact, std::to_string(value)));
  };
  std::uint64_t end = 0;
  std::string parameters;
  for (const auto& [type, passing] : call.arguments()) {
    const std::uint64_t bytes = context.getTypeSizeInChars(type).getQuantity();
    const std::uint64_t alignment = context.getTypeAlignInChars(type).getQuantity();
    const std::uint64_t start = llvm::alignTo(end, std::max(alignment, kLeastArgumentAlignment));
    end = start + bytes;
    if (passing.isIgnore()) {
      continue;
    }
    parameters += ", " + spelling_for_host(type);
    if (passing.isIndirect()) {
      note(fact::kObject, bytes);
    }
    if (clang::QualType(type)->isRecordType()) {
      note(fact::kRecord, bytes);
    }
    for (const std::uint64_t within : offsets_of_pieces(passing, kernel.getDataLayout())) {
      note(fact::kOffset, start + within);
      ++index;
    }
  }
  kernel.addFnAttr(fact::kArgumentBytes, std::to_string(end));
  if (declaration.isExternallyVisible() &&
      declaration.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation) {
    kernel.addFnAttr(fact::kStub,
                     generator.GetMangledName({&declaration, clang::KernelReferenceKind::Stub}));
    if (!declaration.isFunctionTemplateSpecialization()) {
      kernel.addFnAttr(fact::kPlainName, declaration.getName());
      kernel.addFnAttr(fact::kHostParameters, parameters);
    }
  }
}

void write_launch_headers(const std::string& folder, const std::vector<DeviceCode>& device_code,
                          clang::DiagnosticsEngine& diagnostics) {
  for (const DeviceCode& code : device_code) {
    for (const auto& [symbol, kernel] : code.kernels) {
      if (kernel.plain_name.empty()) {
        continue;
      }
      const std::string path = folder + "/aclrtlaunch_" + kernel.plain_name + ".h";
      llvm::Error error = llvm::errorCodeToError(llvm::sys::fs::create_directories(folder));
      if (error || (error = write_if_different(path, llvm::formatv(kLaunchHeader, kernel.plain_name,
                                                                   kernel.host_parameters)))) {
        diagnostics.Report(
            diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "cannot write %0: %1"))
            << path << llvm::toString(std::move(error));
        return;
      }
    }
  }
}

}  // namespace shmsim::compiler
