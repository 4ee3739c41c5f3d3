variable "after" { type = bool }

locals {
  group = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop/providers"
}

resource "azurerm_storage_management_policy" "blob-expiry" {
  for_each = var.after ? { risky = 30, harmless = 365, harmless2 = null } : { risky = null, harmless = 30, harmless2 = 30 }

  storage_account_id = "${local.group}/Microsoft.Storage/storageAccounts/shop${each.key}"
  rule {
    name    = "expire"
    enabled = true
    filters { blob_types = ["blockBlob"] }
    actions {
      base_blob {
        tier_to_cool_after_days_since_modification_greater_than = 5
        delete_after_days_since_modification_greater_than       = each.value
      }
    }
  }
}

resource "azurerm_storage_management_policy" "blob-expiry__2" {
  for_each = var.after ? { risky = true, harmless = false } : { risky = false, harmless = true }

  storage_account_id = "${local.group}/Microsoft.Storage/storageAccounts/b${each.key}"
  rule {
    name    = "expire"
    enabled = each.value
    filters { blob_types = ["blockBlob"] }
    actions {
      base_blob { delete_after_days_since_creation_greater_than = 30 }
    }
  }
}

resource "azurerm_storage_management_policy" "blob-expiry__3" {
  for_each = var.after ? { risky = ["logs/"], harmless = ["logs/tmp"] } : { risky = ["logs/tmp"], harmless = ["logs/"] }

  storage_account_id = "${local.group}/Microsoft.Storage/storageAccounts/c${each.key}"
  rule {
    name    = "expire"
    enabled = true
    filters {
      blob_types   = ["blockBlob"]
      prefix_match = each.value
    }
    actions {
      base_blob { delete_after_days_since_creation_greater_than = 30 }
    }
  }
}

resource "azurerm_storage_management_policy" "blob-history-expiry" {
  for_each = var.after ? { risky = 7, harmless = 90 } : { risky = 90, harmless = 7 }

  storage_account_id = "${local.group}/Microsoft.Storage/storageAccounts/d${each.key}"
  rule {
    name    = "expire"
    enabled = true
    filters { blob_types = ["blockBlob"] }
    actions {
      version { delete_after_days_since_creation = each.value }
    }
  }
}

resource "azurerm_storage_account" "blob-versioning" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                     = "shop5${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  blob_properties { versioning_enabled = each.value }
}

resource "azurerm_storage_account" "storage-soft-delete" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                     = "shop6${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  blob_properties {
    dynamic "delete_retention_policy" {
      for_each = each.value ? [1] : []
      content { days = 14 }
    }
  }
}

resource "azurerm_storage_account" "storage-recovery-window" {
  for_each = var.after ? { risky = 1, harmless = 30 } : { risky = 30, harmless = 1 }

  name                     = "shop7${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  blob_properties {
    container_delete_retention_policy { days = each.value }
  }
}

resource "azurerm_storage_account" "change-feed-retention" {
  for_each = var.after ? { risky = 7, harmless = null } : { risky = null, harmless = 7 }

  name                     = "shop8${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = "LRS"
  blob_properties {
    change_feed_enabled           = true
    change_feed_retention_in_days = each.value
  }
}

resource "azurerm_storage_account" "storage-geo-redundancy" {
  for_each = var.after ? { risky = "LRS", harmless = "GRS", harmless2 = "RAGRS" } : { risky = "GRS", harmless = "LRS", harmless2 = "GRS" }

  name                     = "shop9${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = each.value
}

resource "azurerm_storage_account" "storage-secondary-reads" {
  for_each = var.after ? { risky = "GRS", harmless = "RAGRS" } : { risky = "RAGRS", harmless = "GRS" }

  name                     = "shop10${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  account_tier             = "Standard"
  account_replication_type = each.value
}

resource "azurerm_storage_container_immutability_policy" "storage-lock" {
  for_each = var.after ? { risky = true, harmless = false } : { risky = false }

  immutability_period_in_days           = 30
  storage_container_resource_manager_id = "${local.group}/Microsoft.Storage/storageAccounts/shop/blobServices/default/containers/${each.key}"
  locked                                = each.value
}

resource "azurerm_storage_container_immutability_policy" "storage-immutability" {
  for_each = var.after ? { risky = 7, harmless = 365 } : { risky = 365, harmless = 7 }

  storage_container_resource_manager_id = "${local.group}/Microsoft.Storage/storageAccounts/b/blobServices/default/containers/${each.key}"
  immutability_period_in_days           = each.value
}

resource "azurerm_storage_container" "public-container" {
  for_each = var.after ? { risky = "blob", harmless = "blob", harmless2 = "private" } : { risky = "private", harmless = "container" }

  name                  = "shop13${each.key}"
  storage_account_id    = "${local.group}/Microsoft.Storage/storageAccounts/shop${each.key}"
  container_access_type = each.value
}

resource "azurerm_storage_container" "public-container__2" {
  for_each = var.after ? { risky = "container", harmless = "private" } : { harmless = "blob" }

  name                  = "shop14${each.key}"
  storage_account_id    = "${local.group}/Microsoft.Storage/storageAccounts/shop${each.key}"
  container_access_type = each.value
}

resource "azurerm_storage_account" "public-blobs-allowed" {
  for_each = var.after ? { risky = true, harmless = false } : { risky = false, harmless = true }

  name                            = "shop15${each.key}"
  resource_group_name             = "shop"
  location                        = "westeurope"
  account_tier                    = "Standard"
  account_replication_type        = "LRS"
  allow_nested_items_to_be_public = each.value
}

resource "azurerm_storage_account_network_rules" "storage-rules-deleted" {
  for_each = var.after ? {} : { risky = "Deny", harmless = "Allow" }

  storage_account_id = "${local.group}/Microsoft.Storage/storageAccounts/shop${each.key}"
  default_action     = each.value
}

resource "azurerm_managed_disk" "disk-stops-machine" {
  for_each = var.after ? { risky = "Premium_LRS", harmless = "Premium_LRS" } : { risky = "Standard_LRS" }

  name                 = "shop17${each.key}"
  resource_group_name  = "shop"
  location             = "westeurope"
  create_option        = "Empty"
  disk_size_gb         = 64
  storage_account_type = each.value
}

resource "azurerm_managed_disk" "disk-shrinks" {
  for_each = var.after ? { risky = 64, harmless = 128 } : { risky = 128, harmless = 64 }

  name                 = "shop18${each.key}"
  resource_group_name  = "shop"
  location             = "westeurope"
  storage_account_type = "Standard_LRS"
  create_option        = "Empty"
  disk_size_gb         = each.value
}

resource "azurerm_windows_virtual_machine" "disk-shrinks" {
  for_each = var.after ? { risky = 128, harmless = 128 } : { risky = 256 }

  name                  = "shop19${each.key}"
  resource_group_name   = "shop"
  location              = "westeurope"
  size                  = "Standard_D2s_v5"
  admin_username        = "app"
  admin_password        = "not-a-real-Passw0rd"
  source_image_id       = "${local.group}/Microsoft.Compute/images/shop"
  network_interface_ids = ["${local.group}/Microsoft.Network/networkInterfaces/shop"]
  os_disk {
    caching              = "None"
    storage_account_type = "Standard_LRS"
    disk_size_gb         = each.value
  }
}

resource "azurerm_postgresql_flexible_server" "disk-grows" {
  for_each = var.after ? { risky = 65536, harmless = 65536 } : { risky = 32768 }

  name                   = "shop20${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  administrator_login    = "app"
  administrator_password = "not-a-real-Passw0rd"
  version                = "15"
  sku_name               = "GP_Standard_D2s_v3"
  storage_mb             = each.value
}

resource "azurerm_managed_disk" "disk-export" {
  for_each = var.after ? { risky = "AllowAll", harmless = "DenyAll" } : { risky = "DenyAll", harmless = "AllowAll" }

  name                  = "shop21${each.key}"
  resource_group_name   = "shop"
  location              = "westeurope"
  storage_account_type  = "Standard_LRS"
  create_option         = "Empty"
  disk_size_gb          = 64
  network_access_policy = each.value
}

resource "azurerm_backup_policy_vm" "backup-policy-retention" {
  for_each = var.after ? { risky = 7, harmless = 90 } : { risky = 90, harmless = 7 }

  name                = "shop22${each.key}"
  resource_group_name = "shop"
  recovery_vault_name = "shop"
  backup {
    frequency = "Daily"
    time      = "23:00"
  }
  retention_daily { count = each.value }
}

resource "azurerm_backup_policy_vm" "backup-policy-retention__2" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop23${each.key}"
  resource_group_name = "shop"
  recovery_vault_name = "shop"
  backup {
    frequency = "Daily"
    time      = "23:00"
  }
  retention_daily { count = 30 }
  dynamic "retention_weekly" {
    for_each = each.value ? [1] : []
    content {
      count    = 12
      weekdays = ["Sunday"]
    }
  }
}

resource "azurerm_backup_protected_vm" "backups-stopped" {
  for_each = var.after ? { risky = "ProtectionStopped", harmless = "Protected" } : { risky = "Protected", harmless = "ProtectionStopped" }

  resource_group_name = "shop"
  recovery_vault_name = "shop"
  source_vm_id        = "${local.group}/Microsoft.Compute/virtualMachines/${each.key}"
  backup_policy_id    = "${local.group}/Microsoft.RecoveryServices/vaults/shop/backupPolicies/daily"
  protection_state    = each.value
}

resource "azurerm_data_protection_backup_instance_blob_storage" "backup-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name               = "shop25${each.key}"
  location           = "westeurope"
  vault_id           = "${local.group}/Microsoft.DataProtection/backupVaults/shop"
  storage_account_id = "${local.group}/Microsoft.Storage/storageAccounts/shop${each.key}"
  backup_policy_id   = "${local.group}/Microsoft.DataProtection/backupVaults/shop/backupPolicies/daily"
}

resource "azurerm_data_protection_backup_vault" "backup-vault-protection" {
  for_each = var.after ? { risky = "Off", harmless = "On" } : { risky = "On", harmless = "Off" }

  name                = "shop26${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  datastore_type      = "VaultStore"
  redundancy          = "GeoRedundant"
  soft_delete         = each.value
}

resource "azurerm_recovery_services_vault" "backup-vault-protection" {
  for_each = var.after ? { risky = "Disabled", harmless = "Unlocked" } : { risky = "Unlocked", harmless = "Disabled" }

  name                = "shop27${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "Standard"
  immutability        = each.value
}

resource "azurerm_recovery_services_vault" "backup-vault-lock" {
  for_each = var.after ? { risky = "Locked", harmless = "Unlocked" } : { risky = "Unlocked", harmless = "Disabled" }

  name                = "shop28${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "Standard"
  immutability        = each.value
}

resource "azurerm_data_protection_backup_vault" "backup-vault-lock" {
  for_each = var.after ? { risky = "AlwaysOn", harmless = "On" } : { risky = "On", harmless = "Off" }

  name                = "shop29${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  datastore_type      = "VaultStore"
  redundancy          = "GeoRedundant"
  soft_delete         = each.value
}

resource "azurerm_mssql_database" "backup-redundancy" {
  for_each = var.after ? { risky = "Local", harmless = "Geo" } : { risky = "Geo", harmless = "Local" }

  name                 = "shop30${each.key}"
  server_id            = "${local.group}/Microsoft.Sql/servers/shop"
  storage_account_type = each.value
}

resource "azurerm_recovery_services_vault" "backup-redundancy" {
  for_each = var.after ? { risky = "LocallyRedundant", harmless = "GeoRedundant" } : { risky = "GeoRedundant", harmless = "LocallyRedundant" }

  name                = "shop31${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = "Standard"
  storage_mode_type   = each.value
}

resource "azurerm_linux_web_app" "app-backup-retention" {
  for_each = var.after ? { risky = 7, harmless = 90 } : { risky = 90, harmless = 7 }

  name                = "shop32${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  site_config {}
  backup {
    name                = "daily"
    storage_account_url = "https://example.com/backups"
    schedule {
      frequency_interval    = 1
      frequency_unit        = "Day"
      retention_period_days = each.value
    }
  }
}
