// The `shmsim` command. Only this file knows the parser.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>

#include "device/os/process.h"
#include "tools/launcher/subcommand.h"

namespace shmsim::launcher {
namespace {

std::vector<Subcommand> subcommands() {
  return {
      run_command(),
      chips_command(),
      report_command(),
      env_command(),
  };
}

// The examples are no footer, as CLI11 2.5 and later would run their lines together.
class WithExamples : public CLI::Formatter {
 public:
  explicit WithExamples(std::string examples) : examples_(std::move(examples)) {}

  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    std::string help = Formatter::make_help(app, std::move(name), mode);
    help.erase(help.find_last_not_of('\n') + 1);
    return fmt::format("{}\n\n{}\n", help, examples_);
  }

 private:
  std::string examples_;
};

class UsageLine : public WithExamples {
 public:
  explicit UsageLine(const Subcommand& subcommand)
      : WithExamples(subcommand.examples), operands_(subcommand.operands) {
    column_width(28);
  }

  std::string make_usage(const CLI::App*, std::string name) const override {
    return fmt::format("Usage: {} [OPTIONS] {}\n", name, operands_);
  }

 private:
  std::string operands_;
};

void declare(CLI::App& app, const Subcommand& subcommand, Arguments& arguments) {
  CLI::App& parser = *app.add_subcommand(subcommand.name, subcommand.summary);
  parser.formatter(std::make_shared<UsageLine>(subcommand));
  parser.allow_extras(!subcommand.operands.empty());
  parser.prefix_command(subcommand.operands_are_a_command);
  for (const Flag& flag : subcommand.flags) {
    const auto note = [&](const std::string& value) { arguments.flags[flag.name] = value; };
    if (flag.value_name.empty()) {
      parser.add_flag_callback(flag.name, [note] { note("1"); }, flag.help);
    } else {
      parser.add_option_function<std::string>(flag.name, note, flag.help)
          ->type_name(flag.value_name)
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    }
  }
}

// `verbatim` starts at "--", which the parser never sees.
std::vector<std::string> operands_of(const CLI::App& parser, const Subcommand& subcommand,
                                     const std::vector<std::string>& verbatim) {
  std::vector<std::string> operands = parser.remaining();
  for (const std::string& operand : operands) {
    if (operand.starts_with('-')) {
      throw UsageError(fmt::format("there is no option {}", operand));
    }
    if (subcommand.operands_are_a_command) {
      break;
    }
  }
  const bool dashes_are_ours = operands.empty() || !subcommand.operands_are_a_command;
  operands.insert(operands.end(), verbatim.begin() + (dashes_are_ours && !verbatim.empty()),
                  verbatim.end());
  return operands;
}

int dispatch(int argc, char** argv) {
  CLI::App app("Runs Ascend C and CANN SHMEM programs on simulated NPUs.", "shmsim");
  app.set_version_flag("--version", "shmsim " SHMSIM_VERSION);
  app.require_subcommand(0, 1);
  const std::vector<Subcommand> all = subcommands();
  Arguments arguments;
  for (const Subcommand& subcommand : all) {
    declare(app, subcommand, arguments);
  }
  app.formatter(
      std::make_shared<WithExamples>("Examples:\n"
                                     "  shmsim-c++ main.cpp -o app\n"
                                     "  shmsim run -n 8 -- ./app {npes} {pe} {ipport}\n"
                                     "  shmsim run --help"));

  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const Subcommand& subcommand : all) {
    if (const CLI::App& parser = *app.get_subcommand(subcommand.name); parser.parsed()) {
      arguments.operands = operands_of(parser, subcommand, {dashes, argv + argc});
      return subcommand.run(arguments);
    }
  }
  throw UsageError("a subcommand is needed, such as 'run'");
}

// std::cout writes through stdout.
void require_output_written() {
  if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

}  // namespace
}  // namespace shmsim::launcher

int main(int argc, char** argv) {
  using namespace shmsim;
  try {
    const int status = launcher::dispatch(argc, argv);
    launcher::require_output_written();
    return status;
  } catch (const launcher::UsageError& error) {
    give_up(ExitStatus::usage, fmt::format("{} (see --help)", error.what()));
  } catch (const std::exception& error) {
    give_up(ExitStatus::cannot_run, error.what());
  }
}
