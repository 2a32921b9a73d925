# A build of the host side under clang's sanitizers, as `tools/dev sanitize` makes it.

set(SHMSIM_SANITIZE "" CACHE STRING
  "'address' for AddressSanitizer, UndefinedBehaviorSanitizer and the fuzzers, or 'thread'")

if(SHMSIM_SANITIZE STREQUAL "address")
  # The check of dynamic types needs descriptors, which some tests use up.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  # A fiber's last frames are still in use after it has told the sanitizer that it ends.
  add_compile_options(-fsanitize-address-use-after-return=never)
elseif(SHMSIM_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(SHMSIM_SANITIZE)
  message(FATAL_ERROR "SHMSIM_SANITIZE is '${SHMSIM_SANITIZE}', but must be 'address' or 'thread'")
else()
  return()
endif()

# Optimising would cost more time than the tests take, and would remove accesses before they are
# checked.
add_compile_options(${sanitizers} -O0 -g1)
add_link_options(${sanitizers})

# clang cannot load a plugin that is built with a sanitizer.
if(NOT SHMSIM_PLAIN_BUILD)
  message(FATAL_ERROR "SHMSIM_SANITIZE needs SHMSIM_PLAIN_BUILD; 'tools/dev sanitize' sets both")
endif()
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(CREATE_LINK "${SHMSIM_PLAIN_BUILD}/bin/shmsim-c++" "${PROJECT_BINARY_DIR}/bin/shmsim-c++" SYMBOLIC)
