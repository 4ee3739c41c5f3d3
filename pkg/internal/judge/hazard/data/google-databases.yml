- id: sql-restart
  rule: downtime
  types: [google_sql_database_instance]
  when:
    - settings.tier changes
    - settings.edition changes and settings.edition was set
    - maintenance_version upgrades 5
    - settings.backup_configuration.point_in_time_recovery_enabled becomes true
    - >-
      settings.ip_configuration.private_network | settings.data_cache_config.data_cache_enabled |
      settings.advanced_machine_features.threads_per_core changes
    - database_version upgrades 3
  unless:
    - database_version upgrades 2
    - settings.activation_policy was NEVER
  danger: restarts a database
  says: >-
    {it} restarts at the apply, and its connections drop
  safer: Apply it at a quiet time.
  harmless: The instance is stopped, or the setting needs no restart.
  source: provider manual

- id: sql-safeguard-restart
  rule: downtime
  types: [google_sql_database_instance]
  when:
    - settings.availability_type becomes REGIONAL
    - settings.backup_configuration.binary_log_enabled becomes true
  danger: restarts a database
  says: >-
    {it} restarts at the apply to set this safeguard up
  note: true
  harmless: The setting stays.
  source: provider schema

- id: sql-flag-restart
  rule: downtime
  types: [google_sql_database_instance]
  when:
    - >-
      settings.database_flags.value changes and settings.database_flags.name is max_connections shared_buffers
      max_worker_processes max_wal_senders max_replication_slots max_locks_per_transaction max_prepared_transactions
      autovacuum_max_workers cloudsql.logical_decoding cloudsql.enable_pgaudit cloudsql.enable_pg_cron
      performance_schema innodb_log_file_size default_time_zone
    - >-
      settings.database_flags.name loses max_connections shared_buffers max_worker_processes max_wal_senders
      max_replication_slots max_locks_per_transaction max_prepared_transactions autovacuum_max_workers
      cloudsql.logical_decoding cloudsql.enable_pgaudit cloudsql.enable_pg_cron performance_schema innodb_log_file_size
      default_time_zone
  unless:
    - database_version is /^MYSQL/ and settings.database_flags.name is max_connections
    - database_version is /^MYSQL/ and settings.database_flags.name was max_connections
  danger: restarts a database
  says: >-
    {it} restarts at the apply, as a flag changes that is only read at the start
  safer: Apply it at a quiet time.
  harmless: The flag takes effect while the database runs.
  source: provider schema

- id: database-stopped
  rule: downtime
  types: [google_sql_database_instance, google_alloydb_instance]
  when: settings.activation_policy | activation_policy becomes NEVER
  danger: stops a database
  says: >-
    {it} is stopped at the apply, and takes no more connections
  revert: undoes
  harmless: The instance is started.
  source: provider schema

- id: database-major-upgrade
  rule: irreversible
  types: [google_sql_database_instance, google_alloydb_cluster]
  when: database_version upgrades 2
  danger: upgrades a database for good
  says: >-
    {it} gets a new major version at the apply, is offline meanwhile, and cannot be downgraded
  safer: Take a backup, and try the upgrade on a clone first.
  harmless: The version stays.
  source: provider manual

- id: database-downgrade
  rule: will-fail
  types: [google_sql_database_instance, google_alloydb_cluster]
  when: database_version downgrades 2
  danger: asks for a downgrade that will fail
  says: The apply will fail at {it}, as a database cannot go back to an older major version
  safer: Create an instance with the older version, and copy the data to it.
  harmless: The version stays or rises.
  source: provider schema

- id: sql-restore
  rule: data-loss
  types: [google_sql_database_instance]
  when:
    - restore_backup_context.backup_run_id changes and restore_backup_context.backup_run_id is filled
    - backupdr_backup changes and backupdr_backup is filled
  danger: overwrites a database with a backup
  says: A backup is restored onto {it} at the apply, and replaces all the data that it has now
  safer: Restore into a new instance, or take a backup first.
  harmless: The instance is new, or the block is removed.
  source: provider manual

- id: sql-disk-grows
  rule: irreversible
  types: [google_sql_database_instance]
  when: settings.disk_size rises and settings.disk_size was >0
  danger: grows a disk for good
  says: The disk of {it} grows, and a smaller size would later replace the instance
  note: true
  harmless: The size stays.
  source: provider manual

- id: sql-auto-upgrade
  rule: irreversible
  types: [google_sql_database_instance]
  when: settings.auto_upgrade_enabled becomes true
  danger: switches on upgrades for good
  says: >-
    {it} gets minor upgrades by itself from now on, which cannot be switched off again
  harmless: The setting stays.
  source: provider manual

- id: sql-replica-promoted
  rule: irreversible
  types: [google_sql_database_instance]
  when: instance_type becomes CLOUD_SQL_INSTANCE and instance_type was READ_REPLICA_INSTANCE
  danger: promotes a replica
  says: >-
    {it} stops following its primary and becomes a database of its own
  harmless: The instance stays a replica.
  source: provider manual

- id: database-backups-off
  rule: safeguard-off
  types:
    - google_sql_database_instance
    - google_alloydb_cluster
    - google_redis_cluster
    - google_memorystore_instance
    - google_bigtable_table
  when:
    - settings.backup_configuration.enabled | automated_backup_policy.enabled leaves true
    - automated_backup_config leaves set
    - automated_backup_policy.frequency becomes 0 0s
  danger: switches off a database's backups
  says: No more automatic backups are taken of {it}
  revert: none
  harmless: Backups are switched on.
  source: provider schema

- id: database-recovery-off
  rule: safeguard-off
  types: [google_sql_database_instance, google_alloydb_cluster, google_firestore_database]
  when:
    - >-
      settings.backup_configuration.point_in_time_recovery_enabled | settings.backup_configuration.binary_log_enabled |
      continuous_backup_config.enabled leaves true
    - point_in_time_recovery_enablement leaves POINT_IN_TIME_RECOVERY_ENABLED
  danger: switches off point-in-time recovery
  says: >-
    {it} can no longer be restored to a moment of your choice
  revert: loses
  harmless: Recovery is switched on.
  source: provider manual

- id: sql-last-backup-off
  rule: safeguard-off
  types: [google_sql_database_instance]
  when: settings.retain_backups_on_delete | settings.final_backup_config.enabled leaves true
  danger: drops a database's last backup
  says: A later delete of {it} leaves fewer backups behind, or none
  harmless: Backups are to be kept.
  source: provider schema

- id: database-backup-retention
  rule: data-expiry
  types: [google_sql_database_instance, google_alloydb_cluster]
  when:
    - settings.backup_configuration.backup_retention_settings.retained_backups falls
    - >-
      automated_backup_policy.quantity_based_retention.count |
      automated_backup_policy.time_based_retention.retention_period falls
  danger: keeps fewer backups
  says: The older backups of {it} are deleted sooner
  safer: Export the backups that must stay first.
  harmless: More backups are kept.
  source: provider manual

- id: database-recovery-window
  rule: data-expiry
  types:
    - google_sql_database_instance
    - google_alloydb_cluster
    - google_spanner_database
    - google_bigquery_dataset
    - google_bigtable_table
  when:
    - >-
      settings.backup_configuration.transaction_log_retention_days | continuous_backup_config.recovery_window_days falls
    - version_retention_period | max_time_travel_hours | change_stream_retention falls
  danger: shortens a database's history
  says: The older history of {it} is dropped, so a recovery reaches less far back
  harmless: The window gets longer.
  source: provider schema

- id: database-one-zone
  rule: safeguard-off
  types: [google_sql_database_instance, google_alloydb_instance]
  when: settings.availability_type | availability_type leaves REGIONAL
  danger: takes away a database's standby
  says: >-
    {it} loses its standby, and is down whenever its one zone is
  harmless: The instance stays regional.
  source: provider manual

- id: database-public-address
  rule: exposure
  types: [google_sql_database_instance, google_alloydb_instance]
  when: settings.ip_configuration.ipv4_enabled | network_config.enable_public_ip becomes true
  unless: settings.ip_configuration was unset and settings was set
  danger: gives a database a public address
  says: >-
    {it} gets an address on the internet
  safer: Keep the private address, and connect through the Auth Proxy from inside the network.
  harmless: The public address is taken away.
  source: provider manual

- id: database-open-network
  rule: exposure
  types: [google_sql_database_instance, google_alloydb_instance]
  actions: [create, update, replace]
  when: >-
    settings.ip_configuration.authorized_networks.value | network_config.authorized_external_networks.cidr_range gains
    /\/[0-7]$/
  danger: opens a database to the internet
  says: All or much of the internet can try to log in to {it}
  safer: List only the addresses that need it.
  harmless: The new range is narrow.
  source: provider schema

- id: database-tls-optional
  rule: safeguard-off
  types: [google_sql_database_instance, google_alloydb_instance]
  when:
    - >-
      settings.ip_configuration.ssl_mode | client_connection_config.ssl_config.ssl_mode falls
      ALLOW_UNENCRYPTED_AND_ENCRYPTED ENCRYPTED_ONLY TRUSTED_CLIENT_CERTIFICATE_REQUIRED
    - settings.connector_enforcement leaves REQUIRED
    - client_connection_config.require_connectors leaves true
  danger: weakens a database's connections
  says: >-
    {it} accepts connections that are less protected than it demanded before
  harmless: The demand gets stricter.
  source: provider schema

- id: alloydb-resize
  rule: downtime
  types: [google_alloydb_instance]
  when: machine_config.cpu_count | machine_config.machine_type changes and instance_type is not READ_POOL
  danger: restarts a database
  says: >-
    {it} restarts on another machine at the apply, and its connections drop
  safer: Apply it at a quiet time.
  harmless: The instance is a read pool.
  source: provider schema

- id: spanner-drop
  rule: data-loss
  types: [google_spanner_database]
  when: ddl gains /^\s*DROP\s+TABLE\s/ /\sDROP\s+COLUMN\s/
  danger: drops a table or a column
  says: A new statement of {it} runs at the apply, and deletes a table or a column with its data
  safer: Take a backup first.
  harmless: The new statements create something, or drop an index or a view.
  source: provider manual

- id: spanner-row-expiry
  rule: data-expiry
  types: [google_spanner_database]
  when: ddl gains /^\s*ALTER\s+TABLE\s+\S+\s+(ADD\s+ROW\s+DELETION\s+POLICY|ADD\s+TTL)\b/
  danger: expires a table's rows
  says: A new statement of {it} has a table's older rows deleted in the background
  harmless: The policy is part of a new table.
  source: provider schema

- id: bigtable-family-dropped
  rule: data-loss
  types: [google_bigtable_table]
  when: column_family.family loses
  danger: deletes a column family
  says: A column family of {it} is deleted at the apply, with all of its cells
  safer: Back the table up first.
  harmless: A family is added.
  source: provider source

- id: bigtable-collection
  rule: data-expiry
  types: [google_bigtable_gc_policy]
  actions: [create, update, replace]
  when:
    - >-
      gc_rules.rules.max_age | gc_rules.rules.max_version | gc_rules.rules.rules.max_age |
      gc_rules.rules.rules.max_version falls
    - max_age.duration | max_version.number falls
    - gc_rules.mode | mode becomes union and table was set
  unless: table is-new google_bigtable_table
  forever: [0, unset]
  danger: expires a table's cells
  says: Under {it}, the cells that are too old or have too many versions are deleted within about a week
  safer: Back the table up first.
  harmless: The table is new, or cells are kept longer.
  source: provider manual

- id: bigtable-cluster-removed
  rule: safeguard-off
  types: [google_bigtable_instance]
  when: cluster.cluster_id loses and cluster falls
  danger: removes a database's replica
  says: A cluster of {it} is deleted, with its copy of the data
  revert: none
  harmless: A cluster is added.
  source: provider schema

- id: firestore-ttl
  rule: data-expiry
  types: [google_firestore_field]
  actions: [create, update]
  when: ttl_config becomes set
  unless: database is-new google_firestore_database
  danger: expires a collection's documents
  says: Under {it}, every document with a past time in this field is deleted, usually within a day
  safer: Check that the field holds a time of expiry, and not one of creation.
  harmless: The database is new, or the policy is removed.
  source: provider manual

- id: redis-persistence-off
  rule: data-loss
  types: [google_redis_instance, google_redis_cluster, google_memorystore_instance]
  when: persistence_config.persistence_mode | persistence_config.mode leaves RDB AOF
  danger: switches off a cache's persistence
  says: >-
    {it} keeps no copy of its data on disk any more, and comes back empty after a failure
  harmless: Persistence is switched on.
  source: provider manual

- id: redis-auth-off
  rule: exposure
  types: [google_redis_instance, google_redis_cluster, google_memorystore_instance]
  when:
    - auth_enabled leaves true
    - authorization_mode becomes /DISABLED$/
  danger: takes the password off a cache
  says: Whoever reaches {it} on the network can read and write it without logging in
  harmless: Authentication is switched on.
  source: provider manual

- id: redis-auth-on
  rule: downtime
  types: [google_redis_instance]
  when: auth_enabled becomes true
  danger: locks clients out of a cache
  says: >-
    {it} refuses every new connection that does not send the password, and the password is not known before the apply
  revert: undoes
  note: true
  harmless: The setting stays.
  source: provider schema

- id: redis-resize
  rule: downtime
  types: [google_redis_instance]
  when:
    - memory_size_gb falls
    - maintenance_version changes and maintenance_version was set
  danger: interrupts a cache
  says: The connections to {it} drop at the apply, and it may lose keys
  safer: Apply it at a quiet time.
  harmless: The instance grows.
  source: provider schema

- id: redis-upgrade
  rule: irreversible
  types: [google_redis_instance, google_memorystore_instance]
  when: redis_version | engine_version upgrades 2
  danger: upgrades a cache for good
  says: >-
    {it} gets a new version at the apply, which drops its connections, and it cannot be downgraded
  harmless: The version stays.
  source: provider schema

- id: redis-no-replicas
  rule: safeguard-off
  types: [google_redis_cluster, google_memorystore_instance]
  when: replica_count leaves >0
  danger: takes away a cache's replicas
  says: >-
    {it} has no replica left to take over when a node fails
  harmless: A replica stays.
  source: provider schema
