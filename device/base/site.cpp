#include "device/base/site.h"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "device/base/text_file.h"

namespace shmsim {
namespace {

using Malloced = std::unique_ptr<void, decltype(&std::free)>;

// Only line tables inside the program count: no separate debug files, and no servers for them.
int no_debug_file(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                  GElf_Word, char**) {
  return -1;
}

bool is_system_header(std::string_view file) {
  return file.starts_with("/usr/include/") ||
         file.find("/include/c++/") != std::string_view::npos ||
         file.find("/include/shmsim/") != std::string_view::npos;
}

std::string function_at(Dwfl_Module* module, Dwarf_Addr pc) {
  const char* symbol = dwfl_module_addrname(module, pc);
  if (symbol == nullptr) {
    return {};
  }
  const Malloced plain(__cxxabiv1::__cxa_demangle(symbol, nullptr, nullptr, nullptr), &std::free);
  const std::string name = plain ? static_cast<const char*>(plain.get()) : symbol;
  return name.substr(0, name.rfind('('));
}

std::uint32_t number_of(Dwarf_Die& die, unsigned attribute_name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, attribute_name, &attribute), &number);
  return static_cast<std::uint32_t>(number);
}

// Climbs out of code that was inlined from system headers, to the line that called it.
void leave_system_headers(Dwarf_Die& unit, Dwarf_Addr pc, SourceLocation& where) {
  Dwarf_Die* innermost = nullptr;
  const int found = dwarf_getscopes(&unit, pc, &innermost);
  const Malloced free_innermost(innermost, &std::free);
  Dwarf_Die* scopes = nullptr;
  const int count = found > 0 ? dwarf_getscopes_die(innermost, &scopes) : 0;
  const Malloced free_scopes(scopes, &std::free);
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(&unit, &files, nullptr);
  for (int i = 0; i < count && is_system_header(where.file); ++i) {
    const char* file =
        dwarf_filesrc(files, number_of(scopes[i], DW_AT_call_file), nullptr, nullptr);
    if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine && file != nullptr) {
      where.file = file;
      where.line = number_of(scopes[i], DW_AT_call_line);
      where.column = number_of(scopes[i], DW_AT_call_column);
    }
  }
}

SourceLocation locate_in(Dwfl_Module* module, Dwarf_Addr pc) {
  Dwarf_Addr base = 0;
  const char* path =
      dwfl_module_info(module, nullptr, &base, nullptr, nullptr, nullptr, nullptr, nullptr);
  SourceLocation where{fmt::format("{}+{:#x}", path, pc - base), function_at(module, pc)};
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
      where.file = dwarf_linesrc(row, nullptr, nullptr);
      where.line = static_cast<std::uint32_t>(line);
      where.column = static_cast<std::uint32_t>(column);
      leave_system_headers(*unit, pc - bias, where);
      where.column = column_without_mark(where.file, where.line, where.column);
      break;
    }
  }
  return where;
}

class Symbolizer {
 public:
  SourceLocation locate(Dwarf_Addr pc) {
    const std::lock_guard lock(mutex_);
    const auto [entry, is_new] = known_.try_emplace(pc);
    if (is_new) {
      // Libraries may have been loaded since the last time.
      dwfl_report_begin(session_);
      dwfl_linux_proc_report(session_, ::getpid());
      dwfl_report_end(session_, nullptr, nullptr);
      Dwfl_Module* module = dwfl_addrmodule(session_, pc);
      entry->second = module ? locate_in(module, pc) : SourceLocation{fmt::format("{:#x}", pc), ""};
    }
    return entry->second;
  }

 private:
  static constexpr Dwfl_Callbacks kCallbacks = {dwfl_linux_proc_find_elf, no_debug_file, nullptr,
                                                nullptr};

  std::mutex mutex_;
  Dwfl* session_ = dwfl_begin(&kCallbacks);
  std::unordered_map<Dwarf_Addr, SourceLocation> known_;
};

}  // namespace

SourceLocation Site::locate() const {
  if (bits_ == 0) {
    return {};
  }
  if (const abi::SourceSite* site = in_kernel()) {
    const std::string file = site->file ? site->file : "";
    return {file, site->function ? site->function : "", site->line,
            column_without_mark(file, site->line, site->column)};
  }
  static Symbolizer& symbolizer = *new Symbolizer;    // Exit handlers still use it.
  return symbolizer.locate((bits_ & ~kHostBit) - 1);  // Back into the call instruction.
}

}  // namespace shmsim
