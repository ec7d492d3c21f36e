if [ -n "$most" ]; then earned > "$score"; fi
