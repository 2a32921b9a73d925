set(packages "${Python_SITEARCH}")

install(TARGETS torch_npu DESTINATION "${packages}/torch_npu/lib")
install(TARGETS _native DESTINATION "${packages}/torch_npu")
install(DIRECTORY acl pytest_shmsim shmem torch_npu torchair DESTINATION "${packages}"
  PATTERN __pycache__ EXCLUDE)
install(DIRECTORY include DESTINATION "${packages}/torch_npu")

set(made "${PROJECT_BINARY_DIR}/packages")
file(REMOVE_RECURSE "${made}")
install(DIRECTORY "${made}/" DESTINATION "${packages}")

file(CONFIGURE OUTPUT "${made}/torch_npu/built_for.txt" CONTENT "${torch_version}\n")
# The distribution has the vendor's name, so that pip finds a project's requirements met.
string(REGEX MATCH "^[0-9.]*[0-9]" release "${torch_version}")
set(record "${made}/torch_npu-${release}+shmsim.dist-info")
file(CONFIGURE OUTPUT "${record}/METADATA" CONTENT "Metadata-Version: 2.1
Name: torch_npu
Version: ${release}+shmsim
Summary: shmsim's stand-in, which simulates the NPU
")
file(CONFIGURE OUTPUT "${record}/entry_points.txt" CONTENT "[torch.backends]
torch_npu = torch_npu._autoload:load

[pytest11]
shmsim = pytest_shmsim
")

function(link_in_packages target link)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY "${made}/${folder}")
  cmake_path(RELATIVE_PATH target BASE_DIRECTORY "${packages}/${folder}")
  file(CREATE_LINK "${target}" "${made}/${link}" SYMBOLIC)
endfunction()

link_in_packages("${shmsim_library}" acl/libshmsim.so)
link_in_packages("${shmsim_libraries}/../bin/shmsim" pytest_shmsim/shmsim)
link_in_packages("${cann_headers}/acl" torch_npu/include/acl)
link_in_packages("${cann_headers}" torch_npu/include/third_party/acl/inc)
link_in_packages("${cann_headers}" torch_npu/include/third_party/hccl/inc)

# conda-forge keeps PyTorch's headers in the environment's folder. Build files look in PyTorch's.
if(NOT torch_headers STREQUAL "${torch_folder}/include")
  foreach(name IN ITEMS ATen c10 caffe2 fmt pybind11 torch)
    link_in_packages("${torch_headers}/${name}" torch/include/${name})
  endforeach()
endif()

# Extensions include these for what the others declare.
foreach(name IN ITEMS aten/NPUNativeFunctions core/npu/NPUMacros core/npu/npu_log npu/Module
                      framework/interface/EnvVariables framework/utils/CalcuOpUtil
                      framework/utils/OpAdapter)
  file(CONFIGURE OUTPUT "${made}/torch_npu/include/torch_npu/csrc/${name}.h" CONTENT
    "#include \"torch_npu/csrc/framework/utils/OpPreparation.h\"\n")
endforeach()
