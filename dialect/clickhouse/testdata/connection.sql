-- on a pool
SET a_setting = 1;
DESCRIBE (SELECT COLUMNS('')
FROM `orders` LIMIT 0)
SETTINGS read_overflow_mode = 'throw', read_overflow_mode_leaf = 'throw', group_by_overflow_mode = 'throw', sort_overflow_mode = 'throw', result_overflow_mode = 'throw', timeout_overflow_mode = 'throw', timeout_overflow_mode_leaf = 'throw', join_overflow_mode = 'throw', set_overflow_mode = 'throw', distinct_overflow_mode = 'throw', transfer_overflow_mode = 'throw', skip_unavailable_shards = 0, use_query_cache = 0, limit = 0, offset = 0, aggregate_functions_null_for_empty = 0, empty_result_for_aggregation_by_empty_set = 0, short_circuit_function_evaluation = 'enable', max_execution_time = 5.001;
SET a_setting = 1;
SELECT *
FROM (SELECT toString(toUInt8(`paid`)) AS assay_0,
  count(*) AS assay_1,
  count(`id`) AS assay_2
FROM `orders`
GROUP BY `paid`, toString(toUInt8(`paid`)) LIMIT 100001)
SETTINGS read_overflow_mode = 'throw', read_overflow_mode_leaf = 'throw', group_by_overflow_mode = 'throw', sort_overflow_mode = 'throw', result_overflow_mode = 'throw', timeout_overflow_mode = 'throw', timeout_overflow_mode_leaf = 'throw', join_overflow_mode = 'throw', set_overflow_mode = 'throw', distinct_overflow_mode = 'throw', transfer_overflow_mode = 'throw', skip_unavailable_shards = 0, use_query_cache = 0, limit = 0, offset = 0, aggregate_functions_null_for_empty = 0, empty_result_for_aggregation_by_empty_set = 0, short_circuit_function_evaluation = 'enable', max_execution_time = 5.001;
