# MariaDB. Debian's core packages hold the programs without a system service.

mariadb_install() { debian_install mariadb-server-core mariadb-client-core; }

mariadb_init() {
	"${unprivileged[@]}" /usr/bin/mariadb-install-db --no-defaults --datadir="$data/db" \
		--auth-root-authentication-method=normal --skip-test-db --skip-name-resolve
}

mariadb_launch() {
	port=$((first_port + 2))
	launch /usr/sbin/mariadbd --no-defaults --datadir="$data/db" --socket=mariadb.sock \
		--bind-address=127.0.0.1 --port="$port" --skip-name-resolve --feedback=OFF --character-set-server=utf8mb4 \
		--max-connections=300 --default-time-zone=+00:00 \
		--innodb-flush-log-at-trx-commit=0 --innodb-flush-method=nosync --innodb-doublewrite=OFF --debug-no-sync
}

mariadb_ready() {
	/usr/bin/mariadb --no-defaults --protocol=tcp --host=127.0.0.1 --port="$port" --user=root --execute='SELECT 1'
}

mariadb_env() { print_export ASSAY_MARIADB_URL "mysql://root@127.0.0.1:$port/"; }
