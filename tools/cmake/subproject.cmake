# Inside another project, shmsim is built as an installed one would be: optimised, and with none of
# that project's flags. A Debug simulator would crawl, clang cannot load a sanitized plugin, and
# hidden symbols would leave the library empty. Nothing here reaches the parent's scope.

foreach(flags IN ITEMS CXX_FLAGS EXE_LINKER_FLAGS MODULE_LINKER_FLAGS SHARED_LINKER_FLAGS)
  set(CMAKE_${flags} "")
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${config}" config)
    set(CMAKE_${flags}_${config} "")
  endforeach()
endforeach()
set(CMAKE_CXX_FLAGS -O2)

foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_DIRECTORIES
                          LINK_LIBRARIES LINK_OPTIONS)
  set_property(DIRECTORY PROPERTY ${property} "")
endforeach()

foreach(switch IN ITEMS COMPILE_WARNING_AS_ERROR INTERPROCEDURAL_OPTIMIZATION SKIP_RPATH UNITY_BUILD
                        VISIBILITY_INLINES_HIDDEN)
  set(CMAKE_${switch} OFF)
endforeach()
set(CMAKE_CXX_VISIBILITY_PRESET default)
set(CMAKE_CXX_CLANG_TIDY "")
set(CMAKE_DEBUG_POSTFIX "")
