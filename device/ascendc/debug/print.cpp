#include "device/ascendc/debug/print.h"

#include <fmt/core.h>

#include <cstdio>
#include <span>

#include "device/ascendc/numbers/convert.h"
#include "device/findings/finding_text.h"
#include "utils/debug/asc_assert.h"

namespace shmsim::ascendc {
namespace {

constexpr std::string_view kModifiers = "-+ #0123456789.*";
constexpr std::string_view kLengths = "hlLjzt";
constexpr std::string_view kFloatConversions = "fFeEgGaA";

template <typename Value>
std::string c_format(const std::string& specification, Value value) {
  std::string text(std::snprintf(nullptr, 0, specification.c_str(), value), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

// Sign-extended, as a card passes it.
std::uint64_t as_integer(PrintArgument argument) {
  if (is_floating(argument.type)) {
    return argument.bits;
  }
  const long double value = value_of(argument.type, argument.bits);
  return value < 0 ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
}

// `flags` is the specification up to its length, which the argument's type replaces.
std::string convert_one(const std::string& flags, char conversion, PrintArgument argument) {
  switch (conversion) {
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X':
      return c_format(flags + "ll" + conversion,
                      static_cast<unsigned long long>(as_integer(argument)));
    case 'c':
      return c_format(flags + 'c', static_cast<int>(argument.bits));
    case 'p':
      return c_format(flags + "#llx", static_cast<unsigned long long>(argument.bits));
    case 's':
      if (argument.type != ElementType::uint64 || argument.bits == 0) {
        return "(no string)";
      }
      return c_format(flags + 's', reinterpret_cast<const char*>(argument.bits));
    default:
      if (kFloatConversions.find(conversion) == kFloatConversions.npos) {
        return flags + conversion;
      }
      return c_format(flags + 'L' + conversion, value_of(argument.type, argument.bits));
  }
}

std::string format(const Message& message) {
  std::span<const PrintArgument> arguments(message.arguments, message.count);
  const auto next = [&] {
    const PrintArgument argument = arguments.front();
    arguments = arguments.subspan(1);
    return argument;
  };
  std::string text;
  for (const char* at = message.format; *at != '\0'; ++at) {
    if (*at != '%' || at[1] == '%') {
      text += *at == '%' ? *at++ : *at;
      continue;
    }
    std::string flags = "%";
    for (++at; kModifiers.find(*at) != kModifiers.npos; ++at) {
      const bool from_argument = *at == '*' && !arguments.empty();
      flags += from_argument ? std::to_string(static_cast<int>(as_integer(next())))
                             : std::string(1, *at);
    }
    while (kLengths.find(*at) != kLengths.npos) {
      ++at;
    }
    if (*at == '\0') {
      break;
    }
    text += arguments.empty() ? flags + *at : convert_one(flags, *at, next());
  }
  return text;
}

// As a card marks what each core prints. Threads print without a mark.
std::string mark_of(const Core& core) {
  if (core.launch().shape.threads[0] != 0) {
    return "";
  }
  return fmt::format("[{} Block {}/{}] ", core.type() == CoreType::cube ? "AIC" : "AIV",
                     core.index(), core.registers().block_count);
}

// What a core has printed since its last line ended. Cores take turns, so writing it out at once
// would mix their lines.
struct OpenLine {
  ~OpenLine() {
    if (!text.empty()) {
      write_lines(text + '\n');
    }
  }

  std::string text;
};

}  // namespace

std::string to_text(PrintArgument value) {
  const bool is_unsigned = value.type == ElementType::uint64;
  return convert_one("%", is_floating(value.type) ? 'f' : is_unsigned ? 'u' : 'd', value);
}

void write_lines(std::string_view lines) {
  std::fwrite(lines.data(), 1, lines.size(), stdout);
  std::fflush(stdout);
}

void print(const Message& message) {
  Core& core = Core::current();
  std::string& open = core.state<OpenLine>().text;
  const std::string text = format(message);
  if (open.empty() && !text.empty()) {
    open = mark_of(core);
  }
  open += text;
  const std::size_t whole = open.rfind('\n') + 1;
  if (whole != 0) {
    write_lines(std::string_view(open).substr(0, whole));
    open.erase(0, whole);
  }
}

void trap() {
  Core& core = Core::current();
  core.trap(fmt::format("{} called Trap at {}", describe(core.agent()),
                        position_of(core.site().locate())));
}

void fail_assertion(const char* condition, const char* file, std::uint32_t line,
                    const char* function, const Message& message) {
  Core& core = Core::current();
  std::string text = fmt::format("[ASSERT] {}:{}: {}: Assertion `{}' failed. {}", file, line,
                                 function, condition, format(message));
  text.erase(text.find_last_not_of(" \n") + 1);
  write_lines(mark_of(core) + text + '\n');
  core.trap(text);
}

}  // namespace shmsim::ascendc
