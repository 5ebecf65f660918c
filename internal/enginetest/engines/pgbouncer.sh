# PgBouncer in transaction mode, in front of the engine postgres. It hands out the server's connections in
# turn, so that whatever a client leaves on one is missing from its next transaction.

pgbouncer_install() { debian_install pgbouncer; }

pgbouncer_init() { echo '"assay" ""' >"$data/users.txt"; }

pgbouncer_launch() {
	port=$((first_port + 12))
	cat >"$data/pgbouncer.ini" <<-INI
		[databases]
		* = host=127.0.0.1 port=$first_port
		[pgbouncer]
		listen_addr = 127.0.0.1
		listen_port = $port
		unix_socket_dir =
		auth_type = trust
		auth_file = users.txt
		pool_mode = transaction
		server_round_robin = 1
		server_idle_timeout = 5
		max_client_conn = 300
		log_connections = 0
		log_disconnections = 0
	INI
	launch /usr/sbin/pgbouncer pgbouncer.ini
}

pgbouncer_ready() { grep -q "process up" "$log"; }

pgbouncer_env() {
	print_export ASSAY_POSTGRES_URL "postgres://assay@127.0.0.1:$port/postgres?sslmode=disable&default_query_exec_mode=exec"
}
