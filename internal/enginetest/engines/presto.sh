# Presto on one node, with the memory catalogue for tables and tpch for sample data.

presto_install() {
	conda_install "$program" presto-server=0.284
	local version
	version=$(declare -f presto_write_stand_ins | cksum)
	if is_installed "$program/stand-ins" "$version"; then return; fi
	rm -rf "$program/stand-ins"
	mkdir "$program/stand-ins"
	presto_write_stand_ins
	"$program/bin/javac" -nowarn -proc:none -cp "$program/opt/presto-server/lib/*" -d "$program/stand-ins" \
		"$program"/stand-ins/*.java
	mark_installed "$program/stand-ins" "$version"
}

# These two classes listen on every address, for JMX and for Thrift, and no setting turns them off.
# One node uses neither, so they are replaced by classes that do nothing.
presto_write_stand_ins() {
	echo 'package com.facebook.airlift.jmx;
		import javax.management.remote.JMXServiceURL;
		class JmxAgent8 implements JmxAgent {
			private final JMXServiceURL url = new JMXServiceURL("rmi", "127.0.0.1", 0);
			public JmxAgent8() throws java.io.IOException {}
			public JMXServiceURL getUrl() { return url; }
		}' >"$program/stand-ins/JmxAgent8.java"
	echo 'package com.facebook.drift.transport.netty.server;
		import com.facebook.drift.transport.server.*;
		public class DriftNettyServerTransport implements ServerTransport {
			public DriftNettyServerTransport(ServerMethodInvoker i, DriftNettyServerConfig c, io.netty.buffer.ByteBufAllocator a) {}
			public void start() {}
			public void shutdown() {}
			public int getPort() { return 0; }
		}' >"$program/stand-ins/DriftNettyServerTransport.java"
}

presto_init() { trino_link_connectors "$program/opt/presto-server"; }

presto_launch() {
	port=$((first_port + 5))
	cat >"$data/etc/config.properties" <<-TEXT
		node.environment=test
		node.id=assay
		node.bind-ip=127.0.0.1
		node.internal-address=127.0.0.1
		coordinator=true
		node-scheduler.include-coordinator=true
		discovery-server.enabled=true
		http-server.http.port=$port
		http-server.admin.enabled=false
		http-server.log.enabled=false
		discovery.uri=http://127.0.0.1:$port
		plugin.dir=$data/plugin
		task.concurrency=1
		task.info.max-age=10s
		query.min-expire-age=20s
		query.max-history=20
	TEXT
	launch "$program/bin/java" -Xmx3g "${java_options[@]}" -Dfile.encoding=UTF-8 \
		-Dconfig="$data/etc/config.properties" -cp "$program/stand-ins:$program/opt/presto-server/lib/*" \
		com.facebook.presto.server.PrestoServer
}

presto_ready() { trino_ready; }

presto_env() { print_export ASSAY_PRESTO_URL "http://assay@127.0.0.1:$port?catalog=memory"; }
