# MySQL, with its default collation, which ignores case and accents.

mysql_install() { conda_install "$program" mysql-server=9.6; }

mysql_init() {
	"${unprivileged[@]}" "$program/bin/mysqld" --no-defaults --initialize-insecure --datadir="$data/db"
}

mysql_launch() { mysql_launch_on $((first_port + 1)) --skip-log-bin; }

# mysql_launch_on PORT OPTION... The socket's path is relative to the data, because a long one is refused.
mysql_launch_on() {
	port=$1
	shift
	launch "$program/bin/mysqld" --no-defaults --datadir="$data/db" --socket=mysql.sock \
		--bind-address=127.0.0.1 --port="$port" --mysqlx=OFF \
		--max-connections=300 --default-time-zone=+00:00 "$@" \
		--innodb-flush-log-at-trx-commit=0 --innodb-flush-method=nosync --innodb-doublewrite=OFF
}

mysql_ready() { grep -q "ready for connections.*port: $port" "$log"; }

mysql_env() { print_export ASSAY_MYSQL_URL "mysql://root@127.0.0.1:$port/"; }
