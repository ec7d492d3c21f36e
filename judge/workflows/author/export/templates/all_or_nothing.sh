# DOMjudge has no partial points, so an output that earns less than all of them is wrong.
if [ -n "$points" ] || [ "$share" != 1 ]; then
  [ -n "$most" ] || unknown_case
  if awk -v earned="$(earned)" -v most="$most" 'BEGIN { exit earned + 1e-9 >= most + 0 }'; then
    echo "earns $(earned) of $most points, and only all of them count" >> "$message"
    exit 43
  fi
fi
