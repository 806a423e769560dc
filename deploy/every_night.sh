#!/bin/sh
# every_night.sh HH:MM COMMAND...: run a command each day at this time, UTC. Unlike cron, it needs no root.
set -eu
at=$(date -u -d "1970-01-01 $1" +%s)
shift
while sleep $((86400 - ($(date +%s) - at) % 86400)); do
  "$@" || echo "$1 failed; it runs again tomorrow." >&2
done
