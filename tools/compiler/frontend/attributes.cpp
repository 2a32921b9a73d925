// An attribute leaves what the lowering needs as an annotation, "fact" or "fact=value", which
// redeclarations and template instances inherit.
#include "tools/compiler/frontend/attributes.h"

#include <clang/AST/Attr.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

#include "tools/compiler/frontend/brackets.h"
#include "tools/compiler/frontend/lending.h"
#include "tools/compiler/frontend/sides.h"
#include "tools/compiler/lowering/lowering.h"

namespace shmsim::compiler {
namespace {

using clang::ParsedAttr;
using clang::Sema;
using Spelling = clang::ParsedAttrInfo::Spelling;

void annotate(Sema& sema, clang::Decl& declaration, const llvm::Twine& text) {
  if (sema.getLangOpts().CUDAIsDevice) {
    declaration.addAttr(clang::AnnotateAttr::Create(sema.Context, text.str(), nullptr, 0));
  }
}

void put_on_device(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) {
  if (!declaration.hasAttr<clang::CUDADeviceAttr>()) {
    declaration.addAttr(clang::CUDADeviceAttr::Create(sema.Context, attribute.getRange()));
  }
}

template <std::size_t kLength>
void refuse(Sema& sema, const ParsedAttr& attribute, const char (&text)[kLength]) {
  sema.Diag(attribute.getLoc(), sema.Diags.getCustomDiagID(clang::DiagnosticsEngine::Error, text));
}

// The variable, if a qualifier on it speaks of its own storage and not of what it points to.
clang::VarDecl* as_object(clang::Decl& declaration) {
  auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
  if (variable == nullptr || llvm::isa<clang::ParmVarDecl>(variable)) {
    return nullptr;
  }
  const clang::QualType element = variable->getASTContext().getBaseElementType(variable->getType());
  const bool points = element->isPointerType() || element->isReferenceType() ||
                      element->getContainedAutoType() != nullptr;
  return points ? nullptr : variable;
}

// The work is done while clang asks whether the attribute applies, and the answer is no. An
// attribute can then pass for a stock one where clang matches an explicit instantiation, without
// the stock handler's checks, which refuse `__global__` beside `__aicore__`.
class Qualifier : public clang::ParsedAttrInfo {
 public:
  explicit Qualifier(llvm::ArrayRef<Spelling> spellings,
                     ParsedAttr::Kind kind = ParsedAttr::NoSemaHandlerAttribute)
      : ParsedAttrInfo(kind) {
    Spellings = spellings;
  }

  bool diagAppertainsToDecl(Sema& sema, const ParsedAttr& attribute,
                            const clang::Decl* declaration) const final {
    apply(sema, const_cast<clang::Decl&>(*declaration), attribute);
    return false;
  }

 private:
  virtual void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const = 0;
};

class Kernel : public Qualifier {
  static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "shmsim_kernel"}};

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const override {
    auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration);
    if (function == nullptr || (method != nullptr && method->isInstance())) {
      return refuse(sema, attribute, "only a free function can be a kernel");
    }
    if (!function->getReturnType()->isVoidType() && !function->getReturnType()->isDependentType()) {
      return refuse(sema, attribute, "a kernel must return void");
    }
    lend_c_library(*function);
    kernel_was_declared() = true;
    function->dropAttr<clang::CUDADeviceAttr>();
    function->addAttr(clang::CUDAGlobalAttr::Create(sema.Context, attribute.getRange()));
    if (!sema.getLangOpts().CUDAIsDevice) {
      // A breakpoint on the kernel must not stop in its stub.
      function->addAttr(clang::NoDebugAttr::CreateImplicit(sema.Context));
    }
  }

 public:
  Kernel() : Qualifier(kSpellings, ParsedAttr::AT_CUDAGlobal) {}
};

class Device : public Qualifier {
  static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "shmsim_device"},
                                            {ParsedAttr::AS_Keyword, kDeviceKeyword}};

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const override {
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      lend_c_library(*function);
      keep_twins_on_host(*function);
      // A constant at namespace scope counts as host code, and may be initialised by this.
      if (function->isConstexpr() && !function->hasAttr<clang::CUDAHostAttr>()) {
        declaration.addAttr(clang::CUDAHostAttr::CreateImplicit(sema.Context));
      }
    }
    if (!declaration.hasAttr<clang::CUDAGlobalAttr>()) {
      put_on_device(sema, declaration, attribute);
    }
  }

 public:
  Device() : Qualifier(kSpellings, ParsedAttr::AT_CUDADevice) {}
};

class Host : public Qualifier {
  static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_Keyword, kHostKeyword}};

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const override {
    declaration.dropAttr<clang::CUDAHostAttr>();
    declaration.addAttr(clang::CUDAHostAttr::Create(sema.Context, attribute.getRange()));
  }

 public:
  Host() : Qualifier(kSpellings, ParsedAttr::AT_CUDAHost) {}
};

class GlobalMemory : public Qualifier {
  static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "shmsim_gm"}};

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const override {
    const clang::VarDecl* variable = as_object(declaration);
    if (variable != nullptr && variable->hasGlobalStorage()) {
      put_on_device(sema, declaration, attribute);
    }
  }

 public:
  GlobalMemory() : Qualifier(kSpellings) {}
};

// A vector function declares the format of printf as `__ubuf__ const char* format = "..."`. The
// string stays where it is, so the pointer becomes a plain one.
void let_point_to_string(Sema& sema, clang::Decl& declaration) {
  auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
  if (variable == nullptr || !variable->getType()->isPointerType()) {
    return;
  }
  const auto after = [&](clang::SourceLocation location) {
    return clang::Lexer::findNextToken(location, sema.getSourceManager(), sema.getLangOpts());
  };
  const std::optional<clang::Token> sign = after(variable->getLocation());
  if (!sign || !sign->is(clang::tok::equal)) {
    return;
  }
  const std::optional<clang::Token> value = after(sign->getLocation());
  if (value && value->is(clang::tok::string_literal)) {
    const clang::QualType plain = sema.Context.getPointerType(sema.Context.CharTy.withConst());
    variable->setType(plain);
    variable->setTypeSourceInfo(sema.Context.getTrivialTypeSourceInfo(plain));
  }
}

// fp8_e4m3fn_t and its kin are classes here, and no constructor runs in another address space.
void skip_construction(Sema& sema, clang::VarDecl& variable) {
  const clang::QualType element = sema.Context.getBaseElementType(variable.getType());
  if (variable.hasExternalStorage() || !(element->isDependentType() || element->isRecordType())) {
    return;
  }
  const std::optional<clang::Token> next = clang::Lexer::findNextToken(
      variable.getEndLoc(), sema.getSourceManager(), sema.getLangOpts());
  if (next && next->isOneOf(clang::tok::semi, clang::tok::comma) && element.hasAddressSpace()) {
    variable.addAttr(clang::LoaderUninitializedAttr::CreateImplicit(sema.Context));
  }
}

class Buffer : public Qualifier {
  static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "shmsim_buffer"}};

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const override {
    let_point_to_string(sema, declaration);
    clang::VarDecl* variable = as_object(declaration);
    if (variable == nullptr) {
      return;
    }
    if (variable->hasLocalStorage()) {
      variable->setStorageClass(clang::SC_Static);
    }
    skip_construction(sema, *variable);
    put_on_device(sema, declaration, attribute);
    const clang::LangAS space =
        sema.Context.getBaseElementType(variable->getType()).getAddressSpace();
    const unsigned number = clang::isTargetAddressSpace(space)
                                ? clang::toTargetAddressSpace(space)
                                : static_cast<unsigned>(abi::AddressSpace::ub);
    annotate(sema, declaration, fact::kBuffer + "=" + llvm::Twine(number));
  }

 public:
  Buffer() : Qualifier(kSpellings) {}
};

class BlockLocal : public Qualifier {
  static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "shmsim_block_local"},
                                            {ParsedAttr::AS_CXX11, "block_local"}};

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const override {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
    if (variable == nullptr || variable->hasLocalStorage()) {
      return refuse(sema, attribute, "only a global or static variable can be block-local");
    }
    put_on_device(sema, declaration, attribute);
    annotate(sema, declaration, fact::kBlockLocal);
  }

 public:
  BlockLocal() : Qualifier(kSpellings) {}
};

class KernelType : public Qualifier {
  // Each six are in the order of abi::KernelType.
  static constexpr std::ptrdiff_t kTypes = 6;
  static constexpr Spelling kSpellings[] = {
      {ParsedAttr::AS_GNU, "shmsim_vector_only"},
      {ParsedAttr::AS_GNU, "shmsim_cube_only"},
      {ParsedAttr::AS_GNU, "shmsim_mix_0_1"},
      {ParsedAttr::AS_GNU, "shmsim_mix_1_0"},
      {ParsedAttr::AS_GNU, "shmsim_mix_1_1"},
      {ParsedAttr::AS_GNU, "shmsim_mix_1_2"},
      {ParsedAttr::AS_GNU, "aiv"},
      {ParsedAttr::AS_GNU, "aic"},
      {ParsedAttr::AS_CXX11, "bisheng::shmsim_mix_0_1"},
      {ParsedAttr::AS_CXX11, "bisheng::shmsim_mix_1_0"},
      {ParsedAttr::AS_CXX11, "bisheng::shmsim_mix_1_1"},
      {ParsedAttr::AS_CXX11, "bisheng::shmsim_mix_1_2"},
  };

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const override {
    const Spelling* found = llvm::find_if(kSpellings, [&](const Spelling& spelling) {
      return attribute.getAttrName()->getName() == spelling.NormalizedFullName;
    });
    annotate(sema, declaration,
             fact::kKernelType + "=" + llvm::Twine((found - kSpellings) % kTypes));
  }

 public:
  KernelType() : Qualifier(kSpellings) {}
};

class ScheduleMode : public Qualifier {
  static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "shmsim_schedmode_0"},
                                            {ParsedAttr::AS_GNU, "shmsim_schedmode_1"}};

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& attribute) const override {
    annotate(sema, declaration, attribute.getAttrName()->getName());
  }

 public:
  ScheduleMode() : Qualifier(kSpellings) {}
};

class ImplicitSide : public Qualifier {
  static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, kSideAttribute}};

  void apply(Sema& sema, clang::Decl& declaration, const ParsedAttr& /*unused*/) const override {
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      assign_side(sema, *function);
    }
  }

 public:
  ImplicitSide() : Qualifier(kSpellings) {}
};

template <typename Attribute>
using Register = clang::ParsedAttrInfoRegistry::Add<Attribute>;

const Register<Kernel> kKernel("shmsim_kernel", "");
const Register<Device> kDevice("shmsim_device", "");
const Register<Host> kHost(kHostKeyword, "");
const Register<GlobalMemory> kGlobalMemory("shmsim_gm", "");
const Register<Buffer> kBuffer("shmsim_buffer", "");
const Register<BlockLocal> kBlockLocal("shmsim_block_local", "");
const Register<KernelType> kKernelType("shmsim_kernel_type", "");
const Register<ScheduleMode> kScheduleMode("shmsim_schedmode", "");
const Register<ImplicitSide> kImplicitSide(kSideAttribute, "");

}  // namespace

bool& kernel_was_declared() {
  static thread_local bool declared = false;
  return declared;
}

}  // namespace shmsim::compiler
