CREATE TABLE "bad rows" (
	dqc_run_id VARCHAR(64) NOT NULL, dqc_suite TEXT NOT NULL, dqc_series TEXT NOT NULL, dqc_trigger VARCHAR(32) NOT NULL,
	dqc_business_time VARCHAR(40) NOT NULL, dqc_rule_id TEXT NOT NULL, dqc_rule_description TEXT NOT NULL, dqc_row TEXT NOT NULL,
	dqc_saved_at TIMESTAMP NOT NULL, dqc_period_key VARCHAR(32) NOT NULL, dqc_rule_key VARCHAR(32) NOT NULL, dqc_row_number BIGINT NOT NULL,
	PRIMARY KEY (dqc_period_key, dqc_rule_key, dqc_row_number));
INSERT INTO "bad rows" VALUES ('RUN4', 'payments', '', 'manual', '2026-01-04T00:00:00Z', 'positive(amount)', 'amount is positive',
	'{"id":8,"note":"x","amount":-1}', '2026-01-06 01:00:00', '3caf816e855c1a4812bb0aebfd5ed1f8', 'd9144d7f4d09efe279f761e85e6f1a6d', 1);
INSERT INTO "bad rows" VALUES ('RUN5', 'payments', '', 'manual', '2026-01-05T00:00:00Z', 'positive(amount)', 'amount is positive',
	'{"id":9,"note":"x","amount":-1}', '2026-01-06 01:00:00', 'bd90aaca6863c5bd26b3253486478aa0', 'd9144d7f4d09efe279f761e85e6f1a6d', 1);
