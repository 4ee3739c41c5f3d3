variable "after" { type = bool }

locals {
  group = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop/providers"
}

resource "azurerm_storage_account" "public-network" {
  for_each = var.after ? { risky = true, harmless = true } : { risky = false, harmless = false }

  name                          = "shop1${each.key}"
  resource_group_name           = "shop"
  location                      = "westeurope"
  account_tier                  = "Standard"
  account_replication_type      = "LRS"
  public_network_access_enabled = each.value
  network_rules { default_action = each.key == "risky" ? "Allow" : "Deny" }
}

resource "azurerm_mssql_server" "public-network" {
  for_each = var.after ? { risky = true, harmless = false } : { risky = false, harmless = true }

  name                          = "shop2${each.key}"
  resource_group_name           = "shop"
  location                      = "westeurope"
  version                       = "12.0"
  administrator_login           = "app"
  administrator_login_password  = "not-a-real-Passw0rd"
  public_network_access_enabled = each.value
}

resource "azurerm_app_configuration" "public-network" {
  for_each = var.after ? { risky = "Enabled", harmless = "Disabled" } : { risky = "Disabled", harmless = "Enabled" }

  name                  = "shop3${each.key}"
  resource_group_name   = "shop"
  location              = "westeurope"
  public_network_access = each.value
}

resource "azurerm_key_vault" "network-default-allow" {
  for_each = var.after ? { risky = "Allow", harmless = "Allow" } : { risky = "Deny", harmless = "Deny" }

  name                          = "shop4${each.key}"
  resource_group_name           = "shop"
  location                      = "westeurope"
  sku_name                      = "standard"
  tenant_id                     = "00000000-0000-0000-0000-000000000001"
  public_network_access_enabled = each.key == "risky"
  network_acls {
    bypass         = "None"
    default_action = each.value
  }
}

resource "azurerm_storage_account" "network-default-allow" {
  for_each = var.after ? { risky = "Allow", harmless = "Deny" } : { risky = "Deny", harmless = "Allow" }

  name                     = "shop5${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  network_rules { default_action = each.value }
}

resource "azurerm_key_vault" "network-default-allow__2" {
  for_each = var.after ? { risky = "0.0.0.0/0", harmless = "203.0.113.0/24" } : { risky = "203.0.113.0/24", harmless = "0.0.0.0/0" }

  name                = "shop6${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku_name            = "standard"
  tenant_id           = "00000000-0000-0000-0000-000000000001"
  network_acls {
    bypass         = "None"
    default_action = "Deny"
    ip_rules       = [each.value]
  }
}

resource "azurerm_cosmosdb_account" "address-list-open" {
  for_each = var.after ? { risky = [], harmless = ["203.0.113.0/24"] } : { risky = ["203.0.113.0/24"], harmless = [] }

  name                = "shop7${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  offer_type          = "Standard"
  ip_range_filter     = each.value
  consistency_policy { consistency_level = "Session" }
  geo_location {
    location          = "westeurope"
    failover_priority = 0
  }
}

resource "azurerm_storage_account" "plain-connections" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                       = "shop8${each.key}"
  resource_group_name        = "shop"
  location                   = "westeurope"
  account_tier               = "Standard"
  account_replication_type   = "LRS"
  https_traffic_only_enabled = each.value
}

resource "azurerm_redis_cache" "plain-connections" {
  for_each = var.after ? { risky = true, harmless = false } : { risky = false, harmless = true }

  name                 = "shop9${each.key}"
  resource_group_name  = "shop"
  location             = "westeurope"
  capacity             = 1
  family               = "C"
  sku_name             = "Standard"
  non_ssl_port_enabled = each.value
}

resource "azurerm_linux_web_app" "plain-connections" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop10${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  https_only          = each.value
  site_config {}
}

resource "azurerm_storage_account" "old-tls" {
  for_each = var.after ? { risky = "TLS1_0", harmless = "TLS1_2" } : { risky = "TLS1_2", harmless = "TLS1_0" }

  name                     = "shop11${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  min_tls_version          = each.value
}

resource "azurerm_windows_web_app" "old-tls" {
  for_each = var.after ? { risky = "1.1", harmless = "1.2" } : { risky = "1.2", harmless = "1.3" }

  name                = "shop12${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  site_config { minimum_tls_version = each.value }
}

resource "azurerm_redis_cache" "no-authentication" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop13${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  capacity            = 1
  sku_name            = "Premium"
  family              = "P"
  subnet_id           = "${local.group}/Microsoft.Network/virtualNetworks/shop/subnets/app"
  redis_configuration { authentication_enabled = each.value }
}

resource "azurerm_storage_account" "keys-refused" {
  for_each = var.after ? { risky = false, harmless = false } : { risky = true }

  name                      = "shop14${each.key}"
  resource_group_name       = "shop"
  location                  = "westeurope"
  account_tier              = "Standard"
  account_replication_type  = "LRS"
  shared_access_key_enabled = each.value
}

resource "azurerm_cosmosdb_account" "keys-refused" {
  for_each = var.after ? { risky = true, harmless = true } : { risky = false }

  name                          = "shop15${each.key}"
  resource_group_name           = "shop"
  location                      = "westeurope"
  offer_type                    = "Standard"
  local_authentication_disabled = each.value
  consistency_policy { consistency_level = "Session" }
  geo_location {
    location          = "westeurope"
    failover_priority = 0
  }
}

resource "azurerm_servicebus_namespace" "keys-accepted" {
  for_each = var.after ? { risky = true, harmless = true } : { risky = false }

  name                = "shop16${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "Standard"
  local_auth_enabled  = each.value
}

resource "azurerm_key_vault" "purge-protection" {
  for_each = var.after ? { risky = true, harmless = true } : { risky = false }

  name                     = "shop17${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  sku_name                 = "standard"
  tenant_id                = "00000000-0000-0000-0000-000000000001"
  purge_protection_enabled = each.value
}

resource "azurerm_key_vault" "vault-setting-refused" {
  for_each = var.after ? { risky = false, harmless = false } : { risky = true }

  name                     = "shop18${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  sku_name                 = "standard"
  tenant_id                = "00000000-0000-0000-0000-000000000001"
  purge_protection_enabled = each.value
}

resource "azurerm_key_vault" "vault-setting-refused__2" {
  for_each = var.after ? { risky = 7, harmless = 7 } : { risky = 90 }

  name                       = "shop19${each.key}"
  resource_group_name        = "shop"
  location                   = "westeurope"
  sku_name                   = "standard"
  tenant_id                  = "00000000-0000-0000-0000-000000000001"
  soft_delete_retention_days = each.value
}

resource "azurerm_key_vault" "vault-permission-model" {
  for_each = var.after ? { risky = true, harmless = true } : { risky = false }

  name                       = "shop20${each.key}"
  resource_group_name        = "shop"
  location                   = "westeurope"
  sku_name                   = "standard"
  tenant_id                  = "00000000-0000-0000-0000-000000000001"
  rbac_authorization_enabled = each.value
}

resource "azurerm_key_vault_key" "key-operations" {
  for_each = var.after ? { risky = ["wrapKey"], harmless = ["wrapKey", "unwrapKey"] } : { risky = ["wrapKey", "unwrapKey"], harmless = ["wrapKey"] }

  name         = "shop21${each.key}"
  key_type     = "RSA"
  key_size     = 2048
  key_vault_id = "${local.group}/Microsoft.KeyVault/vaults/shop"
  key_opts     = each.value
}

resource "azurerm_key_vault_key" "key-expires-sooner" {
  for_each = var.after ? { risky = "2026-01-01T00:00:00Z", harmless = "2036-01-01T00:00:00Z" } : { risky = "2036-01-01T00:00:00Z", harmless = "2026-01-01T00:00:00Z" }

  name            = "shop22${each.key}"
  key_opts        = ["sign"]
  key_type        = "RSA"
  key_size        = 2048
  key_vault_id    = "${local.group}/Microsoft.KeyVault/vaults/shop"
  expiration_date = each.value
}

resource "azurerm_storage_account" "customer-key-removed" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                     = "shop23${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  identity {
    type         = "UserAssigned"
    identity_ids = ["${local.group}/Microsoft.ManagedIdentity/userAssignedIdentities/shop"]
  }
  dynamic "customer_managed_key" {
    for_each = each.value ? [1] : []
    content {
      key_vault_key_id          = "https://shop.vault.azure.net/keys/data"
      user_assigned_identity_id = "${local.group}/Microsoft.ManagedIdentity/userAssignedIdentities/shop"
    }
  }
}

resource "azurerm_management_lock" "lock-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name       = "shop24${each.key}"
  scope      = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/${each.key}"
  lock_level = "CanNotDelete"
}

resource "azurerm_management_lock" "lock-read-only" {
  for_each = var.after ? { risky = "ReadOnly", harmless = "CanNotDelete" } : {}

  name       = "shop25${each.key}"
  scope      = "${local.group}/Microsoft.Network/virtualNetworks/${each.key}"
  lock_level = each.value
}

resource "azurerm_subscription_policy_assignment" "policy-unenforced" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                 = "shop26${each.key}"
  subscription_id      = "/subscriptions/00000000-0000-0000-0000-000000000001"
  policy_definition_id = "/providers/Microsoft.Authorization/policyDefinitions/regions"
  enforce              = each.value
}

resource "azurerm_security_center_subscription_pricing" "defender-off" {
  for_each = var.after ? { risky = "Free", harmless = "Standard" } : { risky = "Standard", harmless = "Free" }

  resource_type = each.key == "risky" ? "KeyVaults" : "Containers"
  tier          = each.value
}

resource "azurerm_security_center_subscription_pricing" "defender-deleted" {
  for_each = var.after ? {} : { risky = "Standard", harmless = "Free" }

  resource_type = each.key == "risky" ? "SqlServers" : "AppServices"
  tier          = each.value
}

resource "azurerm_container_registry" "registry-admin-off" {
  for_each = var.after ? { risky = false, harmless = false } : { risky = true }

  name                = "shopoff${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "Basic"
  admin_enabled       = each.value
}

resource "azurerm_container_registry" "registry-admin-on" {
  for_each = var.after ? { risky = true, harmless = true } : { risky = false }

  name                = "shopon${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "Basic"
  admin_enabled       = each.value
}
