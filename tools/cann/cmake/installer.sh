#!/bin/sh
# Installs the operator package that follows this script, for shmsim.
set -eu
into=${ASCEND_CUSTOM_OPP_PATH:-${ASCEND_OPP_PATH:-}}
into=${into%%:*}
into=${into%/vendors/*}
for word; do
  case $word in
    --install-path=*) into=${word#*=} ;;
    --quiet) ;;
    *) echo "usage: $0 [--quiet] [--install-path=FOLDER]" >&2 && exit 2 ;;
  esac
done
if [ -z "$into" ]; then
  echo "$0: give --install-path, or set ASCEND_OPP_PATH as 'shmsim env' does" >&2
  exit 2
fi
mkdir -p "$into"
archive() { tail -n "+$(($(grep -a -n -m 1 '^exit 0$' "$0" | cut -d : -f 1) + 1))" "$0"; }
archive | tar -xz -C "$into"
package=$into/$(archive | tar -tz | sed -n '2s,/$,,p')
mkdir -p "$package/bin"
cat > "$package/bin/set_env.bash" <<'END'
shmsim_package=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ASCEND_CUSTOM_OPP_PATH="$shmsim_package${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH="$shmsim_package/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
END
echo SUCCESS
exit 0
