pkg_check_modules(libdw REQUIRED IMPORTED_TARGET GLOBAL libdw)
shmsim_component(base PkgConfig::libdw)
