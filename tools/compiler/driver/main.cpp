// shmsim-c++: translates a bisheng command line, and becomes clang with shmsim's plugin.
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "tools/compiler/driver/request.h"

namespace shmsim::compiler {
namespace {

constexpr char kHelp[] = R"(Compiles and links Ascend C for simulated NPUs, in place of bisheng.

Usage: shmsim-c++ [options] file...

  --npu-arch=ARCH         dav-2201 (the default), dav-3510 or dav-2002
  -dc                     compile an object whose device code other files can use
  -shared, -lib           make a shared or a static library
  --enable-simt           kernels are pure SIMT
  --cce-auto-sync=off     do not order tensor element access against the pipes
  --cce-no-dcache-flush   do not write back the scalar cache when a block ends
  --cce-disable-asc-reserved-ubuf, --cce-disable-vf-stack-reserved-ubuf
                          let kernels use the reserved parts of UB
  -Xhost-start ... -Xhost-end, -Xaicore-start ... -Xaicore-end
                          flags for one side only
  --shmsim-entries[=DIR]  treat kernels as ascendc_library does, with its headers in DIR
  --version, --help

Other options of bisheng are accepted, and all the rest go to clang.

Examples:
  shmsim-c++ --npu-arch=dav-2201 main.cpp -o app
  shmsim-c++ -O0 -g -shared kernels.asc -o libkernels.so
)";

// The tree that this program stands in: bin, include and lib.
std::string find_prefix(const char* program) {
  const std::string path = llvm::sys::fs::getMainExecutable(program, nullptr);
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(path)).str();
}

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

Arguments include_flags(const std::string& prefix) {
  Arguments flags;
  for (const char* folder : {SHMSIM_SYSTEM_FOLDERS}) {
    append(flags, {"-isystem", prefix + "/" + folder});
  }
  return flags;
}

Arguments language_flags(const std::string& prefix, const Request& request) {
  // The path leads to no CUDA toolkit, and keeps clang from looking for one.
  Arguments flags = {SHMSIM_LANGUAGE_FLAGS, "--cuda-path=" + prefix + "/lib/shmsim"};
  if (request.pure_simt) {
    append(flags, {"-DSHMSIM_PURE_SIMT", "-include", "simt_api/device_types.h"});
  }
  if ((request.kernel_flags & abi::kNoUbForLibrary) != 0) {
    flags.emplace_back("-D__ASC_DISABLE_RESERVED_UBUF__");
  }
  if ((request.kernel_flags & abi::kNoUbForSpills) != 0) {
    flags.emplace_back("-D__ASC_DISABLE_VF_STACK_RESERVED__");
  }
  if (request.builds_operator || request.cpu_mode) {
    flags.emplace_back("-DSHMSIM_OPERATOR_BUILD");
  }
  if (request.cpu_mode) {
    flags.emplace_back("-DSHMSIM_CPU_MODE");
  }
  flags.push_back("-DSHMSIM_ARCH=" + std::to_string(static_cast<unsigned>(request.arch)));
  return flags;
}

Arguments plugin_flags(const std::string& prefix, const Request& request) {
  Arguments flags = {"-fplugin=" + prefix + "/lib/shmsim/compiler.so"};
  const auto add = [&](const std::string& argument, bool wanted = true) {
    if (wanted) {
      flags.push_back("-fplugin-arg-shmsim-" + argument);
    }
  };
  add("arch=" + std::to_string(static_cast<unsigned>(request.arch)));
  add("flags=" + std::to_string(request.kernel_flags));
  add("relocatable", request.relocatable);
  add("simt", request.pure_simt);
  add(request.only_core + "_only", !request.only_core.empty());
  add("large_stack", request.asks_for_large_stack);
  add("no_inference", !request.infer_kernel_type || request.cpu_mode);
  add("type=" + request.kernel_type, !request.kernel_type.empty());
  add("entries", request.has_entries);
  add("headers=" + request.launch_header_folder.value_or(""),
      request.launch_header_folder.has_value());
  add(request.defines_tiling ? "workspace=2" : "workspace=1",
      request.has_entries && request.defines_workspace);
  for (const std::string& flag : request.device_flags) {
    add("device=" + flag);
  }
  for (const std::string& flag : request.host_flags) {
    add("host=" + flag);
  }
  return flags;
}

// Defaults, which the user's own flags override.
Arguments code_flags(const Request& request) {
  // Findings name a host call by its return address, and that by the line table.
  Arguments flags = {"-fPIC", "-gline-tables-only", "-fno-optimize-sibling-calls"};
  // At -O0, LLVM 19's fast instruction selector garbles a bfloat16_t that a call returns.
  // aarch64 would take the global one, which has no type for it.
  append(flags, {"-mllvm", "-fast-isel=0", "-mllvm", "-global-isel=0"});
  // gdb 13 cannot demangle `half`, and would not know a function that takes one by its name.
  append(flags, {"-mllvm", "-dwarf-linkage-names=Abstract"});
  // The vendor's tests for this part give kernels uninitialised arrays, and expect zeros back.
  if (request.arch == abi::Arch::dav_2002) {
    flags.emplace_back("-ftrivial-auto-var-init=zero");
  }
  if (!request.names_optimization && !request.wants_debug_info) {
    flags.emplace_back("-O2");
  }
  return flags;
}

// Ahead of the user's libraries, since libshmsim stands in front of MPI. The last three are part of
// the C library from glibc 2.34 on, so build files may not name them.
Arguments link_flags(const std::string& prefix) {
  const std::string folder = prefix + "/lib";
  return {"-fuse-ld=lld", "-L" + folder, "-Xlinker",  "-rpath", "-Xlinker",
          folder,         "-lshmsim",    "-lpthread", "-ldl",   "-lrt"};
}

// In a conda environment, all that is installed lies beside clang, which does not look there. That
// includes the C++ library that libshmsim needs.
Arguments last_places_to_look(bool links) {
  Arguments flags = {"-idirafter", SHMSIM_LLVM "/include"};
  if (links) {
    append(flags, {"-Xlinker", "-L" SHMSIM_LLVM "/lib", "-Xlinker", "-rpath=" SHMSIM_LLVM "/lib"});
  }
  return flags;
}

Arguments clang_command(const std::string& prefix, const Request& request) {
  Arguments command = {SHMSIM_LLVM "/bin/clang++", "--start-no-unused-arguments"};
  if (request.plain_c) {
    command.emplace_back("--driver-mode=gcc");
  } else {
    append(command, language_flags(prefix, request));
    append(command, plugin_flags(prefix, request));
  }
  append(command, include_flags(prefix));
  append(command, code_flags(request));
  const bool links = request.files.links && request.has_inputs;
  if (links) {
    append(command, link_flags(prefix));
  }
  command.emplace_back("--end-no-unused-arguments");
  append(command, request.clang_arguments);
  // After -Wall, which would turn them on again.
  append(command, {"--start-no-unused-arguments", SHMSIM_LENIENCY_FLAGS});
  append(command, last_places_to_look(links));
  return command;
}

// Response files are there for commands that exec cannot take. This one has no name to leave
// behind.
Arguments with_response_file(const Arguments& command) {
  const int descriptor = memfd_create("shmsim-c++ arguments", 0);
  if (descriptor < 0) {
    throw UsageError(std::string("cannot pass on so long a command: ") + std::strerror(errno));
  }
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/false);
  for (const std::string& argument : llvm::drop_begin(command)) {
    // conda shortens the paths in this program as it installs it, and pads them with zeros.
    llvm::sys::printArg(file, argument.substr(0, argument.find('\0')), /*Quote=*/true);
    file << '\n';
  }
  return {command.front(), "@/proc/self/fd/" + std::to_string(descriptor)};
}

int run(int count, char** values) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> arguments(values + 1, values + count);
  if (llvm::Error error = llvm::cl::ExpansionContext(storage, llvm::cl::TokenizeGNUCommandLine)
                              .expandResponseFiles(arguments)) {
    throw UsageError(llvm::toString(std::move(error)));
  }
  Request request = parse_request(arguments);
  if (request.wants_help) {
    std::fputs(kHelp, stdout);
    return 0;
  }
  if (request.wants_version) {
    // Build files choose their flags by the date that bisheng prints here.
    std::puts("shmsim-c++ " SHMSIM_VERSION ", for the language of bisheng 2026-03-27");
    std::fflush(stdout);
  }

  for (llvm::StringRef word : llvm::ArrayRef(values + 1, values + count)) {
    if (word.consume_front("@")) {
      request.files.inputs.push_back(word.str());
    }
  }
  if (request.has_inputs) {
    require_harmless(request.files.outputs, request.files.inputs);
  }

  Arguments command = clang_command(find_prefix(values[0]), request);
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  if (!llvm::sys::commandLineFitsWithinSystemLimits(words.front(), words)) {
    command = with_response_file(command);
  }
  std::vector<char*> pointers;
  for (std::string& argument : command) {
    pointers.push_back(argument.data());
  }
  pointers.push_back(nullptr);
  execv(pointers.front(), pointers.data());
  std::fprintf(stderr, "shmsim-c++: error: cannot run %s: %s\n", pointers.front(),
               std::strerror(errno));
  return 1;
}

}  // namespace
}  // namespace shmsim::compiler

int main(int count, char** values) {
  try {
    return shmsim::compiler::run(count, values);
  } catch (const shmsim::compiler::UsageError& error) {
    std::fprintf(stderr, "shmsim-c++: error: %s\n", error.what());
    return 2;
  }
}
