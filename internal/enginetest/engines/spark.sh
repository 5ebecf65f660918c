# Spark's Thrift server, on the binary transport: the HTTP one listens on every interface.

# Hive runs on the same jars.
spark_home=$root/programs/spark/pyspark
spark_java=$root/programs/java

spark_install() {
	conda_install "$root/programs/spark" --no-deps pyspark=4.1.2
	conda_install "$spark_java" openjdk=17
}

spark_init() { :; }

spark_launch() {
	port=$((first_port + 4))
	spark_launch_from "$spark_home"
}

# The catalogue lives in memory, so each start begins with no tables. The tests' tables are tiny,
# so compiling and adapting each plan would take most of their time. Each new thread opens
# the metastore again, which costs more than a statement, so a few threads are kept.
spark_launch_from() {
	rm -rf "$data/warehouse" "$data/tmp"
	"${unprivileged[@]}" mkdir "$data/tmp"
	launch env JAVA_HOME="$spark_java/lib/jvm" SPARK_HOME="$1" SPARK_LOCAL_IP=127.0.0.1 LC_ALL=C.UTF-8 \
		bash "$1/bin/spark-submit" --master 'local[2]' --driver-memory 2g \
		--driver-java-options "${java_options[*]} -Djava.io.tmpdir=$data/tmp" \
		--conf spark.ui.enabled=false --conf spark.driver.host=127.0.0.1 \
		--conf spark.sql.shuffle.partitions=2 --conf spark.sql.warehouse.dir="$data/warehouse" \
		--conf spark.sql.adaptive.enabled=false --conf spark.sql.codegen.wholeStage=false \
		--conf spark.sql.artifact.isolation.enabled=false --conf spark.buffer.pageSize=1m --conf spark.log.level=WARN \
		--conf spark.sql.codegen.cache.maxEntries=1000 --conf spark.sql.ui.retainedExecutions=10 \
		--conf spark.ui.retainedJobs=100 --conf spark.ui.retainedStages=100 --conf spark.ui.liveUpdate.period=-1 \
		--conf spark.sql.codegen.factoryMode=NO_CODEGEN --conf spark.sql.subexpressionElimination.enabled=false \
		--conf spark.sql.maxPlanStringLength=1000 --conf spark.sql.ui.explainMode=simple \
		--conf spark.sql.lightweightPlanChangeValidation=false \
		--conf spark.shuffle.compress=false --conf spark.broadcast.compress=false \
		--conf spark.hadoop.javax.jdo.option.ConnectionURL='jdbc:derby:memory:metastore;create=true' \
		--conf spark.hadoop.hive.exec.scratchdir="$data/tmp/scratch" \
		--class org.apache.spark.sql.hive.thriftserver.HiveThriftServer2 spark-internal \
		--hiveconf hive.server2.async.exec.threads=16 --hiveconf hive.server2.async.exec.keepalive.time=3600s \
		--hiveconf hive.server2.thrift.bind.host=127.0.0.1 --hiveconf hive.server2.thrift.port="$port"
}

spark_ready() { [[ -n $(ss -Hltn "sport = :$port") ]]; }

spark_env() { print_export ASSAY_SPARK_URL "spark://assay@127.0.0.1:$port"; }
