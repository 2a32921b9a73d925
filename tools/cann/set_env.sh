# For scripts that source CANN's file of this name, in bash or zsh.
eval "$("$(dirname "${BASH_SOURCE:-$0}")/bin/shmsim" env)"
