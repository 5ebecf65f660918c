# The oldest MySQL that is supported. It keeps a binary log, as a server with replicas does.

mysql80_install() { conda_install "$program" mysql-server=8.0.33; }

mysql80_init() { mysql_init; }

# Unlike the official builds, this one does not have utf8mb4 as its default.
mysql80_launch() { mysql_launch_on $((first_port + 11)) --sync-binlog=0 --character-set-server=utf8mb4; }

mysql80_ready() { mysql_ready; }

mysql80_env() { mysql_env; }
