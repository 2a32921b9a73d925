#include "tools/compiler/frontend/lacks.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>

#include "tools/compiler/frontend/lacking_names.h"

namespace shmsim::compiler {
namespace {

struct FailedLookup {
  std::string name;
  const clang::DeclContext* owner;  // Null if the name was not qualified.
  clang::SourceLocation location;
};

// This thread's pass. clang holds back the error for a name while it looks for a correction,
// and may report the effects first, so those names are noted when the search starts.
struct RunningPass {
  clang::Sema* sema = nullptr;
  std::vector<FailedLookup> held_back;
};
thread_local RunningPass running_pass;

class LookupWatcher : public clang::ExternalSemaSource {
 public:
  clang::TypoCorrection CorrectTypo(const clang::DeclarationNameInfo& name, int /*kind*/,
                                    clang::Scope* /*scope*/, clang::CXXScopeSpec* qualifier,
                                    clang::CorrectionCandidateCallback& /*filter*/,
                                    clang::DeclContext* object, bool /*entering*/,
                                    const clang::ObjCObjectPointerType* /*pointer*/) override {
    const bool is_qualified = qualifier != nullptr && qualifier->isSet();
    const clang::DeclContext* owner =
        is_qualified ? running_pass.sema->computeDeclContext(*qualifier) : object;
    if (owner != nullptr || !is_qualified) {
      running_pass.held_back.push_back({name.getAsString(), owner, name.getLoc()});
    }
    return {};
  }
};

class PassFollower : public clang::SemaConsumer {
 public:
  void InitializeSema(clang::Sema& sema) override {
    running_pass = {&sema, {}};
    sema.addExternalSource(new LookupWatcher);
  }
  void ForgetSema() override { running_pass = {}; }
};

std::string qualified_name_of(const clang::DeclContext& context) {
  const auto* named = llvm::dyn_cast<clang::NamedDecl>(&context);
  return named != nullptr ? named->getQualifiedNameAsString() : LackingNames::kGlobal.str();
}

// A class counts by its own name or a base's, wherever shmsim keeps it, unless it is the user's.
bool is_scope(const clang::DeclContext& owner, llvm::StringRef scope) {
  const auto* tag = llvm::dyn_cast<clang::TagDecl>(&owner);
  if (tag == nullptr) {
    return qualified_name_of(owner) == scope;
  }
  const auto is_named = [scope](const clang::TagDecl* candidate) {
    const clang::SourceManager& sources = candidate->getASTContext().getSourceManager();
    return sources.isInSystemHeader(candidate->getLocation()) &&
           ("::" + scope.str()).ends_with("::" + candidate->getNameAsString());
  };
  bool found = is_named(tag);
  if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(tag);
      record != nullptr && record->hasDefinition()) {
    record->forallBases(
        [&](const clang::CXXRecordDecl* base) { return !(found |= is_named(base)); });
  }
  return found;
}

// Null if this pass has no such namespace.
const clang::DeclContext* find_namespace(clang::ASTContext& context, llvm::StringRef scope) {
  const clang::DeclContext* found = context.getTranslationUnitDecl();
  for (const llvm::StringRef part : llvm::split(scope, "::")) {
    if (found != nullptr && !part.empty()) {
      found = found->lookup(&context.Idents.get(part)).find_first<clang::NamespaceDecl>();
    }
  }
  return found;
}

// Whether the code being read may leave out the namespace, or a class that it is a member of.
bool is_open(clang::Sema& sema, llvm::StringRef scope) {
  const auto opens = [scope](const clang::UsingDirectiveDecl* directive) {
    return is_scope(*directive->getNominatedNamespace(), scope);
  };
  for (clang::Scope* block = sema.getCurScope(); block != nullptr; block = block->getParent()) {
    if (llvm::any_of(block->using_directives(), opens)) {
      return true;
    }
  }
  for (const clang::DeclContext* in = sema.CurContext; in != nullptr; in = in->getParent()) {
    if (is_scope(*in, scope) || llvm::any_of(in->using_directives(), opens)) {
      return true;
    }
  }
  return false;
}

bool is_called(clang::Sema& sema, clang::SourceLocation name) {
  const std::optional<clang::Token> next = clang::Lexer::findNextToken(
      sema.getSourceManager().getSpellingLoc(name), sema.getSourceManager(), sema.getLangOpts());
  return next && next->isOneOf(clang::tok::l_paren, clang::tok::less);
}

// Whether the lookup would have found the listed name. A call may find it by its arguments.
bool would_find(clang::Sema& sema, const FailedLookup& lookup, llvm::StringRef scope) {
  if (lookup.owner != nullptr) {
    return is_scope(*lookup.owner, scope);
  }
  clang::ASTContext& context = sema.getASTContext();
  const clang::DeclContext* space = find_namespace(context, scope);
  if (space != nullptr && !space->lookup(&context.Idents.get(lookup.name)).empty()) {
    return false;
  }
  return scope == LackingNames::kMacro || is_open(sema, scope) ||
         (space != nullptr && is_called(sema, lookup.location));
}

const clang::DeclContext* owner_in(const clang::Diagnostic& error) {
  for (unsigned index = 0; index < error.getNumArgs(); ++index) {
    if (error.getArgKind(index) == clang::DiagnosticsEngine::ak_declcontext) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): clang keeps arguments as numbers.
      return reinterpret_cast<const clang::DeclContext*>(error.getRawArg(index));
    }
  }
  return nullptr;
}

llvm::StringRef name_at(const clang::SourceManager& sources, clang::SourceLocation location) {
  const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
  return sources.getBufferData(file).substr(offset).take_while(
      [](char character) { return llvm::isAlnum(character) || character == '_'; });
}

std::optional<FailedLookup> failed_lookup_in(const clang::Diagnostic& error, llvm::StringRef text) {
  const llvm::Regex failure(
      "^(use of undeclared [a-z]+|unknown [a-z]+ name|no [a-z]+ named|expected [a-z]+ name)"
      "( '([A-Za-z0-9_]+)')?");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!failure.match(text, &parts)) {
    return std::nullopt;
  }
  const llvm::StringRef name =
      parts[3].empty() ? name_at(error.getSourceManager(), error.getLocation()) : parts[3];
  return FailedLookup{name.str(), owner_in(error), error.getLocation()};
}

class LackFilter : public clang::DiagnosticConsumer {
 public:
  LackFilter(const clang::CompilerInstance& host,
             std::unique_ptr<clang::DiagnosticConsumer> printer)
      : host_(host), printer_(std::move(printer)) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (level >= clang::DiagnosticsEngine::Error && diagnostic.getLocation().isValid()) {
      explain(diagnostic);
    }
    if (reported_.empty() && !warns_of_lacking_template(diagnostic)) {
      printer_->HandleDiagnostic(level, diagnostic);
    }
    NumWarnings = printer_->getNumWarnings();
    NumErrors = printer_->getNumErrors() + reported_.size();
  }
  void EndSourceFile() override { printer_->EndSourceFile(); }
  void finish() override { printer_->finish(); }

 private:
  // In a template, this warning comes long before the error for the same name.
  bool warns_of_lacking_template(const clang::Diagnostic& warning) {
    if (warning.getID() != clang::diag::ext_adl_only_template_id) {
      return false;
    }
    const clang::SourceManager& sources = warning.getSourceManager();
    return !names().find(name_at(sources, warning.getLocation())).empty();
  }

  void explain(const clang::Diagnostic& error) {
    llvm::SmallString<256> text;
    error.FormatDiagnostic(text);
    const clang::SourceManager& sources = error.getSourceManager();
    if (text.str().contains("' file not found")) {
      report_if_listed(sources, error.getLocation(), LackingNames::kHeader,
                       text.str().drop_front().split('\'').first);
    }
    clang::Sema* sema = running_pass.sema;
    if (sema == nullptr || &sema->getSourceManager() != &sources) {
      return;
    }
    std::vector<FailedLookup> lookups = std::exchange(running_pass.held_back, {});
    if (std::optional<FailedLookup> lookup = failed_lookup_in(error, text)) {
      lookups.push_back(std::move(*lookup));
    }
    for (const FailedLookup& lookup : lookups) {
      const llvm::ArrayRef<LackingNames::Entry> entries = names().find(lookup.name);
      const auto* entry = llvm::find_if(
          entries, [&](const auto& each) { return would_find(*sema, lookup, each.scope); });
      if (entry != entries.end()) {
        report(sources, lookup.location, *entry, lookup.name);
      }
    }
    explain_by_macro(*sema, sources.getFileLoc(error.getLocation()));
  }

  // A macro with arguments can read as anything, so the error's whole line is searched.
  void explain_by_macro(clang::Sema& sema, clang::SourceLocation location) {
    const clang::SourceManager& sources = sema.getSourceManager();
    const clang::SourceLocation start =
        location.getLocWithOffset(1 - static_cast<int>(sources.getSpellingColumnNumber(location)));
    clang::Token token;
    for (clang::SourceLocation at = start;
         !clang::Lexer::getRawToken(at, token, sources, sema.getLangOpts(), true) &&
         token.isNot(clang::tok::eof) &&
         sources.getSpellingLineNumber(token.getLocation()) == sources.getSpellingLineNumber(start);
         at = token.getEndLoc()) {
      if (token.is(clang::tok::raw_identifier)) {
        const clang::IdentifierInfo& name =
            sema.getASTContext().Idents.get(token.getRawIdentifier());
        const bool is_users = name.hadMacroDefinition() || name.getFETokenInfo() != nullptr;
        if (!is_users && is_called(sema, token.getLocation())) {
          report_if_listed(sources, token.getLocation(), LackingNames::kMacro, name.getName());
        }
      }
    }
  }

  void report_if_listed(const clang::SourceManager& sources, clang::SourceLocation location,
                        llvm::StringRef scope, llvm::StringRef name) {
    for (const LackingNames::Entry& entry : names().find(name)) {
      if (entry.scope == scope) {
        report(sources, location, entry, name);
      }
    }
  }

  void report(const clang::SourceManager& sources, clang::SourceLocation location,
              const LackingNames::Entry& entry, llvm::StringRef name) {
    const std::string what =
        entry.scope == LackingNames::kHeader   ? "the header '" + name.str() + "'"
        : entry.scope == LackingNames::kMacro  ? "the macro '" + name.str() + "'"
        : entry.scope == LackingNames::kGlobal ? "'" + name.str() + "'"
                                               : "'" + entry.scope + "::" + name.str() + "'";
    if (reported_.insert(what).second) {
      llvm::errs() << sources.getFileLoc(location).printToString(sources)
                   << ": error: shmsim lacks " << what << " of " << entry.interface << '\n';
    }
  }

  const LackingNames& names() {
    for (const auto& folder : host_.getHeaderSearchOpts().UserEntries) {
      if (names_) {
        break;
      }
      if (const auto file = llvm::MemoryBuffer::getFile(folder.Path + "/shmsim/lacking.txt")) {
        names_.emplace((*file)->getBuffer());
      }
    }
    return names_ ? *names_ : names_.emplace("");
  }

  const clang::CompilerInstance& host_;
  std::unique_ptr<clang::DiagnosticConsumer> printer_;
  std::optional<LackingNames> names_;
  llvm::StringSet<> reported_;
};

}  // namespace

void reword_lacks(clang::CompilerInstance& host) {
  clang::DiagnosticsEngine& diagnostics = host.getDiagnostics();
  diagnostics.setClient(new LackFilter(host, diagnostics.takeClient()));
}

std::unique_ptr<clang::ASTConsumer> watch_lookups() { return std::make_unique<PassFollower>(); }

}  // namespace shmsim::compiler
