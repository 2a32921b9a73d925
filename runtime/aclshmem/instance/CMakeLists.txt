find_package(spdlog REQUIRED)

shmsim_component(shmem_instance spdlog::spdlog)
