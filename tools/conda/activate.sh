# Does what `shmsim env` does, and keeps the values that it replaces. PATH is left to conda, which
# would bring back an added entry when it changes environments; the commands are in its bin.
_shmsim_exports=$("$CONDA_PREFIX/bin/shmsim" env | sed '/^export PATH=/d')
if [ -z "${_SHMSIM_REPLACED:-}" ]; then
  for _shmsim_name in $(printf '%s\n' "$_shmsim_exports" | sed -n 's/^export \([A-Za-z_]*\)=.*/\1/p'); do
    export _SHMSIM_REPLACED="${_SHMSIM_REPLACED:-} $_shmsim_name"
    eval "[ -z \"\${$_shmsim_name+set}\" ] || export _SHMSIM_OLD_$_shmsim_name=\"\$$_shmsim_name\""
  done
fi
eval "$_shmsim_exports"
unset _shmsim_exports _shmsim_name
