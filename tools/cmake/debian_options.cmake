# Read by `cpack`. Only a job on several hosts needs UCX, so the package merely recommends it.
set(SHLIBDEPS_EXECUTABLE env dpkg-shlibdeps -xlibucx0)
