input=$1 answer=$2 feedback=$3
output=$feedback/output message=$feedback/judgemessage.txt score=$feedback/score.txt
points= share=1 most=

@start@

testlib_ending() {
  if [ "$1" != 0 ] && grep -q '^Traceback (most recent' "$message"; then exit 1; fi
  case $1 in
    0) ;;
    1 | 2 | 8) exit 43 ;;
    7)
      points=$(sed -n 's/.*points \([-+0-9.eE][-+0-9.eE]*\).*/\1/p' "$message" | tail -n 1)
      [ -n "$points" ] || exit 1
      if awk -v points="$points" 'BEGIN { exit points + 0 != 0 }'; then exit 43; fi
      ;;
    *) exit 1 ;;
  esac
}

kattis_ending() {
  if [ -f "$score" ]; then points=$(cat "$score"); fi
  if [ -f "$feedback/score_multiplier.txt" ]; then share=$(cat "$feedback/score_multiplier.txt"); fi
  rm -f "$score" "$feedback/score_multiplier.txt"
  [ "$1" = 42 ] || exit "$1"
}

cms_ending() {
  if [ "$1" != 0 ] || grep -q '^Judge Failure' "$message"; then exit 1; fi
  share=$(printf '%s\n' "$share" | awk 'NR == 1 && $1 == $1 + 0 && $1 >= 0 && $1 <= 1 { print $1 }')
  [ -n "$share" ] || exit 1
  if awk -v share="$share" 'BEGIN { exit share + 0 != 0 }'; then exit 43; fi
}

earned() {
  awk -v points="$points" -v share="$share" -v most="$most" -v percent=@percent@ 'BEGIN {
    earned = points == "" ? share * most : percent ? points * most / 100 : points + 0
    printf "%.17g\n", earned < most + 0 ? earned : most
  }'
}

@steps@

@ending@
exit 42
