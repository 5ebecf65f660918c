#!/usr/bin/env bash
# Installs, starts and stops the engines that the tests run on.
#
# Each engine is one file in engines/, which defines NAME_install and NAME_env.
# A server also defines NAME_init, NAME_launch and NAME_ready.
set -euo pipefail

usage() {
	cat >&2 <<'TEXT'
usage: engines.sh install|start|stop|restart|env [engine...]

  install   fetch the programs
  start     install, start side by side and wait until ready
  stop      stop the servers that this script started; their data stays
  restart   stop, then start
  env       print exports for the engines that are up: eval "$(engines.sh env)"

Engines: postgres mysql mariadb clickhouse trino spark hive presto. With none named,
stop and env cover all of them, and the other commands all but hive and presto.

spark3 stands in for spark when start and env name it. So do postgres12 and
pgbouncer (which needs postgres) for postgres, and mysql80 for mysql. These three
use the ports from ten above the first.

ASSAY_ENGINES_DIR    holds programs, data and logs (default /var/tmp/assay-engines)
ASSAY_ENGINES_PORT   the first of seven ports on 127.0.0.1 (default 25400)
TEXT
	exit 2
}

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(realpath -m "${ASSAY_ENGINES_DIR:-/var/tmp/assay-engines}")
first_port=${ASSAY_ENGINES_PORT:-25400}
default_engines=(postgres mysql mariadb clickhouse trino spark)
all_engines=("${default_engines[@]}" hive presto)

# Each of these exports the same variable as an engine above, so it is used only when it is named.
stand_ins=(spark3 postgres12 mysql80 pgbouncer)

# shellcheck source=/dev/null
for file in "$here"/engines/*.sh; do source "$file"; done

# select_engine sets the variables that the files in engines/ work with.
# shellcheck disable=SC2034
select_engine() {
	engine=$1
	program=$root/programs/$engine
	data=$root/data/$engine
	log=$root/run/$engine.log
	record=$root/run/$engine.pid
}

# An engine that is no server counts as up from start until stop.
is_up() {
	if is_server; then is_running; else [[ -f $record ]]; fi
}

do_install() {
	"${engine}_install"
	if is_server && ! command -v ss >/dev/null; then debian_install iproute2; fi
}

do_start() {
	if is_server; then start_server; else touch "$record"; fi
}

do_stop() {
	if is_server; then stop_server; else rm -f "$record"; fi
}

do_restart() {
	do_stop
	do_start
}

# with_lock ACTION ENGINE makes callers take turns, so that two never install or start one engine at once.
with_lock() {
	select_engine "$2"
	{
		flock 9
		"do_$1"
	} 9>"$root/run/$engine.lock"
}

# side_by_side ACTION acts on all the chosen engines at once. It waits for each, even after one has failed.
side_by_side() {
	local name job jobs=() status=0
	for name in "${engines[@]}"; do
		with_lock "$1" "$name" &
		jobs+=($!)
	done
	for job in "${jobs[@]}"; do wait "$job" || status=1; done
	return "$status"
}

# The package managers lock their own files, so installs go one after another.
install_each() {
	local name
	for name in "${engines[@]}"; do with_lock install "$name"; done
}

print_exports() {
	local name
	for name in "${engines[@]}"; do
		select_engine "$name"
		if is_up; then "${engine}_env"; fi
	done
}

command=${1:-}
case $command in
install | start | restart) engines=("${default_engines[@]}") ;;
stop) engines=("${all_engines[@]}" "${stand_ins[@]}") ;;
env) engines=("${all_engines[@]}") ;;
*) usage ;;
esac
shift
if (($#)); then engines=("$@"); fi
all_engines+=("${stand_ins[@]}")
for name in "${engines[@]}"; do
	[[ $name != *' '* && " ${all_engines[*]} " == *" $name "* ]] ||
		die "no engine is named '$name'; choose from: ${all_engines[*]}"
done
[[ $first_port =~ ^[1-9][0-9]{3,4}$ ]] || die "ASSAY_ENGINES_PORT is '$first_port', not a port above 999"

umask 022
[[ ! -e $root || -O $root ]] || die "$root belongs to another user; set ASSAY_ENGINES_DIR to a folder of your own"
mkdir -p "$root"/{programs,data,run}
cd "$root"

case $command in
install) install_each ;;
start | restart)
	install_each
	side_by_side "$command"
	;;
stop) side_by_side stop ;;
env) print_exports ;;
esac
