variable "after" { type = bool }

locals {
  side = var.after ? "after" : "before"
}

resource "google_sql_database_instance" "sql-restart" {
  for_each = toset(["harmful", "harmless"])

  name             = "sql-restart-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier              = var.after ? "db-custom-4-15360" : "db-custom-2-7680"
    activation_policy = each.key == "harmful" ? "ALWAYS" : "NEVER"
  }
}

resource "google_sql_database_instance" "sql-safeguard-restart" {
  for_each = {
    harmful  = { before = "ZONAL", after = "REGIONAL" }
    harmless = { before = "ZONAL", after = "ZONAL" }
  }

  name             = "sql-safeguard-restar-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier              = "db-custom-2-7680"
    availability_type = each.value[local.side]
    user_labels       = var.after ? { team = "b" } : { team = "a" }
  }
}

resource "google_sql_database_instance" "sql-flag-restart" {
  for_each = toset(["harmful", "harmless"])

  name             = "sql-flag-restart-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier = "db-custom-2-7680"
    database_flags {
      name  = each.key == "harmful" ? "max_connections" : "log_min_duration_statement"
      value = var.after ? "500" : "100"
    }
  }
}

resource "google_sql_database_instance" "database-stopped" {
  for_each = {
    harmful  = { before = "ALWAYS", after = "NEVER" }
    harmless = { before = "NEVER", after = "ALWAYS" }
  }

  name             = "database-stopped-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier              = "db-custom-2-7680"
    activation_policy = each.value[local.side]
  }
}

resource "google_sql_database_instance" "database-major-upgrade" {
  for_each = toset(["harmful", "harmless"])

  name             = "database-major-upgra-${each.key}"
  database_version = var.after ? (each.key == "harmful" ? "POSTGRES_16" : "POSTGRES_15") : "POSTGRES_15"
  settings {
    tier        = "db-custom-2-7680"
    user_labels = var.after ? { team = "b" } : { team = "a" }
  }
}

resource "google_sql_database_instance" "database-downgrade" {
  for_each = toset(["harmful", "harmless"])

  name             = "database-downgrade-${each.key}"
  database_version = var.after ? (each.key == "harmful" ? "MYSQL_5_7" : "MYSQL_8_0") : "MYSQL_8_0"
  settings {
    tier        = "db-custom-2-7680"
    user_labels = var.after ? { team = "b" } : { team = "a" }
  }
}

resource "google_sql_database_instance" "sql-restore" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name             = "sql-restore-${each.key}"
  database_version = "POSTGRES_15"
  settings { tier = "db-custom-2-7680" }
  dynamic "restore_backup_context" {
    for_each = each.value[local.side] ? [1] : []
    content {
      backup_run_id = 1700000000
    }
  }
}

resource "google_sql_database_instance" "sql-disk-grows" {
  for_each = {
    harmful  = { before = 100, after = 200 }
    harmless = { before = 100, after = 100 }
  }

  name             = "sql-disk-grows-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier        = "db-custom-2-7680"
    disk_size   = each.value[local.side]
    user_labels = var.after ? { team = "b" } : { team = "a" }
  }
}

resource "google_sql_database_instance" "sql-auto-upgrade" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = false, after = false }
  }

  name             = "sql-auto-upgrade-${each.key}"
  database_version = "MYSQL_8_0_35"
  settings {
    tier                 = "db-custom-2-7680"
    auto_upgrade_enabled = each.value[local.side]
    user_labels          = var.after ? { team = "b" } : { team = "a" }
  }
}

resource "google_sql_database_instance" "sql-replica-promoted" {
  for_each = {
    harmful  = { before = "READ_REPLICA_INSTANCE", after = "CLOUD_SQL_INSTANCE" }
    harmless = { before = "READ_REPLICA_INSTANCE", after = "READ_REPLICA_INSTANCE" }
  }

  name             = "sql-replica-promoted-${each.key}"
  database_version = "POSTGRES_15"
  instance_type    = each.value[local.side]
  settings {
    tier        = "db-custom-2-7680"
    user_labels = var.after ? { team = "b" } : { team = "a" }
  }
}

resource "google_sql_database_instance" "database-backups-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name             = "database-backups-off-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier = "db-custom-2-7680"
    backup_configuration { enabled = each.value[local.side] }
  }
}

resource "google_firestore_database" "database-recovery-off" {
  for_each = {
    harmful  = { before = "POINT_IN_TIME_RECOVERY_ENABLED", after = "POINT_IN_TIME_RECOVERY_DISABLED" }
    harmless = { before = "POINT_IN_TIME_RECOVERY_DISABLED", after = "POINT_IN_TIME_RECOVERY_ENABLED" }
  }

  name                              = "database-recovery-of-${each.key}"
  location_id                       = "nam5"
  type                              = "FIRESTORE_NATIVE"
  point_in_time_recovery_enablement = each.value[local.side]
}

resource "google_sql_database_instance" "sql-last-backup-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name             = "sql-last-backup-off-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier                     = "db-custom-2-7680"
    retain_backups_on_delete = each.value[local.side]
  }
}

resource "google_sql_database_instance" "database-backup-retention" {
  for_each = {
    harmful  = { before = 30, after = 3 }
    harmless = { before = 3, after = 30 }
  }

  name             = "database-backup-rete-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier = "db-custom-2-7680"
    backup_configuration {
      enabled = true
      backup_retention_settings { retained_backups = each.value[local.side] }
    }
  }
}

resource "google_spanner_database" "database-recovery-window" {
  for_each = {
    harmful  = { before = "7d", after = "1h" }
    harmless = { before = "1h", after = "7d" }
  }

  name                     = "database-recovery-wi-${each.key}"
  instance                 = "main"
  version_retention_period = each.value[local.side]
}

resource "google_alloydb_instance" "database-one-zone" {
  for_each = {
    harmful  = { before = "REGIONAL", after = "ZONAL" }
    harmless = { before = "ZONAL", after = "REGIONAL" }
  }

  instance_id       = "database-one-zone-${each.key}"
  cluster           = "projects/shop/locations/us-central1/clusters/main"
  instance_type     = "PRIMARY"
  availability_type = each.value[local.side]
}

resource "google_sql_database_instance" "database-public-address" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  name             = "database-public-addr-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier = "db-custom-2-7680"
    ip_configuration {
      private_network = "projects/shop/global/networks/main"
      ipv4_enabled    = each.value[local.side]
    }
  }
}

resource "google_sql_database_instance" "database-open-network" {
  for_each = {
    harmful  = { before = "203.0.113.0/24", after = "0.0.0.0/0" }
    harmless = { before = "203.0.113.0/24", after = "198.51.100.7/32" }
  }

  name             = "database-open-networ-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier = "db-custom-2-7680"
    ip_configuration {
      authorized_networks { value = each.value[local.side] }
    }
  }
}

resource "google_sql_database_instance" "database-tls-optional" {
  for_each = {
    harmful  = { before = "ENCRYPTED_ONLY", after = "ALLOW_UNENCRYPTED_AND_ENCRYPTED" }
    harmless = { before = "ALLOW_UNENCRYPTED_AND_ENCRYPTED", after = "ENCRYPTED_ONLY" }
  }

  name             = "database-tls-optiona-${each.key}"
  database_version = "POSTGRES_15"
  settings {
    tier = "db-custom-2-7680"
    ip_configuration { ssl_mode = each.value[local.side] }
  }
}

resource "google_alloydb_instance" "alloydb-resize" {
  for_each = toset(["harmful", "harmless"])

  instance_id   = "alloydb-resize-${each.key}"
  cluster       = "projects/shop/locations/us-central1/clusters/main"
  instance_type = each.key == "harmful" ? "PRIMARY" : "READ_POOL"
  machine_config { cpu_count = var.after ? 4 : 2 }
}

resource "google_spanner_database" "spanner-drop" {
  for_each = toset(["harmful", "harmless"])

  name     = "spanner-drop-${each.key}"
  instance = "main"
  ddl      = concat(["CREATE TABLE orders (id INT64) PRIMARY KEY (id)"], var.after ? [each.key == "harmful" ? "DROP TABLE orders" : "DROP INDEX by_day"] : [])
}

resource "google_spanner_database" "spanner-row-expiry" {
  for_each = toset(["harmful", "harmless"])

  name     = "spanner-row-expiry-${each.key}"
  instance = "main"
  ddl      = concat(["CREATE TABLE orders (id INT64, at TIMESTAMP) PRIMARY KEY (id)"], var.after ? ["ALTER TABLE orders ADD ${each.key == "harmful" ? "ROW DELETION POLICY (OLDER_THAN(at, INTERVAL 30 DAY))" : "COLUMN note STRING(99)"}"] : [])
}

resource "google_bigtable_table" "bigtable-family-dropped" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name          = "bigtable-family-drop-${each.key}"
  instance_name = "main"
  column_family { family = "orders" }
  dynamic "column_family" {
    for_each = each.value[local.side] ? [1] : []
    content {
      family = "history"
    }
  }
}

resource "google_bigtable_gc_policy" "bigtable-collection" {
  for_each = {
    harmful  = { before = jsonencode({ rules = [{ max_age = "720h" }] }), after = jsonencode({ rules = [{ max_age = "24h" }] }) }
    harmless = { before = jsonencode({ rules = [{ max_age = "24h" }] }), after = jsonencode({ rules = [{ max_age = "720h" }] }) }
  }

  instance_name = "main"
  table         = "bigtable-collection-${each.key}"
  column_family = "events"
  gc_rules      = each.value[local.side]
}

resource "google_bigtable_instance" "bigtable-cluster-removed" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = false, after = true }
  }

  name = "bigtable-cluster-rem-${each.key}"
  cluster {
    cluster_id = "orders-a"
    zone       = "us-central1-a"
    num_nodes  = 1
  }
  dynamic "cluster" {
    for_each = each.value[local.side] ? [1] : []
    content {
      cluster_id = "orders-b"
      zone       = "us-central1-b"
      num_nodes  = 1
    }
  }
}

resource "google_firestore_field" "firestore-ttl" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = true, after = false }
  }

  collection = "firestore-ttl-${each.key}"
  field      = "created"
  dynamic "ttl_config" {
    for_each = each.value[local.side] ? [1] : []
    content {}
  }
}

resource "google_redis_instance" "redis-persistence-off" {
  for_each = {
    harmful  = { before = "RDB", after = "DISABLED" }
    harmless = { before = "DISABLED", after = "RDB" }
  }

  name           = "redis-persistence-of-${each.key}"
  memory_size_gb = 4
  persistence_config {
    rdb_snapshot_period = "ONE_HOUR"
    persistence_mode    = each.value[local.side]
  }
}

resource "google_redis_instance" "redis-auth-off" {
  for_each = {
    harmful  = { before = true, after = false }
    harmless = { before = true, after = true }
  }

  name           = "redis-auth-off-${each.key}"
  memory_size_gb = 4
  auth_enabled   = each.value[local.side]
  display_name   = var.after ? "Sessions" : "Cache"
}

resource "google_redis_instance" "redis-auth-on" {
  for_each = {
    harmful  = { before = false, after = true }
    harmless = { before = false, after = false }
  }

  name           = "redis-auth-on-${each.key}"
  memory_size_gb = 4
  auth_enabled   = each.value[local.side]
  display_name   = var.after ? "Sessions" : "Cache"
}

resource "google_redis_instance" "redis-resize" {
  for_each = {
    harmful  = { before = 16, after = 4 }
    harmless = { before = 4, after = 16 }
  }

  name           = "redis-resize-${each.key}"
  memory_size_gb = each.value[local.side]
  tier           = "STANDARD_HA"
}

resource "google_redis_instance" "redis-upgrade" {
  for_each = {
    harmful  = { before = "REDIS_6_X", after = "REDIS_7_2" }
    harmless = { before = "REDIS_6_X", after = "REDIS_6_X" }
  }

  name           = "redis-upgrade-${each.key}"
  memory_size_gb = 4
  redis_version  = each.value[local.side]
  display_name   = var.after ? "Sessions" : "Cache"
}

resource "google_redis_cluster" "redis-no-replicas" {
  for_each = {
    harmful  = { before = 2, after = 0 }
    harmless = { before = 2, after = 1 }
  }

  name          = "redis-no-replicas-${each.key}"
  shard_count   = 3
  replica_count = each.value[local.side]
  psc_configs { network = "projects/shop/global/networks/main" }
}
