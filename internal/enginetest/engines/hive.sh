# Hive 2.3 from the jars that Spark ships, on local MapReduce. They hold no
# HiveServer2, so each test process runs a HiveShell of its own.

hive_install() {
	spark_install
	debian_install libjackson-json-java
	local version
	version=$(cat "$here"/engines/{hive.sh,HiveShell.java} | cksum)
	if is_installed "$program" "$version"; then return; fi
	rm -rf "$program"
	mkdir -p "$program"/{classes,src}
	hive_write_stand_ins
	hive_write_settings
	"$spark_java/bin/javac" -nowarn -proc:none -cp "$spark_home/jars/*" -d "$program/classes" \
		"$here/engines/HiveShell.java" "$program"/src/*.java
	hive_write_launcher
	mark_installed "$program" "$version"
}

# Hive names these two classes of LLAP, which Spark leaves out.
hive_write_stand_ins() {
	echo 'package org.apache.hadoop.hive.llap.security;
		public interface LlapSigner { interface Signable {} }' >"$program/src/LlapSigner.java"
	echo 'package org.apache.hadoop.hive.llap.io.api;
		public class LlapProxy { public static boolean isDaemon() { return false; } }' >"$program/src/LlapProxy.java"
}

# Hive itself expands ${java.io.tmpdir}, to the launcher's scratch folder.
hive_write_settings() {
	local name value
	{
		echo '<configuration>'
		while read -r name value; do
			echo "<property><name>$name</name><value>$value</value></property>"
		done <<-'TEXT'
			javax.jdo.option.ConnectionURL jdbc:derby:memory:metastore;create=true
			datanucleus.schema.autoCreateAll true
			datanucleus.connectionPoolingType HikariCP
			hive.metastore.schema.verification false
			hive.metastore.warehouse.dir ${java.io.tmpdir}/warehouse
			hive.exec.scratchdir ${java.io.tmpdir}/scratch
			hadoop.tmp.dir ${java.io.tmpdir}/hadoop
			mapreduce.jobtracker.staging.root.dir ${java.io.tmpdir}/staging
			mapreduce.framework.name local
			mapreduce.task.io.sort.mb 8
			hive.exec.submit.local.task.via.child false
			hive.exec.counters.pull.interval 10
			hive.auto.convert.join false
			hive.cbo.enable false
			hive.async.log.enabled false
			hive.stats.autogather false
			hive.resultset.use.unique.column.names false
			hive.default.fileformat SequenceFile
		TEXT
		echo '</configuration>'
	} >"$program/classes/hive-site.xml"
}

hive_write_launcher() {
	local package command=("$spark_java/bin/java" -Xmx2g -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m
		-XX:+UseSerialGC -Dfile.encoding=UTF-8 -Duser.timezone=UTC
		-cp "$program/classes:$spark_home/jars/*:/usr/share/java/jackson-core-asl.jar:/usr/share/java/jackson-mapper-asl.jar")
	for package in lang lang.invoke lang.reflect io net nio util util.concurrent util.concurrent.atomic; do
		command+=("--add-opens=java.base/java.$package=ALL-UNNAMED")
	done
	cat >"$program/hive" <<-TEXT
		#!/usr/bin/env bash
		set -e
		scratch=\$(mktemp -d)
		trap 'rm -rf "\$scratch"' EXIT
		cd "\$scratch"
		${command[*]@Q} -Djava.io.tmpdir="\$scratch" HiveShell
	TEXT
	chmod +x "$program/hive"
}

hive_env() { print_export ASSAY_HIVE_CLI "$program/hive"; }
