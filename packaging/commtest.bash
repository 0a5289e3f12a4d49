# Bash completion for commtest. Commands, flags, suites and cases all come from the binary.
# shellcheck shell=bash

_commtest_choices() {
  local program=$1 current=$2 previous=$3 word command=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == -* ]] && break
    command+=("$word")
  done
  case $previous in
  --suite) "$program" list | cut -d. -f1 | uniq ;;
  --filter) "$program" list | cut -d' ' -f1 ;;
  --io-dir) compgen -d -S / -- "$current" ;;
  *)
    if [[ $current == -* ]]; then
      "$program" "${command[@]}" --help | grep -oE '^ +(-[a-z], *)?--[a-z-]+' | grep -oE -- '--?[a-z-]+'
    elif ((${#command[@]} == COMP_CWORD - 1)); then
      "$program" "${command[@]}" --help | sed -nE '/^subcommands:/I,/^$/s/^  ([a-z]+) .*/\1/p'
    fi
    ;;
  esac 2>/dev/null
}

_commtest() {
  local choice
  COMPREPLY=()
  while read -r choice; do
    if [[ $choice == "$2"* ]]; then COMPREPLY+=("$choice"); fi
  done < <(_commtest_choices "$@")
  if [[ $3 == --io-dir ]]; then compopt -o nospace 2>/dev/null || true; fi
}

complete -o default -F _commtest commtest
