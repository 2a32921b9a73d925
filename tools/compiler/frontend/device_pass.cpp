#include "tools/compiler/frontend/device_pass.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Basic/Stack.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>

#include "tools/compiler/frontend/host_pass.h"
#include "tools/compiler/frontend/launch_facts.h"
#include "tools/compiler/frontend/lending.h"
#include "tools/compiler/frontend/portable_code.h"
#include "tools/compiler/frontend/skipped_code.h"

namespace shmsim::compiler {
namespace {

constexpr llvm::StringLiteral kBuiltIns = "shmsim/ascendc/intrinsics.h";
constexpr std::optional<unsigned> kStackSize = clang::DesiredStackSize;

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
  language.CUDA = language.CUDAIsDevice = true;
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
  language.setSignReturnAddressScope(LangOptions::SignReturnAddressScopeKind::None);
  language.BranchTargetEnforcement = false;
  // Whatever the host's are.
  language.CharIsSigned = true;
  language.CXXABI = clang::TargetCXXABI::GenericItanium;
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

using Headers = std::vector<std::pair<std::string, clang::SrcMgr::CharacteristicKind>>;

// Notices whether the code asks which core type it is for, and which headers this pass reads.
class PassWatcher : public clang::PPCallbacks {
 public:
  PassWatcher(const clang::CompilerInstance& compiler, Headers& headers, bool& tested_core_type)
      : sources_(compiler.getSourceManager()),
        language_(compiler.getLangOpts()),
        headers_(headers),
        tested_core_type_(tested_core_type) {}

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
      headers_.emplace_back(entry->getName(), kind);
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
    const llvm::StringRef text =
        clang::Lexer::getSourceText(sources_.getExpansionRange(condition), sources_, language_);
    if (text.contains("__DAV_") && !in_prelude(condition.getBegin())) {
      tested_core_type_ = true;
    }
  }

  const clang::SourceManager& sources_;
  const clang::LangOptions& language_;
  Headers& headers_;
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

class Brake : public clang::ASTConsumer {
 public:
  explicit Brake(std::function<bool()> is_pulled) : is_pulled_(std::move(is_pulled)) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef /*group*/) override { return !is_pulled_(); }

 private:
  std::function<bool()> is_pulled_;
};

// Passes diagnostics on, up to an error that `may_be_mended`.
class TrialFilter : public clang::DiagnosticConsumer {
 public:
  TrialFilter(std::unique_ptr<clang::DiagnosticConsumer> next, std::function<bool()> may_be_mended)
      : next_(std::move(next)), may_be_mended_(std::move(may_be_mended)) {}

  bool has_failed() const { return has_failed_; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    has_failed_ = has_failed_ || (level >= clang::DiagnosticsEngine::Error && may_be_mended_());
    if (!has_failed_) {
      next_->HandleDiagnostic(level, diagnostic);
    }
  }

 private:
  std::unique_ptr<clang::DiagnosticConsumer> next_;
  std::function<bool()> may_be_mended_;
  bool has_failed_ = false;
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

class DevicePass::Action : public clang::EmitLLVMOnlyAction {
 public:
  Action(llvm::LLVMContext& context, DevicePass& pass)
      : EmitLLVMOnlyAction(&context), pass_(pass) {}

  bool is_abandoned() const { return pass_.order_.is_abandoned(pass_.turn_); }
  bool tested_core_type() const { return tested_core_type_; }
  bool skipped_kernel() const { return skipped_.names_kernel; }
  PortableCode& portable_code() { return portable_code_; }

 private:
  bool BeginSourceFileAction(clang::CompilerInstance& compiler) override {
    compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<PassWatcher>(compiler, pass_.headers_, tested_core_type_));
    watch_skipped_code(compiler.getPreprocessor(), skipped_);
    return EmitLLVMOnlyAction::BeginSourceFileAction(compiler);
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<Brake>([this] { return is_abandoned(); }));
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
    return portable_code_.join(compiler, std::move(consumers), *getCodeGenerator());
  }

  void EndSourceFileAction() override {
    if (!getCompilerInstance().getDiagnostics().hasErrorOccurred() && !is_abandoned()) {
      clang::CodeGenerator& generator = *getCodeGenerator();
      for (llvm::GlobalObject& object : generator.GetModule()->global_objects()) {
        if (const clang::Decl* declaration = generator.GetDeclForMangledName(object.getName())) {
          attach_facts(object, *llvm::cast<clang::NamedDecl>(declaration));
          if (declaration->hasAttr<clang::CUDAGlobalAttr>() && !object.isDeclaration()) {
            attach_launch_facts(llvm::cast<llvm::Function>(object), *declaration->getAsFunction(),
                                generator);
          }
          if (auto* function = llvm::dyn_cast<llvm::Function>(&object)) {
            portable_code_.note(*function, *declaration->getAsFunction());
          }
        }
      }
    }
    EmitLLVMOnlyAction::EndSourceFileAction();
  }

  DevicePass& pass_;
  bool tested_core_type_ = false;
  SkippedCode skipped_;
  PortableCode portable_code_;
};

DevicePass::DevicePass(clang::CompilerInstance& host, CoreKind core, const Options& options,
                       const SideFlags& flags, DiagnosticOrder& order)
    : host_(host), order_(order), invocation_(device_invocation(host)) {
  define_pass_macros(invocation_->getPreprocessorOpts(), core);
  for (const std::string& flag : flags.host) {
    apply_flag(*invocation_, flag, /*adds=*/false);
  }
  for (const std::string& flag : flags.device) {
    apply_flag(*invocation_, flag, /*adds=*/true);
  }
  // Clang fills this list at its first use, with no lock. A pass that came second could find it
  // half full, and would not know the last attributes.
  clang::getAttributePluginInstances();
  thread_ = llvm::thread(kStackSize, [this, core, options] { run(core, options); });
}

DevicePass::~DevicePass() {
  if (thread_.joinable()) {
    order_.set(turn_, DiagnosticOrder::Turn::abandoned);
    thread_.join();
  }
}

void DevicePass::run(CoreKind core, const Options& options) {
  // None of these is ever destroyed: the process is about to end.
  auto& compiler = *new clang::CompilerInstance;
  auto& action = *new Action(*new llvm::LLVMContext, *this);
  compiler.setInvocation(invocation_);
  // bisheng's own calls need no header. Here they take a second to read, and their names could
  // collide with a program's, so only a file that fails without them gets them.
  std::vector<std::string>& includes = invocation_->getPreprocessorOpts().Includes;
  auto& trial = *new TrialFilter(order_.in_turn(turn_, host_.getDiagnosticClient()), [&] {
    return !options.pure_simt && !llvm::is_contained(includes, kBuiltIns) &&
           llvm::none_of(llvm::make_first_range(headers_),
                         [](llvm::StringRef header) { return header.ends_with(kBuiltIns); });
  });
  compiler.createDiagnostics(&trial);
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  compiler.ExecuteAction(action);
  if (trial.has_failed() && !action.is_abandoned()) {
    includes.emplace_back(kBuiltIns);
    // What the front end notes of a pass belongs to its thread.
    llvm::thread(kStackSize, [&] { run(core, options); }).join();
    return;
  }
  llvm::Module* module = action.takeModule().release();
  if (module != nullptr && !compiler.getDiagnostics().hasErrorOccurred() &&
      !action.is_abandoned()) {
    result_ = {action.portable_code().lower(*module, core, options, problems_),
               action.tested_core_type(), action.skipped_kernel()};
  }
}

std::optional<PassResult> DevicePass::finish() {
  order_.set(turn_, DiagnosticOrder::Turn::leading);
  thread_.join();
  // This is how the host's dependency file learns of a header.
  for (const auto& [name, kind] : headers_) {
    host_.getPreprocessor().getPPCallbacks()->HasInclude(
        {}, name, false, host_.getFileManager().getOptionalFileRef(name), kind);
  }
  for (const Problem& problem : problems_) {
    report(host_, problem);
  }
  return problems_.empty() ? std::move(result_) : std::nullopt;
}

}  // namespace shmsim::compiler
