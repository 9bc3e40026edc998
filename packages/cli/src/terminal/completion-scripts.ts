// Each script hands the words so far to `__complete`, and offers its lines as text that the shell never evaluates.
// Where there are none, the shell completes file names.
export const SCRIPTS = {
  bash: `_po_profiles() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    COMPREPLY+=("$(printf %q "$line")")
  done < <(po-profiles __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  # Where the word is inside the names, their common start must not replace it.
  if (( \${#COMPREPLY[@]} > 1 )) && [[ \${COMPREPLY[0]} != "$2"* ]]; then COMPREPLY+=(""); fi
}
complete -o default -F _po_profiles po-profiles
`,
  zsh: `#compdef po-profiles
_po_profiles() {
  local -a lines
  lines=(\${(f)"$(po-profiles __complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#lines )); then compadd -M 'l:|=* r:|=*' -a lines; else _files; fi
}
if [[ $funcstack[1] == _po-profiles ]]; then _po_profiles; else compdef _po_profiles po-profiles; fi
`,
  fish: `function __po_profiles
  set -l words (commandline -opc)
  set -e words[1]
  set -l current (commandline -ct)
  set -l lines (po-profiles __complete -- $words "$current" 2>/dev/null)
  if set -q lines[1]
    printf '%s\\n' $lines
  else
    __fish_complete_path "$current"
  end
end
complete -c po-profiles -f -a '(__po_profiles)'
`,
};
