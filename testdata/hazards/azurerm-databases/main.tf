variable "after" { type = bool }

locals {
  group = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop/providers"
}

resource "azurerm_postgresql_flexible_server" "database-restart" {
  for_each = var.after ? { risky = "GP_Standard_D4s_v3", harmless = "GP_Standard_D4s_v3" } : { risky = "GP_Standard_D2s_v3" }

  name                   = "shop1${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  version                = "15"
  sku_name               = each.value
}

resource "azurerm_mysql_flexible_server" "database-restart" {
  for_each = var.after ? { risky = "GP_Standard_D2ds_v4", harmless = "GP_Standard_D2ds_v4" } : { risky = "GP_Standard_D4ds_v4" }

  name                   = "shop2${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  sku_name               = each.value
}

resource "azurerm_mssql_database" "database-rescale" {
  for_each = var.after ? { risky = "S3", harmless = "S3" } : { risky = "S1" }

  name      = "shop3${each.key}"
  server_id = "${local.group}/Microsoft.Sql/servers/shop"
  sku_name  = each.value
}

resource "azurerm_postgresql_flexible_server" "database-upgrade" {
  for_each = var.after ? { risky = "16", harmless = "16" } : { risky = "14" }

  name                   = "shop4${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  sku_name               = "GP_Standard_D2s_v3"
  version                = each.value
}

resource "azurerm_mysql_flexible_server" "database-upgrade" {
  for_each = var.after ? { risky = "8.4", harmless = "8.4" } : { risky = "8.0.21" }

  name                   = "shop5${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  sku_name               = "GP_Standard_D2ds_v4"
  version                = each.value
}

resource "azurerm_mysql_flexible_server" "database-downgrade" {
  for_each = var.after ? { risky = "5.7", harmless = "5.7" } : { risky = "8.0.21" }

  name                   = "shop6${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  sku_name               = "GP_Standard_D2ds_v4"
  version                = each.value
}

resource "azurerm_postgresql_flexible_server" "database-failover" {
  for_each = var.after ? { risky = ["2", "1"], harmless = ["2", "1"] } : { risky = ["1", "2"] }

  name                   = "shop7${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  version                = "15"
  sku_name               = "GP_Standard_D2s_v3"
  zone                   = each.value[0]
  high_availability {
    mode                      = "ZoneRedundant"
    standby_availability_zone = each.value[1]
  }
}

resource "azurerm_postgresql_flexible_server_configuration" "database-parameter-restart" {
  for_each = var.after ? { risky = "400", harmless = "8192" } : { risky = "200", harmless = "4096" }

  server_id = "${local.group}/Microsoft.DBforPostgreSQL/flexibleServers/shop8${each.key}"
  name      = each.key == "risky" ? "max_connections" : "work_mem"
  value     = each.value
}

resource "azurerm_postgresql_flexible_server_configuration" "database-parameter-set" {
  for_each = var.after ? { risky = "shared_buffers", harmless = "work_mem" } : {}

  server_id = "${local.group}/Microsoft.DBforPostgreSQL/flexibleServers/shop9${each.key}"
  name      = each.value
  value     = "1024"
}

resource "azurerm_mysql_flexible_server_configuration" "database-plain-connections" {
  for_each = var.after ? { risky = "OFF", harmless = "ON" } : { risky = "ON", harmless = "OFF" }

  resource_group_name = "shop"
  server_name         = "shop10${each.key}"
  name                = "require_secure_transport"
  value               = each.value
}

resource "azurerm_postgresql_flexible_server" "replica-promotion" {
  for_each = var.after ? { risky = "None", harmless = "None" } : { risky = null, harmless = null }

  name                   = "shop11${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  version                = "15"
  sku_name               = "GP_Standard_D2s_v3"
  create_mode            = each.key == "risky" ? "Replica" : "Default"
  source_server_id       = "${local.group}/Microsoft.DBforPostgreSQL/flexibleServers/shop"
  replication_role       = each.value
}

resource "azurerm_mysql_flexible_server" "database-backup-window" {
  for_each = var.after ? { risky = 1, harmless = 35 } : { risky = 35, harmless = 1 }

  name                   = "shop12${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  sku_name               = "GP_Standard_D2ds_v4"
  backup_retention_days  = each.value
}

resource "azurerm_mssql_database" "database-backup-window" {
  for_each = var.after ? { risky = 7, harmless = 35 } : { risky = 35, harmless = 7 }

  name      = "shop13${each.key}"
  server_id = "${local.group}/Microsoft.Sql/servers/shop"
  short_term_retention_policy { retention_days = each.value }
}

resource "azurerm_cosmosdb_account" "database-backup-window" {
  for_each = var.after ? { risky = "Continuous7Days", harmless = "Continuous30Days" } : { risky = "Continuous30Days", harmless = "Continuous7Days" }

  name                = "shop14${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  offer_type          = "Standard"
  consistency_policy { consistency_level = "Session" }
  geo_location {
    location          = "westeurope"
    failover_priority = 0
  }
  backup {
    type = "Continuous"
    tier = each.value
  }
}

resource "azurerm_mssql_database" "database-long-term-backups" {
  for_each = var.after ? { risky = "PT0S", harmless = "P12M", harmless2 = "P6M" } : { risky = "P12M", harmless = "P1Y", harmless2 = "P1M" }

  name      = "shop15${each.key}"
  server_id = "${local.group}/Microsoft.Sql/servers/shop"
  long_term_retention_policy {
    weekly_retention  = "P4W"
    monthly_retention = each.value
  }
}

resource "azurerm_postgresql_flexible_server" "database-standby" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                   = "shop16${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  version                = "15"
  sku_name               = "GP_Standard_D2s_v3"
  dynamic "high_availability" {
    for_each = each.value ? [1] : []
    content { mode = "ZoneRedundant" }
  }
}

resource "azurerm_search_service" "database-standby" {
  for_each = var.after ? { risky = 1, harmless = 3 } : { risky = 3, harmless = 4 }

  name                = "shop17${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "standard"
  replica_count       = each.value
}

resource "azurerm_mssql_database" "zone-redundancy" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name           = "shop18${each.key}"
  server_id      = "${local.group}/Microsoft.Sql/servers/shop"
  sku_name       = "BC_Gen5_2"
  zone_redundant = each.value
}

resource "azurerm_cosmosdb_account" "automatic-failover" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                       = "shop19${each.key}"
  resource_group_name        = "shop"
  location                   = "westeurope"
  offer_type                 = "Standard"
  automatic_failover_enabled = each.value
  consistency_policy { consistency_level = "Session" }
  geo_location {
    location          = "westeurope"
    failover_priority = 0
  }
}

resource "azurerm_mssql_failover_group" "failover-group-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name      = "shop20${each.key}"
  server_id = "${local.group}/Microsoft.Sql/servers/shop"
  partner_server { id = "${local.group}/Microsoft.Sql/servers/spare" }
  read_write_endpoint_failover_policy { mode = "Manual" }
}

resource "azurerm_container_registry" "region-removed" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop21${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "Premium"
  dynamic "georeplications" {
    for_each = each.value ? [1] : []
    content { location = "northeurope" }
  }
}

resource "azurerm_cosmosdb_account" "cosmos-priority" {
  for_each = var.after ? { risky = ["westeurope", "eastus", "uksouth"], harmless = ["westeurope", "uksouth"] } : { risky = ["westeurope", "uksouth", "eastus"], harmless = ["westeurope"] }

  name                = "shop22${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  offer_type          = "Standard"
  dynamic "geo_location" {
    for_each = each.value
    content {
      location          = geo_location.value
      failover_priority = geo_location.key
    }
  }
  consistency_policy { consistency_level = "Session" }
}

resource "azurerm_cosmosdb_account" "cosmos-continuous-backup" {
  for_each = var.after ? { risky = "Continuous", harmless = "Continuous" } : { risky = "Periodic" }

  name                = "shop23${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  offer_type          = "Standard"
  consistency_policy { consistency_level = "Session" }
  geo_location {
    location          = "westeurope"
    failover_priority = 0
  }
  backup { type = each.value }
}

resource "azurerm_cosmosdb_sql_container" "cosmos-ttl" {
  for_each = var.after ? { risky = 3600, harmless = -1, harmless2 = -1 } : { risky = null, harmless = 3600, harmless2 = null }

  name                = "shop24${each.key}"
  resource_group_name = "shop"
  account_name        = "shop"
  database_name       = "shop"
  partition_key_paths = ["/id"]
  default_ttl         = each.value
}

resource "azurerm_cosmosdb_mongo_collection" "cosmos-ttl" {
  for_each = var.after ? { risky = 60, harmless = 86400 } : { risky = 86400, harmless = 60 }

  name                = "shop25${each.key}"
  resource_group_name = "shop"
  account_name        = "shop"
  database_name       = "shop"
  default_ttl_seconds = each.value
}

resource "azurerm_kusto_database" "kusto-retention" {
  for_each = var.after ? { risky = "P31D", harmless = "P365D" } : { risky = "P365D", harmless = "P31D" }

  name                = "shop26${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  cluster_name        = "shop"
  soft_delete_period  = each.value
}

resource "azurerm_mssql_database" "database-encryption" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                                = "shop27${each.key}"
  server_id                           = "${local.group}/Microsoft.Sql/servers/shop"
  sku_name                            = "DW100c"
  transparent_data_encryption_enabled = each.value
}

resource "azurerm_redis_cache" "redis-tier" {
  for_each = var.after ? { risky = "Standard", harmless = "Standard" } : { risky = "Basic" }

  name                = "shop28${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  capacity            = 1
  family              = "C"
  sku_name            = each.value
}

resource "azurerm_redis_cache" "redis-basic-resize" {
  for_each = var.after ? { risky = 2, harmless = 2 } : { risky = 1, harmless = 1 }

  name                = "shop29${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  family              = "C"
  sku_name            = each.key == "risky" ? "Basic" : "Standard"
  capacity            = each.value
}

resource "azurerm_redis_cache" "redis-shrinks" {
  for_each = var.after ? { risky = 1, harmless = 3 } : { risky = 3, harmless = 1 }

  name                = "shop30${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  family              = "C"
  sku_name            = "Standard"
  capacity            = each.value
}

resource "azurerm_redis_cache" "redis-persistence" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop31${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  capacity            = 1
  sku_name            = "Premium"
  family              = "P"
  redis_configuration { aof_backup_enabled = each.value }
}

resource "azurerm_redis_cache" "redis-tier-skipped" {
  for_each = var.after ? { risky = "Premium", harmless = "Premium" } : { risky = "Basic" }

  name                = "shop32${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  capacity            = 1
  sku_name            = each.value
  family              = each.value == "Premium" ? "P" : "C"
}

resource "azurerm_cosmosdb_sql_container" "throughput-cut" {
  for_each = var.after ? { risky = 400, harmless = 800 } : { risky = 10000, harmless = 1000 }

  name                = "shop33${each.key}"
  resource_group_name = "shop"
  account_name        = "shop"
  database_name       = "shop"
  partition_key_paths = ["/id"]
  throughput          = each.value
}

resource "azurerm_storage_share" "size-limit-cut" {
  for_each = var.after ? { risky = 50, harmless = 400 } : { risky = 500, harmless = 500 }

  name               = "shop34${each.key}"
  storage_account_id = "${local.group}/Microsoft.Storage/storageAccounts/shop${each.key}"
  quota              = each.value
}

resource "azurerm_mssql_database" "size-limit-cut" {
  for_each = var.after ? { risky = 10, harmless = 250 } : { risky = 250, harmless = 10 }

  name        = "shop35${each.key}"
  server_id   = "${local.group}/Microsoft.Sql/servers/shop"
  sku_name    = "S3"
  max_size_gb = each.value
}
