# Puts back what activation replaced. zsh splits the output of a command, but no variable.
for _shmsim_name in $(echo "${_SHMSIM_REPLACED:-}"); do
  unset "$_shmsim_name"
  eval "[ -z \"\${_SHMSIM_OLD_$_shmsim_name+set}\" ] || export $_shmsim_name=\"\$_SHMSIM_OLD_$_shmsim_name\""
  unset "_SHMSIM_OLD_$_shmsim_name"
done
unset _SHMSIM_REPLACED _shmsim_name
