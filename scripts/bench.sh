# Runs benches/NAME.mjs and benches/NAME.py. Sourced by ./x.

run_benches() {
  local name file files=()
  shopt -s nullglob
  [ $# -gt 0 ] || files=(benches/*.{mjs,py})
  for name; do
    file=(benches/"$name".{mj[s],p[y]})
    [ ${#file[@]} -gt 0 ] || fail "there is no bench called '$name' in benches/"
    files+=("${file[@]}")
  done

  build
  need_browsers
  need_packages benches
  need_python benches/requirements.txt
  for file in "${files[@]}"; do
    step "$file"
    if [[ $file = *.py ]]; then python "$file"; else node "$file"; fi
  done
}
