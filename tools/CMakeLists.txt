file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
list(REMOVE_ITEM folders python)  # A project of its own, which needs PyTorch.
if(NOT SHMSIM_BUILD_TESTS)
  list(REMOVE_ITEM folders bench)
endif()
shmsim_add_subdirectories(${folders})
