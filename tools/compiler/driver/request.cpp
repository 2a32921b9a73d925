#include "tools/compiler/driver/request.h"

#include <unistd.h>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

namespace shmsim::compiler {
namespace {

using Names = std::initializer_list<std::string_view>;

// Options of clang whose value is the next argument.
const Names kTakeValue = {"-o",
                          "-MF",
                          "-MT",
                          "-MQ",
                          "-MJ",
                          "-include",
                          "-imacros",
                          "-isystem",
                          "-idirafter",
                          "-iquote",
                          "-isysroot",
                          "--sysroot",
                          "-L",
                          "-Xlinker",
                          "-Xclang",
                          "-Xassembler",
                          "-Xpreprocessor",
                          "-target",
                          "-z",
                          "-u",
                          "-T"};
const Names kStopBeforeLinking = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"};
const Names kSourceEndings = {".asc", ".cce", ".cpp", ".cc", ".cxx", ".c++", ".C"};

// All that these hold for a program is in libshmsim.
const Names kVendorLibraries = {SHMSIM_VENDOR_LIBRARIES};

// Stripping would take away the line tables that findings need, and the passes cannot be split.
const Names kDropped = {"-s",          "-g0",          "-Wl,-s",     "-Wl,--strip-all",
                        "-save-temps", "--save-temps", "--sanitizer"};
const Names kVendorPrefixes = {"--cce-", "--asc-", "--npu-", "--run-mode"};

bool is_one_of(std::string_view text, Names names) {
  return std::ranges::find(names, text) != names.end();
}

abi::Arch arch_named(std::string_view name) {
  if (name == "dav-2201" || name.starts_with("dav-c220") || name.starts_with("Ascend910B") ||
      name.starts_with("Ascend910_93")) {
    return abi::Arch::dav_2201;
  }
  if (name == "dav-3510" || name.starts_with("dav-c310") || name.starts_with("Ascend950") ||
      name.starts_with("Ascend910_95")) {
    return abi::Arch::dav_3510;
  }
  if (name == "dav-2002" || name.starts_with("dav-m200") || name.starts_with("Ascend310P")) {
    return abi::Arch::dav_2002;
  }
  throw UsageError("'" + std::string(name) +
                   "' is not simulated; the architectures are dav-2201, dav-3510 and dav-2002");
}

bool is_on(std::string_view value) { return !is_one_of(value, {"off", "false", "0"}); }

// Open MPI's folder does, and its shmem.h must not hide shmsim's.
bool holds_openshmem(const std::string& folder) {
  return access((folder + "/pshmem.h").c_str(), F_OK) == 0;
}

class Parser {
 public:
  explicit Parser(std::span<const char* const> arguments) : rest_(arguments) {}

  Request parse() {
    while (!rest_.empty()) {
      current_ = take();
      if (!read_vendor_option() && !read_preprocessor_option() && side_ != Side::device) {
        read_clang_argument();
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
    return std::move(request_);
  }

 private:
  enum class Side { both, host, device };

  std::string take() {
    if (rest_.empty()) {
      throw UsageError("'" + current_ + "' needs a value");
    }
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  // The value of `name value`, and of `name=value` or `namevalue` as `joint` says.
  std::optional<std::string> value_of(const std::string& name, const char* joint = "") {
    if (current_ == name) {
      return take();
    }
    const std::string prefix = name + joint;
    return current_.starts_with(prefix) ? std::optional(current_.substr(prefix.size()))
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

  bool read_vendor_option() {
    if (auto name = value_of("--npu-arch", "=")) {
      arch_ = arch_named(*name);
    } else if (auto old_name = value_of("--cce-aicore-arch", "=")) {
      arch_ = arch_named(*old_name);
    } else if (auto soc = value_of("--npu-soc", "=")) {
      soc_ = arch_named(*soc);
    } else if (auto syncs = switch_named("--cce-auto-sync")) {
      set_kernel_flag(abi::kAutoSync, *syncs);
    } else if (auto keeps = switch_named("--cce-no-dcache-flush")) {
      set_kernel_flag(abi::kFlushCacheAtExit, !*keeps);
    } else if (auto infers = switch_named("--cce-auto-infer-kernel-type")) {
      request_.infer_kernel_type = *infers;
    } else if (auto backend = value_of("-mllvm", "=")) {
      read_backend_option(*backend);
    } else {
      return read_vendor_flag();
    }
    return true;
  }

  void read_backend_option(const std::string& option) {
    if (!option.starts_with("-cce-") && !option.starts_with("--cce-")) {
      pass("-mllvm");
      pass(option);
    }
  }

  bool read_vendor_flag() {
    if (current_ == "-dc") {
      request_.relocatable = true;
      current_ = "-c";
      return false;
    }
    if (is_one_of(current_, {"-lib", "--cce-build-static-lib"})) {
      request_.links = false;
      pass("--emit-static-lib");
    } else if (current_ == "--enable-simt") {
      request_.pure_simt = true;
    } else if (is_one_of(current_, {"-Xhost-start", "-Xaicore-start"})) {
      side_ = current_ == "-Xhost-start" ? Side::host : Side::device;
    } else if (is_one_of(current_, {"-Xhost-end", "-Xaicore-end"})) {
      side_ = Side::both;
    } else {
      return is_one_of(current_, kDropped) ||
             std::ranges::any_of(kVendorPrefixes,
                                 [&](auto prefix) { return current_.starts_with(prefix); });
    }
    return true;
  }

  bool read_preprocessor_option() {
    for (const std::string name : {"-D", "-U", "-I"}) {
      const std::optional<std::string> value = value_of(name);
      if (!value) {
        continue;
      }
      const bool after_ours = name == "-I" && holds_openshmem(*value);
      (side_ == Side::device ? request_.device_flags : request_.clang_arguments)
          .push_back((after_ours ? "-isystem" : name) + *value);
      if (side_ == Side::host && name == "-D") {
        request_.device_flags.push_back("-U" + value->substr(0, value->find_first_of("=(")));
      }
      return true;
    }
    return false;
  }

  void read_clang_argument() {
    if (is_one_of(current_, kTakeValue)) {
      pass(current_);
      pass(take());
    } else if (auto language = value_of("-x")) {
      language_ = is_one_of(*language, {"asc", "cce", "c++"}) ? "cuda" : *language;
    } else if (auto library = value_of("-l")) {
      if (!is_one_of(*library, kVendorLibraries)) {
        pass("-l" + *library);
      }
    } else if (current_ == "-" || !current_.starts_with('-')) {
      read_input();
    } else {
      request_.links &= !is_one_of(current_, kStopBeforeLinking);
      request_.names_optimization |= current_.starts_with("-O");
      request_.wants_debug_info |= current_.starts_with("-g");
      request_.wants_help |= is_one_of(current_, {"--help", "-help", "-h"});
      request_.wants_version |= is_one_of(current_, {"--version", "-v"});
      pass(current_);
    }
  }

  // Build files put `-x asc` among the flags of a link too, so it leaves objects alone.
  void read_input() {
    const auto ends_with_any = [&](Names endings) {
      return std::ranges::any_of(endings, [&](auto ending) { return current_.ends_with(ending); });
    };
    std::string language = language_;
    if (ends_with_any({".o", ".a", ".so"}) || current_.find(".so.") != std::string::npos) {
      language = "none";
    } else if (language == "none" && ends_with_any(kSourceEndings)) {
      language = "cuda";
    }
    request_.has_inputs = true;
    has_c_ |= language == "c" || (language == "none" && current_.ends_with(".c"));
    has_ascend_c_ |= language == "cuda";
    pass("-x" + language);
    pass(current_);
  }

  std::span<const char* const> rest_;
  std::string current_;
  Request request_;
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
