#include "tools/compiler/driver/request.h"

#include <clang/Driver/Options.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/Path.h>
#include <unistd.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

namespace shmsim::compiler {
namespace {

using namespace clang::driver::options;
using llvm::opt::Arg;
using Names = std::initializer_list<std::string_view>;

const Names kAscendCEndings = {".asc", ".cce", ".cpp", ".cc", ".cxx", ".c++",
                               ".cp",  ".C",   ".CPP", ".CC", ".CXX", ".C++"};
const Names kVendorPrefixes = {"--cce-", "--asc-", "--npu-", "--sanitizer"};

// All that these hold for a program is in libshmsim.
const Names kVendorLibraries = {SHMSIM_VENDOR_LIBRARIES};

// Stripping would take away the line tables that findings need, and the passes cannot be split.
constexpr ID kDropped[] = {OPT_s, OPT_g0, OPT_save_temps_EQ};
const Names kStripping = {"-s", "--strip-all", "-S", "--strip-debug"};

// What can differ between the sides. Other flags for the device tune a code generator that is not
// used here.
constexpr ID kPreprocessorOptions[] = {OPT_D,         OPT_U,      OPT_I,       OPT_isystem,
                                       OPT_idirafter, OPT_iquote, OPT_include, OPT_imacros};

bool is_one_of(const Arg& argument, llvm::ArrayRef<ID> options) {
  return llvm::any_of(options, [&](ID option) { return argument.getOption().matches(option); });
}

bool is_one_of(std::string_view text, Names names) {
  return std::ranges::find(names, text) != names.end();
}

abi::Arch arch_named(std::string_view given) {
  const std::string name = llvm::StringRef(given).lower();
  if (name == "dav-2201" || name.starts_with("dav-c220") || name.starts_with("ascend910b") ||
      name.starts_with("ascend910_93")) {
    return abi::Arch::dav_2201;
  }
  if (name == "dav-3510" || name.starts_with("dav-c310") || name.starts_with("ascend950") ||
      name.starts_with("ascend910_95")) {
    return abi::Arch::dav_3510;
  }
  if (name == "dav-2002" || name.starts_with("dav-m200") || name.starts_with("ascend310p")) {
    return abi::Arch::dav_2002;
  }
  throw UsageError("'" + std::string(given) +
                   "' is not simulated; the architectures are dav-2201, dav-3510 and dav-2002");
}

bool is_on(std::string_view value) { return !is_one_of(value, {"off", "false", "0"}); }

// Open MPI's folder does, and its shmem.h must not hide shmsim's.
bool holds_openshmem(const std::string& folder) {
  return access((folder + "/pshmem.h").c_str(), F_OK) == 0;
}

// The vendor's options are read here, and all others by clang's own table.
class Parser {
 public:
  explicit Parser(std::span<const char* const> words)
      : words_(words.data(), words.data() + words.size()) {}

  Request parse() {
    while (next_ < words_.getNumInputArgStrings()) {
      const unsigned first = next_;
      current_ = take();
      if (!current_.empty() && !read_vendor_option()) {
        read_clang_argument(first);
      }
    }
    if (side_ != Side::both) {
      throw UsageError("-Xhost-start or -Xaicore-start is never ended");
    }
    request_.arch = arch_.value_or(
        soc_.value_or(request_.pure_simt ? abi::Arch::dav_3510 : abi::Arch::dav_2201));
    if (request_.pure_simt && request_.arch != abi::Arch::dav_3510) {
      throw UsageError("--enable-simt needs --npu-arch=dav-3510");
    }
    request_.plain_c = has_c_ && !has_ascend_c_;
    request_.names_optimization = words_.hasArg(OPT_O_Group);
    request_.wants_debug_info = words_.hasArg(OPT_g_Group);
    request_.wants_version = words_.hasArg(OPT__version, OPT_v);
    request_.wants_help |= words_.hasArg(OPT_help);
    request_.files = files_of(words_, sources_);
    return std::move(request_);
  }

 private:
  enum class Side { both, host, device };

  std::string take() {
    if (next_ == words_.getNumInputArgStrings()) {
      throw UsageError("'" + current_ + "' needs a value");
    }
    return words_.getArgString(next_++);
  }

  // The value of `name value` or of `name=value`.
  std::optional<std::string> value_of(const std::string& name) {
    if (current_ == name) {
      return take();
    }
    return current_.starts_with(name + "=") ? std::optional(current_.substr(name.size() + 1))
                                            : std::nullopt;
  }

  // A switch that is on when it stands alone.
  std::optional<bool> switch_named(const std::string& name) const {
    if (current_ != name && !current_.starts_with(name + "=")) {
      return std::nullopt;
    }
    return current_ == name || is_on(std::string_view(current_).substr(name.size() + 1));
  }

  void set_kernel_flag(abi::KernelFlag flag, bool on) {
    request_.kernel_flags = on ? request_.kernel_flags | flag : request_.kernel_flags & ~flag;
  }

  void pass(const std::string& argument) { request_.clang_arguments.push_back(argument); }

  // For a vendor's flag that is another name for one of clang's.
  void pass_flag(ID option) {
    const llvm::opt::Option flag = clang::driver::getDriverOptTable().getOption(option);
    words_.append(new Arg(flag, flag.getPrefixedName(), next_ - 1));
    pass(flag.getPrefixedName().str());
  }

  bool read_vendor_option() {
    if (auto name = value_of("--npu-arch")) {
      arch_ = arch_named(*name);
    } else if (auto old_name = value_of("--cce-aicore-arch")) {
      arch_ = arch_named(*old_name);
      request_.only_core = old_name->ends_with("-vec")    ? "vector"
                           : old_name->ends_with("-cube") ? "cube"
                                                          : "";
    } else if (auto soc = value_of("--npu-soc")) {
      soc_ = arch_named(*soc);
    } else if (auto syncs = switch_named("--cce-auto-sync")) {
      set_kernel_flag(abi::kAutoSync, *syncs);
    } else if (auto sets = switch_named("--cce-auto-set-ffts")) {
      set_kernel_flag(abi::kSetsFlagAddressItself, !*sets);
    } else if (auto keeps = switch_named("--cce-no-dcache-flush")) {
      set_kernel_flag(abi::kFlushCacheAtExit, !*keeps);
    } else if (auto frees_scratch = switch_named("--cce-disable-asc-reserved-ubuf")) {
      set_kernel_flag(abi::kNoUbForLibrary, *frees_scratch);
    } else if (auto frees_stack = switch_named("--cce-disable-vf-stack-reserved-ubuf")) {
      set_kernel_flag(abi::kNoUbForSpills, *frees_stack);
    } else if (auto infers = switch_named("--cce-auto-infer-kernel-type")) {
      request_.infer_kernel_type = *infers;
    } else if (auto type = value_of("--shmsim-kernel-type")) {
      request_.kernel_type = *type;
    } else if (auto backend = value_of("-mllvm")) {
      read_backend_option(*backend);
    } else {
      return value_of("--run-mode") || read_vendor_flag();
    }
    return true;
  }

  void read_backend_option(const std::string& option) {
    llvm::StringRef name = llvm::StringRef(option).ltrim('-');
    if (name.consume_front("cce-aicore-stack-size=")) {
      std::uint64_t bytes = 0;
      if (name.getAsInteger(0, bytes)) {
        throw UsageError("'" + option + "' needs a number of bytes");
      }
      request_.asks_for_large_stack = bytes > abi::kDefaultStackBytes;
    } else if (!name.starts_with("cce-") && side_ != Side::device) {
      pass("-mllvm");
      pass(option);
    }
  }

  bool read_vendor_flag() {
    if (current_ == "-dc") {
      request_.relocatable = true;
      pass_flag(OPT_c);
    } else if (is_one_of(current_, {"-lib", "--cce-build-static-lib"})) {
      pass_flag(OPT_emit_static_lib);
    } else if (current_ == "--enable-simt") {
      request_.pure_simt = true;
    } else if (llvm::StringRef rest = current_; rest.consume_front("--shmsim-entries")) {
      request_.has_entries = true;
      if (rest.consume_front("=")) {
        request_.launch_header_folder = rest.str();
      }
    } else if (current_ == "-h") {
      request_.wants_help = true;
    } else if (is_one_of(current_, {"-Xhost-start", "-Xaicore-start"})) {
      side_ = current_ == "-Xhost-start" ? Side::host : Side::device;
    } else if (is_one_of(current_, {"-Xhost-end", "-Xaicore-end"})) {
      side_ = Side::both;
    } else {
      return std::ranges::any_of(kVendorPrefixes,
                                 [&](auto prefix) { return current_.starts_with(prefix); });
    }
    return true;
  }

  void read_clang_argument(unsigned first) {
    next_ = first;
    std::unique_ptr<Arg> parsed = clang::driver::getDriverOptTable().ParseOneArg(
        words_, next_, llvm::opt::Visibility(ClangOption));
    if (parsed == nullptr) {
      throw UsageError("'" + current_ + "' needs a value");
    }
    const bool is_input = is_one_of(*parsed, {OPT_INPUT, OPT__DASH_DASH});
    const bool is_for_preprocessor = is_one_of(*parsed, kPreprocessorOptions);
    if (is_dropped(*parsed) || (side_ == Side::device && !is_input && !is_for_preprocessor)) {
      return;
    }
    const Arg& argument = *parsed;
    words_.append(parsed.release());
    if (is_input) {
      llvm::for_each(argument.getValues(), [&](const char* path) { read_input(path); });
    } else if (is_for_preprocessor) {
      read_preprocessor_option(argument);
    } else if (argument.getOption().matches(OPT_x)) {
      const std::string language = argument.getValue();
      language_ = is_one_of(language, {"asc", "cce", "c++"}) ? "cuda" : language;
    } else if (is_one_of(argument, {OPT_Wl_COMMA, OPT_Xlinker})) {
      read_linker_words(argument);
    } else {
      for (unsigned index = first; index < next_; ++index) {
        pass(words_.getArgString(index));
      }
    }
  }

  static bool is_dropped(const Arg& argument) {
    return is_one_of(argument, kDropped) || (argument.getOption().matches(OPT_l) &&
                                             is_one_of(argument.getValue(), kVendorLibraries));
  }

  void read_linker_words(const Arg& argument) {
    for (const char* word : argument.getValues()) {
      if (!is_one_of(word, kStripping)) {
        pass("-Xlinker");
        pass(word);
      }
    }
  }

  void read_preprocessor_option(const Arg& argument) {
    const std::string value = argument.getValue();
    if (argument.getOption().matches(OPT_D)) {
      const auto [macro, meaning] = llvm::StringRef(value).split('=');
      request_.builds_operator |= macro.starts_with("ORIG_DTYPE_");
      request_.defines_workspace |= macro == "HAVE_WORKSPACE";
      request_.defines_tiling |= macro == "HAVE_TILING";
      request_.cpu_mode |= macro == "ASCENDC_CPU_DEBUG" && meaning != "0";
    }
    const bool after_ours = argument.getOption().matches(OPT_I) && holds_openshmem(value);
    const std::string name = after_ours ? "isystem" : argument.getOption().getName().str();
    if (side_ != Side::both) {
      (side_ == Side::host ? request_.host_flags : request_.device_flags)
          .push_back(name + "=" + value);
    }
    if (side_ != Side::device) {
      pass("-" + name);
      pass(value);
    }
  }

  // Build files put `-x asc` among the flags of a link too, so it leaves objects alone.
  void read_input(const std::string& path) {
    const std::string_view ending = llvm::sys::path::extension(path);
    std::string language = language_;
    if (is_for_linker(path)) {
      language = "none";
    } else {
      sources_.push_back(path);
      language = language == "none" && is_one_of(ending, kAscendCEndings) ? "cuda" : language;
    }
    request_.has_inputs = true;
    has_c_ |= language == "c" || (language == "none" && ending == ".c");
    has_ascend_c_ |= language == "cuda";
    pass("-x" + language);
    pass(path.starts_with('-') && path != "-" ? "./" + path : path);
  }

  llvm::opt::InputArgList words_;  // With the arguments of clang that have been read so far.
  unsigned next_ = 0;
  std::string current_;
  Request request_;
  Arguments sources_;
  Side side_ = Side::both;
  std::string language_ = "none";
  bool has_c_ = false;
  bool has_ascend_c_ = false;
  std::optional<abi::Arch> arch_;
  std::optional<abi::Arch> soc_;
};

}  // namespace

Request parse_request(std::span<const char* const> arguments) { return Parser(arguments).parse(); }

}  // namespace shmsim::compiler
