#include "device/base/site.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <memory>
#include <mutex>
#include <sstream>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "device/base/system_headers.h"
#include "device/base/text_file.h"

namespace shmsim {
namespace {

using Malloced = std::unique_ptr<void, decltype(&std::free)>;

// Only line tables inside the program count: no separate debug files, and no servers for them.
int no_debug_file(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                  GElf_Word, char**) {
  return -1;
}

// Innermost first.
using Frames = std::vector<SourceLocation>;

// A function that calls itself, as a template that unrolls a loop does, counts once.
SourceLocation as_chain(Frames frames) {
  const auto repeats = std::ranges::unique(frames, {}, [](const SourceLocation& frame) {
    return std::tie(frame.file, frame.line, frame.column);
  });
  frames.erase(repeats.begin(), repeats.end());
  for (SourceLocation& frame : frames) {
    frame.column = column_without_mark(frame.file, frame.line, frame.column);
  }
  SourceLocation where = std::move(frames.front());
  frames.erase(frames.begin());
  where.callers = std::move(frames);
  return where;
}

void add_inlined_frames(const abi::SourceSite* site, Frames& frames) {
  for (; site != nullptr; site = site->inlined_at) {
    frames.push_back({site->file ? site->file : "", site->function ? site->function : "",
                      site->line, site->column});
  }
}

std::string function_named(const char* symbol) {
  if (symbol == nullptr || !std::string_view(symbol).starts_with("_Z")) {
    return symbol != nullptr ? symbol : "";
  }
  const Malloced plain(__cxxabiv1::__cxa_demangle(symbol, nullptr, nullptr, nullptr), &std::free);
  const std::string name = plain ? static_cast<const char*>(plain.get()) : symbol;
  return name.substr(0, name.rfind('('));
}

std::string function_inlined_as(Dwarf_Die& call) {
  Dwarf_Attribute attribute;
  const char* symbol =
      dwarf_formstring(dwarf_attr_integrate(&call, DW_AT_linkage_name, &attribute));
  return function_named(symbol != nullptr ? symbol : dwarf_diename(&call));
}

std::uint32_t number_of(Dwarf_Die& die, unsigned attribute_name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, attribute_name, &attribute), &number);
  return static_cast<std::uint32_t>(number);
}

// Absolute, as those of kernels are, so that it means the same wherever the program runs.
std::string path_in(Dwarf_Die& unit, const char* file) {
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  return folder != nullptr && *folder == '/' ? (std::filesystem::path(folder) / file).native()
                                             : file;
}

// `where` has the line of `pc`, and the name of the function that all of it was inlined into.
Frames inlined_frames_at(Dwarf_Die& unit, Dwarf_Addr pc, SourceLocation where) {
  Dwarf_Die* innermost = nullptr;
  const int found = dwarf_getscopes(&unit, pc, &innermost);
  const Malloced free_innermost(innermost, &std::free);
  Dwarf_Die* scopes = nullptr;
  const int count = found > 0 ? dwarf_getscopes_die(innermost, &scopes) : 0;
  const Malloced free_scopes(scopes, &std::free);
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(&unit, &files, nullptr);
  Frames frames{std::move(where)};
  for (int i = 0; i < count; ++i) {
    const char* file =
        dwarf_filesrc(files, number_of(scopes[i], DW_AT_call_file), nullptr, nullptr);
    if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine && file != nullptr) {
      frames.push_back({path_in(unit, file),
                        std::exchange(frames.back().function, function_inlined_as(scopes[i])),
                        number_of(scopes[i], DW_AT_call_line),
                        number_of(scopes[i], DW_AT_call_column)});
    }
  }
  return frames;
}

// The last frame stays if none is the user's.
Frames without_system_headers(Frames frames) {
  const SourceLocation outermost = frames.back();
  std::erase_if(frames, [](const SourceLocation& frame) { return is_system_header(frame.file); });
  return frames.empty() ? Frames{outermost} : frames;
}

struct HostCode {
  SourceLocation where;
  bool is_foreign = true;
};

bool is_foreign(Dwarf_Die& unit) {
  Dwarf_Attribute attribute;
  const char* producer = dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute));
  return producer == nullptr || !std::string_view(producer).ends_with(abi::kProducerMark);
}

HostCode locate_in(Dwfl_Module* module, Dwarf_Addr pc) {
  Dwarf_Addr base = 0;
  const char* path =
      dwfl_module_info(module, nullptr, &base, nullptr, nullptr, nullptr, nullptr, nullptr);
  SourceLocation where{fmt::format("{}+{:#x}", path, pc - base),
                       function_named(dwfl_module_addrname(module, pc))};
  // The units are searched one by one, as clang writes no .debug_aranges.
  Dwarf_Addr bias = 0;
  for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
    Dwarf_Line* row =
        dwarf_haspc(unit, pc - bias) > 0 ? dwarf_getsrc_die(unit, pc - bias) : nullptr;
    if (row != nullptr) {
      int line = 0;
      int column = 0;
      dwarf_lineno(row, &line);
      dwarf_linecol(row, &column);
      where.file = path_in(*unit, dwarf_linesrc(row, nullptr, nullptr));
      where.line = static_cast<std::uint32_t>(line);
      where.column = static_cast<std::uint32_t>(column);
      return {as_chain(without_system_headers(inlined_frames_at(*unit, pc - bias, where))),
              is_foreign(*unit)};
    }
  }
  return {where};
}

class Symbolizer {
 public:
  static Symbolizer& instance() {
    static Symbolizer& only = *new Symbolizer;  // Exit handlers still use it.
    return only;
  }

  HostCode locate(std::uintptr_t return_address) {
    const Dwarf_Addr pc = return_address - 1;  // Back into the call instruction.
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = known_.try_emplace(pc);
    if (is_new) {
      // Libraries may have been loaded since the last time.
      dwfl_report_begin(session_);
      dwfl_linux_proc_report(session_, ::getpid());
      dwfl_report_end(session_, nullptr, nullptr);
      Dwfl_Module* module = dwfl_addrmodule(session_, pc);
      entry->second = module ? locate_in(module, pc) : HostCode{{fmt::format("{:#x}", pc), ""}};
    }
    return entry->second;
  }

 private:
  static constexpr Dwfl_Callbacks kCallbacks = {dwfl_linux_proc_find_elf, no_debug_file, nullptr,
                                                nullptr};

  std::mutex mutex_;
  Dwfl* session_ = dwfl_begin(&kCallbacks);
  std::unordered_map<Dwarf_Addr, HostCode> known_;
};

}  // namespace

std::string pack(const SourceLocation& where, std::size_t most_bytes) {
  std::string packed;
  const auto add = [&](const SourceLocation& frame) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::quoted(frame.file) << std::quoted(frame.function) << frame.line << ' '
         << frame.column;
    const bool fits = packed.size() + text.view().size() <= most_bytes;
    packed += fits ? text.view() : "";
    return fits;
  };
  std::ignore = add(where) && std::ranges::all_of(where.callers, add);
  return packed;
}

SourceLocation unpack_location(std::string_view packed) {
  std::istringstream text{std::string(packed)};
  text.imbue(std::locale::classic());
  const auto read = [&](SourceLocation& frame) {
    return !(text >> std::quoted(frame.file) >> std::quoted(frame.function) >> frame.line >>
             frame.column)
                .fail();
  };
  SourceLocation where;
  read(where);
  for (SourceLocation caller; read(caller);) {
    where.callers.push_back(caller);
  }
  return where;
}

SourceLocation Site::locate() const {
  if (bits_ == 0) {
    return {};
  }
  Frames frames;
  if (const abi::SourceSite* site = in_kernel()) {
    // A library function that calls back into the user's code has added its own call to the chain.
    if (callers_ == nullptr || callers_->call != site) {
      add_inlined_frames(site, frames);
    }
  } else {
    SourceLocation where = Symbolizer::instance().locate(bits_ & ~kHostBit).where;
    if (callers_ == nullptr) {
      return where;
    }
    if (where.line != 0) {  // A module and an offset say less than the script's line.
      frames = std::exchange(where.callers, {});
      frames.insert(frames.begin(), std::move(where));
    }
  }
  for (const abi::CallChain* link = callers_; link != nullptr; link = link->outer) {
    add_inlined_frames(link->call, frames);
  }
  return as_chain(std::move(frames));
}

bool Site::is_foreign() const {
  return in_host_code() && Symbolizer::instance().locate(bits_ & ~kHostBit).is_foreign;
}

}  // namespace shmsim
