# The oldest PostgreSQL that is supported.

postgres12_stop_signal=INT

postgres12_install() { conda_install "$program" postgresql=12 tzdata; }

# This build has no ICU.
postgres12_init() {
	"${unprivileged[@]}" "$program/bin/initdb" --pgdata="$data/db" --username=assay --auth=trust --no-sync \
		--encoding=UTF8 --locale=C.UTF-8
}

postgres12_launch() { postgres_launch_on $((first_port + 10)); }

postgres12_ready() { postgres_ready; }

postgres12_env() { postgres_env; }
