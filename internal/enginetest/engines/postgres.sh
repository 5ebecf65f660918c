# PostgreSQL. Text sorts by a language's rules, as in most real databases, so
# SQL that takes byte order for granted fails here.

# TERM would wait for every client to leave.
postgres_stop_signal=INT

postgres_install() { conda_install "$program" postgresql=18; }

postgres_init() {
	"${unprivileged[@]}" "$program/bin/initdb" --pgdata="$data/db" --username=assay --auth=trust --no-sync \
		--encoding=UTF8 --locale=C.UTF-8 --locale-provider=icu --icu-locale=en-US
}

postgres_launch() { postgres_launch_on "$first_port"; }

postgres_launch_on() {
	port=$1
	launch "$program/bin/postgres" -D "$data/db" -p "$port" \
		-c listen_addresses=127.0.0.1 -c unix_socket_directories= \
		-c max_connections=300 -c fsync=off -c synchronous_commit=off -c full_page_writes=off -c timezone=UTC \
		-c wal_level=minimal -c max_wal_senders=0
}

postgres_ready() { "$program/bin/pg_isready" --host=127.0.0.1 --port="$port" --username=assay --dbname=postgres; }

postgres_env() { print_export ASSAY_POSTGRES_URL "postgres://assay@127.0.0.1:$port/postgres?sslmode=disable"; }
