# The package names the group, and wants exit status 42 for a valid input.
case $1 in
@arguments@
esac
validator "$@"
case $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac
