# A launcher for CMake's compile commands. Those that name a chip go to bisheng, in place of the C++
# compiler and any launcher before it.
case " $* " in
  *" --npu-soc="*)
    while [ "${1#-}" = "$1" ]; do shift; done
    exec "$(dirname "$0")/../bin/bisheng" "$@"
    ;;
esac
exec "$@"
