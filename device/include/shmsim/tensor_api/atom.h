// Atoms: an operation, the constants of its trait, and the parameters that `with` has bound.
//
// A program adds an operation by specialising the traits. It either derives from the general ones,
// or has its own `with`, which returns other traits, and `CopyUnpack`, which does the work.
#pragma once

#include "shmsim/ascendc/traits.h"

namespace shmsim::tensor_api {

template <typename Operation, typename = void>
struct DefaultsOf {
  static_assert(ascendc::kSimulated<Operation>,
                "an operation of the program's own needs its CopyTraits or MmadTraits specialised");
};
template <typename Operation>
struct DefaultsOf<Operation, std::void_t<typename Operation::DefaultTrait>> {
  using Trait = typename Operation::DefaultTrait;
};

// The second pair serves once parameters are bound.
template <typename ItsOperation, typename ItsTrait = typename DefaultsOf<ItsOperation>::Trait,
          typename ItsOperationWith = ItsOperation, typename ItsTraitWith = ItsTrait>
struct Parts {
  using Operation = ItsOperation;
  using Trait = ItsTrait;
  using OperationWith = ItsOperationWith;
  using TraitWith = ItsTraitWith;
};

// The base of the traits that no program has written.
struct GeneralTraits {};

template <typename Operation, typename Trait>
struct Bound;

}  // namespace shmsim::tensor_api

namespace AscendC::Te {

#define SHMSIM_ATOM(Verb)                                                                         \
  template <typename First, typename... Rest>                                                     \
  struct Verb##Traits : shmsim::tensor_api::GeneralTraits {                                       \
    using Parts = shmsim::tensor_api::Parts<First, Rest...>;                                      \
    using TraitType = typename Parts::Trait::TraitType;                                           \
                                                                                                  \
    template <typename... Operands>                                                               \
    __aicore__ void Verb##Unpack(const Operands&... operands) const {                             \
      Parts::Operation::template Verb<TraitType, Parts::Trait::value>(operands...);               \
    }                                                                                             \
    template <typename... Params>                                                                 \
    constexpr auto with(const Params&... params) const {                                          \
      using Operation = typename Parts::OperationWith;                                            \
      using Trait = typename Parts::TraitWith;                                                    \
      if constexpr (Std::is_base_of_v<GeneralTraits, Verb##Traits<Operation, Trait>>) {           \
        return Verb##Traits<shmsim::tensor_api::Bound<Operation, Trait>, Params...>{{params...}}; \
      } else {                                                                                    \
        return Verb##Traits<Operation, Trait>{params...};                                         \
      }                                                                                           \
    }                                                                                             \
  };                                                                                              \
                                                                                                  \
  template <typename Operation, typename Trait, typename... Params>                               \
  struct Verb##Traits<shmsim::tensor_api::Bound<Operation, Trait>, Params...> {                   \
    template <typename... Operands>                                                               \
    __aicore__ void Verb##Unpack(const Operands&... operands) const {                             \
      run(std::index_sequence_for<Params...>{}, operands...);                                     \
    }                                                                                             \
    template <size_t... kParams, typename... Operands>                                            \
    __aicore__ void run(Std::index_sequence<kParams...>, const Operands&... operands) const {     \
      Operation::template Verb<typename Trait::TraitType, Trait::value>(                          \
          operands..., Std::get<kParams>(params)...);                                             \
    }                                                                                             \
                                                                                                  \
    Std::tuple<Params...> params;                                                                 \
  };                                                                                              \
                                                                                                  \
  template <typename... Parts>                                                                    \
  struct Verb##Atom : Verb##Atom<Verb##Traits<Parts...>> {};                                      \
                                                                                                  \
  template <typename... Parts>                                                                    \
  struct Verb##Atom<Verb##Traits<Parts...>> {                                                     \
    template <typename... Operands>                                                               \
    __aicore__ void Call(const Operands&... operands) const {                                     \
      traits.Verb##Unpack(operands...);                                                           \
    }                                                                                             \
    template <typename... Params>                                                                 \
    constexpr auto with(const Params&... params) const {                                          \
      return Verb##Atom<decltype(traits.with(params...))>{traits.with(params...)};                \
    }                                                                                             \
                                                                                                  \
    Verb##Traits<Parts...> traits;                                                                \
  };                                                                                              \
                                                                                                  \
  template <typename Operation, typename... Trait>                                                \
  constexpr auto Make##Verb(const Operation&, const Trait&...) {                                  \
    return Verb##Atom<Verb##Traits<Operation, Trait...>>{};                                       \
  }                                                                                               \
                                                                                                  \
  template <typename Atom, typename... Operands>                                                  \
  __aicore__ inline void Verb(const Verb##Atom<Atom>& atom, const Operands&... operands) {        \
    atom.Call(operands...);                                                                       \
  }
SHMSIM_ATOM(Copy)
SHMSIM_ATOM(Mmad)
#undef SHMSIM_ATOM

}  // namespace AscendC::Te
