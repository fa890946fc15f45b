"""Looking back at the log: history, statistics, exports, backups and webhooks."""
