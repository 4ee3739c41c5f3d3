- id: database-restart
  rule: downtime
  types:
    - azurerm_postgresql_flexible_server
    - azurerm_mysql_flexible_server
    - azurerm_postgresql_server
    - azurerm_cosmosdb_postgresql_cluster
  when: sku_name | coordinator_vcore_count | node_vcores changes
  danger: restarts a database
  says: "{it} restarts on the new size at the apply, and its connections drop"
  safer: Apply it when a short outage is acceptable.
  harmless: The server is new.
  source: Azure manual on compute and storage

- id: database-rescale
  rule: downtime
  types: [azurerm_mssql_database, azurerm_mssql_elasticpool, azurerm_mssql_managed_instance]
  when: sku_name | sku.name | sku.capacity | vcores changes
  note: true
  danger: briefly drops a database's connections
  says: "{it} is rescaled online, and its connections drop for a moment at the end"
  harmless: The database is new.
  source: provider schema

- id: database-upgrade
  rule: irreversible
  types:
    - azurerm_postgresql_flexible_server
    - azurerm_mysql_flexible_server
    - azurerm_cosmosdb_postgresql_cluster
    - azurerm_mongo_cluster
  when: version | sql_version upgrades 2
  danger: upgrades a database's major version
  says: "{it} is upgraded in place at the apply, may be down meanwhile, and cannot go back to the old version"
  safer: Try the upgrade on a restored copy first.
  harmless: The server is new.
  source: provider manual

- id: database-downgrade
  rule: will-fail
  types: [azurerm_mysql_flexible_server]
  when: version downgrades 2
  danger: downgrades a database, which Azure refuses
  says: The apply fails at {it}, because a server's version cannot go down
  harmless: The server is new.
  source: provider schema

- id: database-failover
  rule: downtime
  types: [azurerm_postgresql_flexible_server, azurerm_mysql_flexible_server]
  when: zone changes and zone is filled and zone is @high_availability.0.standby_availability_zone
  danger: fails a database over
  says: "{it} fails over to its standby at the apply, and its connections drop"
  safer: If Azure has failed it over by itself, swap the two zones, or put both in `ignore_changes` if the block is yours.
  harmless: The server stays in its zone.
  source: provider manual

- id: database-parameter-restart
  rule: downtime
  types: [azurerm_postgresql_flexible_server_configuration]
  when: >-
    value changes and name is
    /^(shared_(buffers|preload_libraries)|wal_(level|buffers)|huge_pages|autovacuum_max_workers)$/
    /^max_(connections|worker_processes|wal_senders|replication_slots|prepared_transactions|locks_per_transaction)$/
    /^track_(activity_query_size|commit_timestamp)$/
  danger: restarts a database
  says: "{it} is a static parameter, so by default the provider restarts the server at the apply"
  safer: Apply it when a short outage is acceptable.
  harmless: The parameter is dynamic.
  source: provider source

- id: database-parameter-set
  rule: downtime
  types: [azurerm_postgresql_flexible_server_configuration]
  actions: [create, delete]
  when: >-
    name is /^(shared_(buffers|preload_libraries)|wal_(level|buffers)|huge_pages|autovacuum_max_workers)$/
    /^max_(connections|worker_processes|wal_senders|replication_slots|prepared_transactions|locks_per_transaction)$/
    /^track_(activity_query_size|commit_timestamp)$/
  unless:
    - server_id is-new azurerm_postgresql_flexible_server
    - server_id is-gone azurerm_postgresql_flexible_server
  danger: restarts a database
  says: "{it} is a static parameter, so by default the provider restarts the server at the apply"
  safer: Apply it when a short outage is acceptable.
  harmless: The parameter is dynamic, or its server comes or goes with it.
  source: provider source

- id: database-plain-connections
  rule: safeguard-off
  types: [azurerm_postgresql_flexible_server_configuration, azurerm_mysql_flexible_server_configuration]
  actions: [create, update]
  when: value becomes off and name is require_secure_transport
  danger: lets a database take unencrypted connections
  says: With {it}, the server takes connections without TLS
  harmless: TLS is required.
  source: provider schema

- id: replica-promotion
  rule: irreversible
  types: [azurerm_postgresql_flexible_server, azurerm_mysql_flexible_server]
  when: replication_role becomes None and create_mode is Replica
  danger: promotes a replica for good
  says: "{it} stops following its source, and cannot become a replica again"
  harmless: The server is no replica.
  source: provider manual

- id: database-backup-window
  rule: safeguard-off
  types:
    - azurerm_postgresql_flexible_server
    - azurerm_mysql_flexible_server
    - azurerm_postgresql_server
    - azurerm_mssql_database
    - azurerm_mssql_managed_database
    - azurerm_cosmosdb_account
    - azurerm_oracle_autonomous_database
  when:
    - >-
      backup_retention_days | short_term_retention_policy.retention_days | short_term_retention_days |
      backup_retention_period_in_days falls
    - backup.retention_in_hours falls and backup.type is Periodic
    - backup.tier falls Continuous7Days Continuous30Days
  danger: shortens how far back a database can be restored
  says: "{it} loses its older backups, so a restore reaches less far back"
  revert: loses
  harmless: Backups are kept longer.
  source: provider manual

- id: database-long-term-backups
  rule: safeguard-off
  types: [azurerm_mssql_database, azurerm_mssql_managed_database]
  when: >-
    long_term_retention_policy.weekly_retention | long_term_retention_policy.monthly_retention |
    long_term_retention_policy.yearly_retention falls-by 5%
  danger: cuts a database's long-term backups
  says: Future long-term backups of {it} are kept for less time, or not taken at all
  harmless: They are kept longer, or the same period is written in another unit.
  source: provider manual

- id: database-standby
  rule: safeguard-off
  types:
    - azurerm_postgresql_flexible_server
    - azurerm_mysql_flexible_server
    - azurerm_cosmosdb_postgresql_cluster
    - azurerm_mongo_cluster
    - azurerm_managed_redis
    - azurerm_mssql_elasticpool
    - azurerm_search_service
  when:
    - high_availability.mode leaves filled
    - ha_enabled | high_availability_enabled leaves true
    - high_availability_mode becomes Disabled
    - high_availability_replica_count leaves >0
    - replica_count leaves >1
  danger: removes a database's standby
  says: "{it} loses its standby, so a failure or maintenance takes it down"
  harmless: A standby is added.
  source: provider manual

- id: zone-redundancy
  rule: safeguard-off
  types:
    - azurerm_mssql_database
    - azurerm_mssql_elasticpool
    - azurerm_mssql_managed_instance
    - azurerm_postgresql_flexible_server
    - azurerm_mysql_flexible_server
    - azurerm_cosmosdb_account
    - azurerm_service_plan
    - azurerm_app_service_plan
  when:
    - zone_redundant | zone_redundant_enabled | zone_balancing_enabled leaves true
    - high_availability.mode leaves ZoneRedundant and high_availability.mode is SameZone
    - geo_location.zone_redundant leaves true and geo_location.location is set
  danger: switches off zone redundancy
  says: "{it} is no longer spread over zones, so the outage of one can take it down"
  harmless: Zone redundancy is switched on.
  source: provider manual

- id: automatic-failover
  rule: safeguard-off
  types: [azurerm_cosmosdb_account, azurerm_mssql_failover_group, azurerm_mssql_managed_instance_failover_group]
  when:
    - automatic_failover_enabled leaves true
    - read_write_endpoint_failover_policy.mode leaves Automatic
  danger: switches off automatic failover
  says: If the primary region of {it} fails, writes stop until someone fails it over
  harmless: Automatic failover is switched on.
  source: provider manual

- id: failover-group-deleted
  rule: downtime
  types:
    - azurerm_mssql_failover_group
    - azurerm_mssql_managed_instance_failover_group
    - azurerm_postgresql_flexible_server_virtual_endpoint
  actions: [delete]
  danger: removes a database's failover endpoint
  says: Clients that connect through the host names of {it} are cut off at the apply
  revert: none
  harmless: The group is added.
  source: provider schema

- id: region-removed
  rule: safeguard-off
  types: [azurerm_cosmosdb_account, azurerm_container_registry, azurerm_app_configuration]
  when: geo_location.location | georeplications.location | replica.location loses
  danger: removes a regional replica
  says: "{it} loses its replica in a region, and the clients there must use another"
  harmless: A region is added.
  source: provider manual

- id: cosmos-priority
  rule: downtime
  types: [azurerm_cosmosdb_account]
  when: geo_location.failover_priority changes and geo_location.location was set and geo_location.location is set
  danger: rebuilds a Cosmos DB region
  says: A region of {it} whose priority changes is removed and provisioned again, and serves nothing meanwhile
  harmless: A region is added after the others.
  source: provider manual

- id: cosmos-continuous-backup
  rule: irreversible
  types: [azurerm_cosmosdb_account]
  when: backup.type leaves Periodic and backup.type is Continuous
  danger: moves an account to continuous backups for good
  says: "{it} moves to continuous backups, and only a new account can have periodic ones again"
  harmless: The account is new.
  source: provider manual

- id: cosmos-ttl
  rule: data-expiry
  types:
    - azurerm_cosmosdb_sql_container
    - azurerm_cosmosdb_gremlin_graph
    - azurerm_cosmosdb_cassandra_table
    - azurerm_cosmosdb_mongo_collection
  when:
    - default_ttl | default_ttl_seconds falls
    - analytical_storage_ttl falls and analytical_storage_ttl was filled
  forever: [-1, 0, unset]
  danger: expires a container's items
  says: Items in {it} that were last written longer ago than the new time to live expire at the apply
  safer: Export what must be kept first.
  harmless: The container is new, or items live longer.
  source: provider manual

- id: kusto-retention
  rule: data-expiry
  types: [azurerm_kusto_database]
  when: soft_delete_period falls
  forever: [unset]
  danger: shortens how long a database keeps data
  says: The older data in {it} drops out of queries and is deleted
  safer: Export what must be kept first.
  harmless: Data is kept longer.
  source: provider manual

- id: database-encryption
  rule: safeguard-off
  types: [azurerm_mssql_database]
  when: transparent_data_encryption_enabled leaves true
  danger: switches off a database's encryption
  says: The files of {it} are no longer encrypted at rest
  harmless: Encryption is switched on.
  source: provider manual

- id: redis-tier
  rule: irreversible
  types: [azurerm_redis_cache]
  when: sku_name rises Basic Standard Premium
  unless: sku_name was Basic and sku_name is Premium
  danger: moves a cache to a tier that it cannot leave
  says: "{it} moves to a higher tier, and going back down replaces it with an empty cache"
  harmless: The cache grows within its tier.
  source: provider manual

- id: redis-basic-resize
  rule: downtime
  types: [azurerm_redis_cache]
  when: capacity changes and sku_name is Basic
  danger: empties a cache
  says: "{it} has one node, so it is down while it is resized and comes back empty"
  harmless: The cache has a replica, as in the Standard and Premium tiers.
  source: Azure manual, "Scale an Azure Cache for Redis instance"

- id: redis-shrinks
  rule: downtime
  types: [azurerm_redis_cache]
  when: capacity | shard_count falls and sku_name is @sku_name and sku_name is not Basic
  danger: shrinks a cache
  says: "{it} drops its connections as it shrinks, and evicts the keys that no longer fit"
  safer: Check first that the memory in use fits the new size.
  harmless: The cache grows.
  source: Azure manual, "Scale an Azure Cache for Redis instance"

- id: redis-persistence
  rule: safeguard-off
  types: [azurerm_redis_cache]
  when: redis_configuration.rdb_backup_enabled | redis_configuration.aof_backup_enabled leaves true
  unless: redis_configuration.rdb_backup_enabled | redis_configuration.aof_backup_enabled is true
  danger: switches off a cache's persistence
  says: "{it} no longer saves its data, and starts empty if its nodes fail"
  harmless: Persistence is switched on, or changes its kind.
  source: provider manual

- id: redis-tier-skipped
  rule: will-fail
  types: [azurerm_redis_cache]
  when: sku_name becomes Premium and sku_name was Basic
  danger: skips a cache's tier, which Azure refuses
  says: The apply fails at {it}, because a Basic cache must become Standard before it can become Premium
  harmless: The cache moves up one tier.
  source: Azure manual, "Scale an Azure Cache for Redis instance"

- id: throughput-cut
  rule: downtime
  types:
    - azurerm_cosmosdb_sql_database
    - azurerm_cosmosdb_sql_container
    - azurerm_cosmosdb_mongo_database
    - azurerm_cosmosdb_mongo_collection
    - azurerm_cosmosdb_cassandra_keyspace
    - azurerm_cosmosdb_cassandra_table
    - azurerm_cosmosdb_gremlin_database
    - azurerm_cosmosdb_gremlin_graph
    - azurerm_cosmosdb_table
  when: >-
    throughput | autoscale_settings.max_throughput falls-by 75% and throughput | autoscale_settings.max_throughput is >0
  danger: cuts a database's throughput
  says: "{it} keeps a quarter of its throughput at most, and requests beyond that are throttled"
  revert: undoes
  harmless: More than a quarter stays.
  source: provider schema

- id: size-limit-cut
  rule: downtime
  types:
    - azurerm_mssql_database
    - azurerm_mssql_elasticpool
    - azurerm_mssql_managed_instance
    - azurerm_storage_share
    - azurerm_netapp_volume
  when: >-
    max_size_gb | storage_size_in_gb | quota | storage_quota_in_gb falls-by 50% and max_size_gb | storage_size_in_gb |
    quota | storage_quota_in_gb is >0
  danger: cuts how much a store may hold
  says: If {it} holds more than its new limit, either the apply or its next writes fail
  revert: undoes
  safer: Check first how much it holds.
  harmless: More than half of the limit stays.
  source: provider schema
