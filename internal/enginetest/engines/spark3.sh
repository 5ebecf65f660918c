# The oldest Spark that is tested, set up like the newest.

spark3_install() {
	conda_install "$program" --no-deps pyspark=3.5.5
	conda_install "$spark_java" openjdk=17
}

spark3_init() { :; }

spark3_launch() {
	port=$((first_port + 6))
	spark_launch_from "$program/pyspark"
}

spark3_ready() { spark_ready; }

spark3_env() { spark_env; }
