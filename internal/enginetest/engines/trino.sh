# Trino on one node, with the memory catalogue for tables and tpch for sample data.

trino_install() { conda_install "$program" trino-server=434; }

trino_init() { trino_link_connectors "$program/opt/trino-server"; }

# trino_link_connectors HOME leaves out the other connectors of a server, which would slow its start.
trino_link_connectors() {
	mkdir -p "$data/etc/catalog" "$data/plugin"
	local connector
	for connector in memory tpch; do
		ln -s "$1/plugin/$connector" "$data/plugin/"
		echo "connector.name=$connector" >"$data/etc/catalog/$connector.properties"
	done
	echo memory.max-data-per-node=512MB >>"$data/etc/catalog/memory.properties"
}

trino_launch() {
	port=$((first_port + 3))
	cat >"$data/etc/config.properties" <<-TEXT
		node.environment=test
		node.id=assay
		node.bind-ip=127.0.0.1
		node.internal-address=127.0.0.1
		http-server.http.port=$port
		http-server.log.enabled=false
		discovery.uri=http://127.0.0.1:$port
		plugin.dir=$data/plugin
		web-ui.enabled=false
		tracing.enabled=false
		task.concurrency=1
		task.info.max-age=10s
		query-results.compression-enabled=false
		query.max-hash-partition-count=1
		query.min-hash-partition-count=1
		query.min-expire-age=20s
		query.max-history=20
	TEXT
	launch "$program/bin/java" -Xmx3g "${java_options[@]}" \
		-Dfile.encoding=UTF-8 -Djdk.attach.allowAttachSelf=true \
		-Dconfig="$data/etc/config.properties" -cp "$program/opt/trino-server/lib/*" io.trino.server.TrinoServer
}

trino_ready() { grep -q 'SERVER STARTED' "$log"; }

trino_env() { print_export ASSAY_TRINO_URL "http://assay@127.0.0.1:$port?catalog=memory"; }
