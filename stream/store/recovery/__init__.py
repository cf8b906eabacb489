"""The Redis commands and scripts of backup, restore, rebuild, upgrade, check and failover."""
