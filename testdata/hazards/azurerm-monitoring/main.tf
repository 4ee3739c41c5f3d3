variable "after" { type = bool }

locals {
  group = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop/providers"
}

resource "azurerm_log_analytics_workspace" "log-retention" {
  for_each = var.after ? { risky = 30, harmless = 365 } : { risky = 365, harmless = 30 }

  name                = "shop1${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  retention_in_days   = each.value
}

resource "azurerm_application_insights" "log-retention" {
  for_each = var.after ? { risky = 90, harmless = 730 } : { risky = 730, harmless = 90 }

  name                = "shop2${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  application_type    = "web"
  retention_in_days   = each.value
}

resource "azurerm_log_analytics_workspace_table" "log-retention" {
  for_each = var.after ? { risky = [90, 90], harmless = [30, 730] } : { risky = [90, 730], harmless = [90, 730] }

  name                    = "shop3${each.key}"
  workspace_id            = "${local.group}/Microsoft.OperationalInsights/workspaces/shop"
  retention_in_days       = each.value[0]
  total_retention_in_days = each.value[1]
}

resource "azurerm_mssql_server_extended_auditing_policy" "audit-retention" {
  for_each = var.after ? { risky = 30, harmless = 0 } : { risky = 0, harmless = 30 }

  server_id         = "${local.group}/Microsoft.Sql/servers/shop4${each.key}"
  retention_in_days = each.value
}

resource "azurerm_network_watcher_flow_log" "audit-retention" {
  for_each = var.after ? { risky = 7, harmless = 90 } : { risky = 90, harmless = 7 }

  name                 = "shop5${each.key}"
  resource_group_name  = "shop"
  enabled              = true
  network_watcher_name = "shop"
  storage_account_id   = "${local.group}/Microsoft.Storage/storageAccounts/shop${each.key}"
  target_resource_id   = "${local.group}/Microsoft.Network/virtualNetworks/shop"
  retention_policy {
    enabled = true
    days    = each.value
  }
}

resource "azurerm_log_analytics_workspace" "log-cap" {
  for_each = var.after ? { risky = 1, harmless = -1 } : { risky = -1, harmless = 1 }

  name                = "shop6${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  daily_quota_gb      = each.value
}

resource "azurerm_mssql_server_extended_auditing_policy" "audit-off" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  server_id = "${local.group}/Microsoft.Sql/servers/shop7${each.key}"
  enabled   = each.value
}

resource "azurerm_monitor_diagnostic_setting" "log-category-dropped" {
  for_each = var.after ? { risky = ["AzurePolicyEvaluationDetails"], harmless = ["AuditEvent", "AzurePolicyEvaluationDetails"], harmless2 = ["allLogs"] } : { risky = ["AuditEvent", "AzurePolicyEvaluationDetails"], harmless = ["AuditEvent"], harmless2 = ["AuditEvent", "AzurePolicyEvaluationDetails"] }

  name                       = "shop8${each.key}"
  target_resource_id         = "${local.group}/Microsoft.KeyVault/vaults/shop8${each.key}"
  log_analytics_workspace_id = "${local.group}/Microsoft.OperationalInsights/workspaces/shop"
  dynamic "enabled_log" {
    for_each = each.value
    content {
      category       = enabled_log.value == "allLogs" ? null : enabled_log.value
      category_group = enabled_log.value == "allLogs" ? "allLogs" : null
    }
  }
}

resource "azurerm_monitor_diagnostic_setting" "diagnostics-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name                       = "shop9${each.key}"
  target_resource_id         = "${local.group}/Microsoft.KeyVault/vaults/shop9${each.key}"
  log_analytics_workspace_id = "${local.group}/Microsoft.OperationalInsights/workspaces/shop"
  enabled_log { category = "AuditEvent" }
}

resource "azurerm_mssql_server_extended_auditing_policy" "audit-deleted" {
  for_each = var.after ? {} : { risky = true, harmless = false }

  server_id = "${local.group}/Microsoft.Sql/servers/shop10${each.key}"
  enabled   = each.value
}

resource "azurerm_monitor_action_group" "alert-disabled" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop11${each.key}"
  resource_group_name = "shop"
  short_name          = "oncall"
  enabled             = each.value
}

resource "azurerm_monitor_autoscale_setting" "autoscale-disabled" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop12${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  target_resource_id  = "${local.group}/Microsoft.Web/serverFarms/${each.key}"
  enabled             = each.value
  profile {
    name = "usual"
    capacity {
      default = 2
      minimum = 2
      maximum = 8
    }
  }
}
