# ClickHouse as a library, libchdb, from its makers' npm package. It runs inside
# the test process, so there is no server to start.

clickhouse_package=chdb@3.4.0

clickhouse_library() { find "$program/node_modules/@chdb" -name libchdb.so -print -quit; }

clickhouse_install() {
	if is_installed "$program" "$clickhouse_package"; then return; fi
	command -v npm >/dev/null || die "clickhouse comes from the npm registry: install npm and try again"
	say "installing $clickhouse_package"
	rm -rf "$program"
	mkdir "$program"
	npm install --prefix "$program" --ignore-scripts --no-audit --no-fund --no-update-notifier "$clickhouse_package" >&2
	[[ -n $(clickhouse_library) ]] || die "$clickhouse_package has no libchdb.so for this machine"
	mark_installed "$program" "$clickhouse_package"
}

clickhouse_env() { print_export CHDB_LIB_PATH "$(clickhouse_library)"; }
