// Atoms: an operation, the constants of its trait, and the parameters that `with` has bound.
// Programs specialise the traits to add operations of their own.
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
template <typename Operation, typename Trait = typename DefaultsOf<Operation>::Trait,
          typename OperationWith = Operation, typename TraitWith = Trait>
struct Traits {
  using TraitType = typename Trait::TraitType;
  using Unbound = std::tuple<Operation, Trait>;
  using Bound = std::tuple<OperationWith, TraitWith>;
};

template <typename Pair, typename... Params>
struct WithParams;

}  // namespace shmsim::tensor_api

namespace AscendC::Te {

#define SHMSIM_ATOM(Verb)                                                                      \
  template <typename Operation, typename... Rest>                                              \
  struct Verb##Traits : shmsim::tensor_api::Traits<Operation, Rest...> {};                     \
                                                                                               \
  template <typename... Parts>                                                                 \
  struct Verb##Atom : Verb##Atom<Verb##Traits<Parts...>> {};                                   \
                                                                                               \
  template <typename Operation, typename Trait, typename... Params>                            \
  struct Verb##Atom<shmsim::tensor_api::WithParams<Std::tuple<Operation, Trait>, Params...>> { \
    template <typename... Operands>                                                            \
    __aicore__ void Call(const Operands&... operands) const {                                  \
      call(std::index_sequence_for<Params...>{}, operands...);                                 \
    }                                                                                          \
    template <size_t... kParams, typename... Operands>                                         \
    __aicore__ void call(Std::index_sequence<kParams...>, const Operands&... operands) const { \
      Operation::template Verb<typename Trait::TraitType, Trait::value>(                       \
          operands..., Std::get<kParams>(params)...);                                          \
    }                                                                                          \
                                                                                               \
    Std::tuple<Params...> params;                                                              \
  };                                                                                           \
                                                                                               \
  template <typename... Parts>                                                                 \
  struct Verb##Atom<Verb##Traits<Parts...>> : Verb##Traits<Parts...> {                         \
    template <typename... Operands>                                                            \
    __aicore__ void Call(const Operands&... operands) const {                                  \
      using Pair = typename Verb##Traits<Parts...>::Unbound;                                   \
      Verb##Atom<shmsim::tensor_api::WithParams<Pair>>{}.Call(operands...);                    \
    }                                                                                          \
    template <typename... Params>                                                              \
    constexpr auto with(const Params&... params) const {                                       \
      using Pair = typename Verb##Traits<Parts...>::Bound;                                     \
      return Verb##Atom<shmsim::tensor_api::WithParams<Pair, Params...>>{                      \
          Std::tuple<Params...>(params...)};                                                   \
    }                                                                                          \
  };                                                                                           \
                                                                                               \
  template <typename Operation, typename... Trait>                                             \
  constexpr auto Make##Verb(const Operation&, const Trait&...) {                               \
    return Verb##Atom<Verb##Traits<Operation, Trait...>>{};                                    \
  }                                                                                            \
                                                                                               \
  template <typename Atom, typename... Operands>                                               \
  __aicore__ inline void Verb(const Verb##Atom<Atom>& atom, const Operands&... operands) {     \
    atom.Call(operands...);                                                                    \
  }
SHMSIM_ATOM(Copy)
SHMSIM_ATOM(Mmad)
#undef SHMSIM_ATOM

}  // namespace AscendC::Te
