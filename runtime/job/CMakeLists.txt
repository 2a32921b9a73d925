find_package(spdlog REQUIRED)

shmsim_component(shmem_job spdlog::spdlog)
