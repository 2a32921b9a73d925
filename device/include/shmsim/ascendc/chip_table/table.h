// What each chip has: its instructions, and their types and modes. The other files of this folder
// hold the rows, one family each, as the vendor's API pages give them.
//
// A refusal comes when the vendor's does. Its headers stop the compiler at a type that an
// instruction lacks. Some calls compile whatever the chip has, so a program may hold them in a
// branch that it never takes: those are refused only when they run.
#pragma once

#include "shmsim/ascendc/basics.h"

namespace shmsim::chip_table {

// ---- Sets, joined with | ----

enum class Chips : uint8_t {};
enum class Types : uint32_t {};
enum class Modes : uint32_t {};

#define SHMSIM_SET(Set)                                                       \
  constexpr Set operator|(Set left, Set right) {                              \
    return Set(static_cast<uint32_t>(left) | static_cast<uint32_t>(right));   \
  }                                                                           \
  constexpr bool meet(Set left, Set right) {                                  \
    return (static_cast<uint32_t>(left) & static_cast<uint32_t>(right)) != 0; \
  }
SHMSIM_SET(Chips)
SHMSIM_SET(Types)
SHMSIM_SET(Modes)
#undef SHMSIM_SET

constexpr Chips only(abi::Arch arch) {
  return Chips(arch == abi::Arch::dav_2002 ? 1 : arch == abi::Arch::dav_2201 ? 2 : 4);
}
constexpr Types only(ElementType type) { return Types(1U << static_cast<uint32_t>(type)); }
template <typename Mode>
constexpr Modes mode(Mode value) {
  return Modes(1U << (static_cast<uint32_t>(value) % 32));
}

inline constexpr Chips k2002 = only(abi::Arch::dav_2002);
inline constexpr Chips k2201 = only(abi::Arch::dav_2201);
inline constexpr Chips k3510 = only(abi::Arch::dav_3510);
inline constexpr Chips kAllChips = k2002 | k2201 | k3510;

inline constexpr Types s4 = only(ElementType::int4);
inline constexpr Types s8 = only(ElementType::int8);
inline constexpr Types u8 = only(ElementType::uint8);
inline constexpr Types s16 = only(ElementType::int16);
inline constexpr Types u16 = only(ElementType::uint16);
inline constexpr Types s32 = only(ElementType::int32);
inline constexpr Types u32 = only(ElementType::uint32);
inline constexpr Types s64 = only(ElementType::int64);
inline constexpr Types u64 = only(ElementType::uint64);
inline constexpr Types e2m1 = only(ElementType::float4_e2m1);
inline constexpr Types e1m2 = only(ElementType::float4_e1m2);
inline constexpr Types e4m3 = only(ElementType::float8_e4m3);
inline constexpr Types e5m2 = only(ElementType::float8_e5m2);
inline constexpr Types e8m0 = only(ElementType::float8_e8m0);
inline constexpr Types hif8 = only(ElementType::hifloat8);
inline constexpr Types f16 = only(ElementType::float16);
inline constexpr Types bf16 = only(ElementType::bfloat16);
inline constexpr Types f32 = only(ElementType::float32);
inline constexpr Types f64 = only(ElementType::float64);

// Integers of either sign, and then every type, by width.
inline constexpr Types i8 = s8 | u8;
inline constexpr Types i16 = s16 | u16;
inline constexpr Types i32 = s32 | u32;
inline constexpr Types i64 = s64 | u64;
inline constexpr Types b4 = s4 | e2m1 | e1m2;
inline constexpr Types b8 = i8 | e4m3 | e5m2 | e8m0 | hif8;
inline constexpr Types b16 = i16 | f16 | bf16;
inline constexpr Types b32 = i32 | f32;
inline constexpr Types b64 = i64 | f64;

inline constexpr Types kAnyType = Types(~0U);
inline constexpr Modes kAnyMode = Modes(~0U);

// ---- Rows ----

// These chips take each of `sources` to each of `results`, in each of `modes`.
struct Row {
  Chips chips;
  Types sources = kAnyType;
  Types results = kAnyType;
  Modes modes = kAnyMode;
};

// A core without the unit passes over the call, and so cannot be wrong about it.
enum class Unit : uint8_t { any, vector, cube };

struct Instruction {
  const char* name;
  Unit unit;
  const char* mode_names;  // From mode 0 on, with a space after each.
  const Row* rows;
  uint32_t row_count;
};

#define SHMSIM_INSTRUCTION_AS(Name, name, unit, mode_names, ...)                 \
  inline constexpr Row kRowsOf##Name[] = {__VA_ARGS__};                          \
  inline constexpr Instruction Name{name, Unit::unit, mode_names, kRowsOf##Name, \
                                    sizeof(kRowsOf##Name) / sizeof(Row)};
#define SHMSIM_INSTRUCTION(Name, unit, ...) \
  SHMSIM_INSTRUCTION_AS(Name, #Name, unit, "", __VA_ARGS__)
// For an instruction that has exactly what another has.
#define SHMSIM_RENAMED(Name, name, Other)                                           \
  inline constexpr Instruction Name{name, Other.unit, Other.mode_names, Other.rows, \
                                    Other.row_count};
#define SHMSIM_SAME_ROWS(Name, Other) SHMSIM_RENAMED(Name, #Name, Other)

// One use of an instruction. Each set has one member, or all where the call has no such thing.
struct Use {
  Types source = kAnyType;
  Types result = kAnyType;
  Modes mode = kAnyMode;
};

constexpr bool has(abi::Arch arch, const Instruction& instruction, const Use& use = {}) {
  for (uint32_t index = 0; index < instruction.row_count; ++index) {
    const Row& row = instruction.rows[index];
    if (meet(row.chips, only(arch)) && meet(row.sources, use.source) &&
        meet(row.results, use.result) && meet(row.modes, use.mode)) {
      return true;
    }
  }
  return false;
}

// ---- Wording ----

// Such as "dav-2201 has no Div for int32_t; it has one for half, float".
class Refusal {
 public:
  constexpr Refusal(abi::Arch arch, const Instruction& instruction, const Use& use) {
    add(arch == abi::Arch::dav_2002   ? "dav-2002"
        : arch == abi::Arch::dav_2201 ? "dav-2201"
                                      : "dav-3510");
    add(" has no ");
    add(instruction.name);
    if (!has(arch, instruction)) {
      return;
    }
    const bool knows_source = has(arch, instruction, {use.source});
    const bool knows_types = has(arch, instruction, {use.source, use.result});
    const bool converts = use.result != kAnyType && use.result != use.source;
    add_type(converts ? " from " : " for ", use.source);
    add_type(" to ", converts ? use.result : kAnyType);
    if (knows_types) {
      add(" with ");
      add_mode(instruction, __builtin_ctz(static_cast<uint32_t>(use.mode)));
    }
    const char* lead = knows_types    ? "; it has one with "
                       : knows_source ? "; it has one to "
                                      : "; it has one for ";
    for (uint32_t index = 0; index < (knows_types ? 32 : kTypeCount); ++index) {
      const Types type = Types(1U << index);
      if (has(arch, instruction,
              knows_types    ? Use{use.source, use.result, mode(index)}
              : knows_source ? Use{use.source, type}
                             : Use{type})) {
        add(lead);
        knows_types ? add_mode(instruction, index) : add_type("", type);
        lead = ", ";
      }
    }
  }

  constexpr const char* data() const { return text_; }

 private:
  static constexpr uint32_t kTypeCount = static_cast<uint32_t>(ElementType::float64) + 1;

  constexpr void add(const char* text, char end = '\0') {
    for (; *text != end && *text != '\0' && size_ + 1 < sizeof(text_); ++text) {
      text_[size_++] = *text;
    }
  }
  constexpr void add_type(const char* lead, Types type) {
    if (type != kAnyType) {
      add(lead);
      add(spelling_of(ElementType(__builtin_ctz(static_cast<uint32_t>(type)))));
    }
  }
  constexpr void add_mode(const Instruction& instruction, uint32_t index) {
    const char* names = instruction.mode_names;
    for (; index > 0 && *names != '\0'; ++names) {
      index -= *names == ' ' ? 1 : 0;
    }
    *names != '\0' ? add(names, ' ') : add("this mode");
  }

  char text_[320] = {};
  size_t size_ = 0;
};

// ---- For the headers ----

// `void`, like any type that the hardware does not know, stands for no type in particular.
template <typename T, typename = void>
inline constexpr Types kTypeOf = kAnyType;
template <typename T>
inline constexpr Types kTypeOf<T, decltype(void(ElementTypeOf<T>::value))> =
    only(element_type_of<T>);

// The host's pass takes branches that no chip does, such as the #else of a test of __NPU_ARCH__.
template <const Instruction& kInstruction, typename Source, typename Result, Modes kMode>
inline constexpr bool kLacks =
#ifdef __NPU_DEVICE__
    !has(abi::Arch(ascendc::kArch), kInstruction, {kTypeOf<Source>, kTypeOf<Result>, kMode});
#else
    false;
#endif

__aicore__ void report_refusal(Unit unit, const char* refusal);

// clang prints the condition of an assertion, so these spell out the call and its types.
template <const Instruction& kInstruction, typename... Ts>
inline constexpr bool kChipHas = false;
template <const Instruction& kInstruction, int kModeNumber, typename... Ts>
inline constexpr bool kChipHasMode = false;

#define SHMSIM_QUOTE(arch) "dav-" #arch
#define SHMSIM_CHIP(arch) SHMSIM_QUOTE(arch)

template <const Instruction& kInstruction, int kModeNumber, typename Source, typename Result>
__aicore__ void refuse_mode() {
  static_assert(kChipHasMode<kInstruction, kModeNumber, Source, Result>,
                SHMSIM_CHIP(SHMSIM_ARCH) " lacks the mode of this number for this call and types");
}

// Stops the compiler. The caller must be a template that the arguments depend on.
template <const Instruction& kInstruction, typename Source = void, typename Result = void,
          Modes kMode = kAnyMode>
__aicore__ __forceinline__ void require() {
#ifdef __NPU_DEVICE__
  if constexpr (kLacks<kInstruction, void, void, kAnyMode>) {
    static_assert(kChipHas<kInstruction>, SHMSIM_CHIP(SHMSIM_ARCH) " lacks this call");
  } else if constexpr (kLacks<kInstruction, Source, void, kAnyMode>) {
    static_assert(kChipHas<kInstruction, Source>,
                  SHMSIM_CHIP(SHMSIM_ARCH) " lacks this call for this type");
  } else if constexpr (kLacks<kInstruction, Source, Result, kAnyMode>) {
    static_assert(kChipHas<kInstruction, Source, Result>,
                  SHMSIM_CHIP(SHMSIM_ARCH) " lacks this call from the first type to the second");
  } else if constexpr (kLacks<kInstruction, Source, Result, kMode>) {
    refuse_mode<kInstruction, __builtin_ctz(static_cast<uint32_t>(kMode)), Source, Result>();
  }
#endif
}
#undef SHMSIM_CHIP
#undef SHMSIM_QUOTE

// Reports an error if the call is ever made.
template <const Instruction& kInstruction, typename Source = void, typename Result = void,
          Modes kMode = kAnyMode>
__aicore__ __forceinline__ void require_when_run() {
  if constexpr (kLacks<kInstruction, Source, Result, kMode>) {
    constexpr Unit kUnit = kInstruction.unit;
    constexpr Refusal kRefusal(abi::Arch(ascendc::kArch), kInstruction,
                               {kTypeOf<Source>, kTypeOf<Result>, kMode});
    report_refusal(kUnit, kRefusal.data());
  }
}

}  // namespace shmsim::chip_table

// The arguments are the instruction, and then its types and its mode.
#define SHMSIM_REQUIRE(...) shmsim::chip_table::require<shmsim::chip_table::__VA_ARGS__>()
#define SHMSIM_REQUIRE_WHEN_RUN(...) \
  shmsim::chip_table::require_when_run<shmsim::chip_table::__VA_ARGS__>()
