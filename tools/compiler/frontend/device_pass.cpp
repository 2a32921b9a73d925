#include "tools/compiler/frontend/device_pass.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/CGFunctionInfo.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>

#include "tools/compiler/frontend/host_pass.h"
#include "tools/compiler/frontend/lending.h"
#include "tools/compiler/frontend/skipped_code.h"

namespace shmsim::compiler {
namespace {

// shmsim/pass_macros.h derives the vendor's macros from this one.
void define_pass_macros(clang::PreprocessorOptions& macros, CoreKind core) {
  macros.addMacroDef(core == CoreKind::vector ? "SHMSIM_VECTOR_PASS" : "SHMSIM_CUBE_PASS");
  macros.addMacroUndef("__CUDA_ARCH__");
  macros.addMacroUndef("_FORTIFY_SOURCE");
}

// Adds an entry for the device, or takes away the last one that the host's flag has added.
template <typename Entry, typename Same = std::equal_to<>>
void edit(std::vector<Entry>& entries, const Entry& entry, bool adds, Same same = {}) {
  const auto found = std::find_if(entries.rbegin(), entries.rend(),
                                  [&](const Entry& other) { return same(entry, other); });
  if (adds) {
    entries.push_back(entry);
  } else if (found != entries.rend()) {
    entries.erase(std::prev(found.base()));
  }
}

void apply_flag(clang::CompilerInvocation& invocation, llvm::StringRef flag, bool adds) {
  using Folder = clang::HeaderSearchOptions::Entry;
  const auto [name, value] = flag.split('=');
  clang::PreprocessorOptions& preprocessor = invocation.getPreprocessorOpts();
  if (name == "D" || name == "U") {
    edit(preprocessor.Macros, {value.str(), name == "U"}, adds);
  } else if (name == "include" || name == "imacros") {
    edit(name == "include" ? preprocessor.Includes : preprocessor.MacroIncludes, value.str(), adds);
  } else {
    const auto group = llvm::StringSwitch<clang::frontend::IncludeDirGroup>(name)
                           .Case("iquote", clang::frontend::Quoted)
                           .Case("isystem", clang::frontend::System)
                           .Case("idirafter", clang::frontend::After)
                           .Default(clang::frontend::Angled);
    edit(invocation.getHeaderSearchOpts().UserEntries, Folder(value, group, false, true), adds,
         [](const Folder& one, const Folder& other) {
           return one.Path == other.Path && one.Group == other.Group;
         });
  }
}

// The card's arithmetic, and none of the host's hardening or instrumentation.
void set_device_language(clang::LangOptions& language) {
  using clang::LangOptions;
  set_host_pass(language, false);
  language.CUDAIsDevice = true;
  // The lowering turns these zeros into something less convenient.
  language.setTrivialAutoVarInit(LangOptions::TrivialAutoVarInitKind::Zero);
  language.FastMath = language.FiniteMathOnly = language.UnsafeFPMath = false;
  language.NoHonorNaNs = language.NoHonorInfs = language.NoSignedZero = false;
  language.AllowFPReassoc = language.AllowRecip = language.ApproxFunc = false;
  language.setSignedOverflowBehavior(LangOptions::SOB_Defined);
  language.setDefaultFPContractMode(LangOptions::FPM_Off);
  language.setFloat16ExcessPrecision(LangOptions::FPP_None);
  language.setBFloat16ExcessPrecision(LangOptions::FPP_None);
  language.setStackProtector(LangOptions::SSPOff);
  language.MathErrno = false;
  language.ThreadsafeStatics = false;
  language.OpenMP = 0;
  language.Sanitize.clear();
}

void set_device_code_generation(clang::CodeGenOptions& generation) {
  generation.DisableLLVMPasses = true;
  generation.ClearASTBeforeBackend = false;
  generation.PassBuilderCallbacks.clear();
  generation.CXXCtorDtorAliases = false;
  generation.RelaxedAliasing = true;
  generation.NullPointerIsValid = true;  // UB starts at address 0.
  generation.setFiniteLoops(clang::CodeGenOptions::FiniteLoopsKind::Never);
  generation.setProfileInstr(clang::CodeGenOptions::ProfileNone);
  generation.CoverageMapping = false;
  generation.DebugColumnInfo = true;
  if (!generation.hasReducedDebugInfo()) {
    generation.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  }
}

std::shared_ptr<clang::CompilerInvocation> device_invocation(clang::CompilerInstance& host) {
  auto invocation = std::make_shared<clang::CompilerInvocation>(host.getInvocation());
  set_device_language(invocation->getLangOpts());
  set_device_code_generation(invocation->getCodeGenOpts());
  invocation->getDependencyOutputOpts() = {};
  clang::FrontendOptions& frontend = invocation->getFrontendOpts();
  frontend.ProgramAction = clang::frontend::EmitLLVMOnly;
  frontend.AuxTriple = invocation->getTargetOpts().Triple;
  frontend.AuxTargetCPU.reset();
  frontend.AuxTargetFeatures.reset();
  if (frontend.Inputs.front().getFile() == "-") {
    const clang::SourceManager& sources = host.getSourceManager();
    frontend.Inputs = {
        {sources.getBufferOrFake(sources.getMainFileID()), frontend.Inputs.front().getKind()}};
  }
  return invocation;
}

// Notices whether the code asks which core type it is for, and tells the host's dependency file of
// the headers that this pass reads.
class PassWatcher : public clang::PPCallbacks {
 public:
  PassWatcher(const clang::SourceManager& sources, clang::CompilerInstance& host,
              bool& tested_core_type)
      : sources_(sources), host_(host), tested_core_type_(tested_core_type) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    note(name);
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
               clang::SourceRange /*range*/) override {
    note(name);
  }
  void Ifdef(clang::SourceLocation /*at*/, const clang::Token& name,
             const clang::MacroDefinition& /*definition*/) override {
    note(name);
  }
  void Ifndef(clang::SourceLocation /*at*/, const clang::Token& name,
              const clang::MacroDefinition& /*definition*/) override {
    note(name);
  }
  void If(clang::SourceLocation /*at*/, clang::SourceRange condition,
          ConditionValueKind /*value*/) override {
    note_undefined_names(condition);
  }
  void Elif(clang::SourceLocation /*at*/, clang::SourceRange condition,
            ConditionValueKind /*value*/, clang::SourceLocation /*start*/) override {
    note_undefined_names(condition);
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID /*previous*/,
                        clang::SourceLocation /*at*/) override {
    const clang::OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    if (reason == LexedFileChangeReason::EnterFile && entry) {
      host_.getPreprocessor().getPPCallbacks()->HasInclude({}, entry->getName(), false, entry,
                                                           kind);
    }
  }

 private:
  bool in_prelude(clang::SourceLocation location) const {
    return sources_.getFilename(sources_.getExpansionLoc(location)).ends_with("shmsim/language.h");
  }

  void note(const clang::Token& token) {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if ((name == "g_coreType" || name.starts_with("__DAV_")) && !in_prelude(token.getLocation())) {
      tested_core_type_ = true;
    }
  }

  // `#if __DAV_CUBE__` expands nothing in the vector pass.
  void note_undefined_names(clang::SourceRange condition) {
    const llvm::StringRef text = clang::Lexer::getSourceText(sources_.getExpansionRange(condition),
                                                             sources_, host_.getLangOpts());
    if (text.contains("__DAV_") && !in_prelude(condition.getBegin())) {
      tested_core_type_ = true;
    }
  }

  const clang::SourceManager& sources_;
  clang::CompilerInstance& host_;
  bool& tested_core_type_;
};

void attach_facts(llvm::GlobalObject& object, const clang::NamedDecl& declaration) {
  const auto add = [&](llvm::StringRef fact, llvm::StringRef value = {}) {
    if (auto* function = llvm::dyn_cast<llvm::Function>(&object)) {
      function->addFnAttr(fact, value);
    } else {
      llvm::cast<llvm::GlobalVariable>(object).addAttribute(fact, value);
    }
  };
  const clang::ASTContext& context = declaration.getASTContext();
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  std::string name;
  llvm::raw_string_ostream stream(name);
  // Only its arguments tell the launches of a kernel's instances apart.
  if (declaration.hasAttr<clang::CUDAGlobalAttr>()) {
    declaration.getNameForDiagnostic(stream, policy, /*Qualified=*/true);
  } else {
    declaration.printQualifiedName(stream, policy);
  }
  add(fact::kName, name);

  if (declaration.getLocation().isValid() &&
      !context.getSourceManager().isInSystemHeader(declaration.getLocation())) {
    add(fact::kUser);
  } else if (object.isDeclaration() && llvm::isa<llvm::Function>(object)) {
    const clang::SourceManager& sources = context.getSourceManager();
    add(fact::kHeader, sources.getFilename(sources.getExpansionLoc(declaration.getLocation())));
  }
  if (declaration.getAsFunction() != nullptr && is_cxx_algorithm(*declaration.getAsFunction())) {
    add(fact::kAlgorithm);
  }
  if (declaration.hasAttr<clang::CUDAGlobalAttr>()) {
    add(fact::kKernel);
  }
  if (declaration.hasAttr<clang::CUDADeviceAttr>() && !declaration.hasAttr<clang::CUDAHostAttr>()) {
    add(fact::kDeviceOnly);
  }
  for (const auto* annotation :
       declaration.getMostRecentDecl()->specific_attrs<clang::AnnotateAttr>()) {
    const auto [fact, value] = annotation->getAnnotation().split('=');
    const std::optional<llvm::APSInt> number =
        annotation->args_size() != 0 ? (*annotation->args_begin())->getIntegerConstantExpr(context)
                                     : std::nullopt;
    add(fact, number ? llvm::toString(*number, 10) : value.str());
  }
}

// What it takes to launch a kernel that the host's pass may not have seen.
void attach_launch_facts(llvm::Function& kernel, const clang::FunctionDecl& declaration,
                         clang::CodeGenerator& generator) {
  if (declaration.isExternallyVisible() &&
      declaration.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation) {
    kernel.addFnAttr(fact::kStub,
                     generator.GetMangledName({&declaration, clang::KernelReferenceKind::Stub}));
  }
  const clang::ASTContext& context = declaration.getASTContext();
  const clang::CodeGen::CGFunctionInfo& call = clang::CodeGen::arrangeFreeFunctionType(
      generator.CGM(),
      context.getCanonicalType(declaration.getType()).castAs<clang::FunctionProtoType>());
  unsigned index = 0;
  for (const auto& [type, passing] : call.arguments()) {
    if (passing.isIndirect()) {
      const std::string bytes = std::to_string(context.getTypeSizeInChars(type).getQuantity());
      kernel.addParamAttr(index, llvm::Attribute::get(kernel.getContext(), fact::kObject, bytes));
    }
    const auto* pieces = passing.isDirect() && passing.getCanBeFlattened()
                             ? llvm::dyn_cast_or_null<llvm::StructType>(passing.getCoerceToType())
                             : nullptr;
    index += pieces != nullptr ? pieces->getNumElements() : passing.isIgnore() ? 0 : 1;
  }
}

class DeviceAction : public clang::EmitLLVMOnlyAction {
 public:
  DeviceAction(llvm::LLVMContext& context, clang::CompilerInstance& host)
      : EmitLLVMOnlyAction(&context), host_(host) {}

  bool tested_core_type() const { return tested_core_type_; }
  bool skipped_kernel() const { return skipped_.names_kernel; }

 private:
  bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<PassWatcher>(compiler.getSourceManager(), host_, tested_core_type_));
    watch_skipped_code(compiler.getPreprocessor(), skipped_);
    return EmitLLVMOnlyAction::BeginSourceFileAction(compiler);
  }

  void EndSourceFileAction() override {
    if (!getCompilerInstance().getDiagnostics().hasErrorOccurred()) {
      clang::CodeGenerator& generator = *getCodeGenerator();
      for (llvm::GlobalObject& object : generator.GetModule()->global_objects()) {
        if (const clang::Decl* declaration = generator.GetDeclForMangledName(object.getName())) {
          attach_facts(object, *llvm::cast<clang::NamedDecl>(declaration));
          if (declaration->hasAttr<clang::CUDAGlobalAttr>() && !object.isDeclaration()) {
            attach_launch_facts(llvm::cast<llvm::Function>(object), *declaration->getAsFunction(),
                                generator);
          }
        }
      }
    }
    EmitLLVMOnlyAction::EndSourceFileAction();
  }

  clang::CompilerInstance& host_;
  bool tested_core_type_ = false;
  SkippedCode skipped_;
};

void report(clang::CompilerInstance& compiler, const Problem& problem) {
  clang::SourceLocation location;
  if (const auto file = compiler.getFileManager().getOptionalFileRef(problem.place.file)) {
    location = compiler.getSourceManager().translateFileLineCol(*file, problem.place.line,
                                                                std::max(problem.place.column, 1U));
  }
  clang::DiagnosticsEngine& diagnostics = compiler.getDiagnostics();
  diagnostics.Report(location, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
      << problem.text;
}

}  // namespace

std::optional<DevicePass> run_device_pass(clang::CompilerInstance& host, CoreKind core,
                                          const Options& options, const SideFlags& flags) {
  clang::CompilerInstance compiler;
  compiler.setInvocation(device_invocation(host));
  define_pass_macros(compiler.getPreprocessorOpts(), core);
  for (const std::string& flag : flags.host) {
    apply_flag(compiler.getInvocation(), flag, /*adds=*/false);
  }
  for (const std::string& flag : flags.device) {
    apply_flag(compiler.getInvocation(), flag, /*adds=*/true);
  }
  compiler.createDiagnostics(new clang::ForwardingDiagnosticConsumer(host.getDiagnosticClient()));
  compiler.setFileManager(&host.getFileManager());
  compiler.setVerboseOutputStream(llvm::nulls());

  // The action is never destroyed, and neither is its context: the process is about to end.
  auto& action = *new DeviceAction(*new llvm::LLVMContext, host);
  compiler.ExecuteAction(action);
  llvm::Module* module = action.takeModule().release();
  if (module == nullptr || compiler.getDiagnostics().hasErrorOccurred()) {
    return std::nullopt;
  }
  Problems problems;
  DevicePass pass{lower_device_code(*module, core, options, problems), action.tested_core_type(),
                  action.skipped_kernel()};
  for (const Problem& problem : problems) {
    report(host, problem);
  }
  return problems.empty() ? std::optional(std::move(pass)) : std::nullopt;
}

}  // namespace shmsim::compiler
