variable "after" { type = bool }

locals {
  group = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop/providers"
}

resource "azurerm_linux_virtual_machine" "machine-restart" {
  for_each = var.after ? { risky = ["Standard_D4s_v5", "web"], harmless = ["Standard_D2s_v5", "shop"] } : { risky = ["Standard_D2s_v5", "web"], harmless = ["Standard_D2s_v5", "web"] }

  name                            = "shop1${each.key}"
  resource_group_name             = "shop"
  location                        = "westeurope"
  admin_username                  = "app"
  admin_password                  = "not-a-real-Passw0rd"
  source_image_id                 = "${local.group}/Microsoft.Compute/images/shop"
  network_interface_ids           = ["${local.group}/Microsoft.Network/networkInterfaces/shop"]
  disable_password_authentication = false
  size                            = each.value[0]
  tags                            = { team = each.value[1] }
  os_disk {
    caching              = "None"
    storage_account_type = "Standard_LRS"
  }
}

resource "azurerm_windows_virtual_machine" "machine-restart" {
  for_each = var.after ? { risky = 256, harmless = 256 } : { risky = 128 }

  name                  = "shop2${each.key}"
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

resource "azurerm_virtual_machine_data_disk_attachment" "disk-detached" {
  for_each = var.after ? { harmless = true } : { risky = true }

  caching            = "None"
  lun                = 1
  managed_disk_id    = "${local.group}/Microsoft.Compute/disks/${each.key}"
  virtual_machine_id = "${local.group}/Microsoft.Compute/virtualMachines/shop"
}

resource "azurerm_linux_virtual_machine_scale_set" "scale-set-roll" {
  for_each = var.after ? { risky = "Standard_D4s_v5", harmless = "Standard_D4s_v5" } : { risky = "Standard_D2s_v5", harmless = "Standard_D2s_v5" }

  name                            = "shop4${each.key}"
  resource_group_name             = "shop"
  location                        = "westeurope"
  admin_username                  = "app"
  admin_password                  = "not-a-real-Passw0rd"
  source_image_id                 = "${local.group}/Microsoft.Compute/images/shop"
  disable_password_authentication = false
  instances                       = each.key == "risky" ? 3 : 0
  sku                             = each.value
  os_disk {
    caching              = "None"
    storage_account_type = "Standard_LRS"
  }
  network_interface {
    name = "app"
    ip_configuration { name = "app" }
  }
}

resource "azurerm_windows_virtual_machine_scale_set" "scale-set-roll" {
  for_each = var.after ? { risky = "v2", harmless = "v2" } : { risky = "v1" }

  name                 = "shop5${each.key}"
  resource_group_name  = "shop"
  location             = "westeurope"
  sku                  = "Standard_D2s_v5"
  admin_username       = "app"
  admin_password       = "not-a-real-Passw0rd"
  instances            = 3
  computer_name_prefix = "shop"
  source_image_id      = "${local.group}/Microsoft.Compute/images/${each.value}"
  os_disk {
    caching              = "None"
    storage_account_type = "Standard_LRS"
  }
  network_interface {
    name = "app"
    ip_configuration { name = "app" }
  }
}

resource "azurerm_linux_virtual_machine_scale_set" "scale-to-zero" {
  for_each = var.after ? { risky = 0, harmless = 3 } : { risky = 3, harmless = 4 }

  name                            = "shop6${each.key}"
  resource_group_name             = "shop"
  location                        = "westeurope"
  sku                             = "Standard_D2s_v5"
  admin_username                  = "app"
  admin_password                  = "not-a-real-Passw0rd"
  source_image_id                 = "${local.group}/Microsoft.Compute/images/shop"
  disable_password_authentication = false
  instances                       = each.value
  os_disk {
    caching              = "None"
    storage_account_type = "Standard_LRS"
  }
  network_interface {
    name = "app"
    ip_configuration { name = "app" }
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "scale-to-zero" {
  for_each = var.after ? { risky = 0, harmless = 3 } : { risky = 3, harmless = 0 }

  name                  = each.key
  vm_size               = "Standard_D2s_v5"
  kubernetes_cluster_id = "${local.group}/Microsoft.ContainerService/managedClusters/shop7"
  node_count            = each.value
}

resource "azurerm_service_plan" "steep-scale-down" {
  for_each = var.after ? { risky = 1, harmless = 3 } : { risky = 8, harmless = 4 }

  name                = "shop8${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  os_type             = "Linux"
  sku_name            = "P1v3"
  worker_count        = each.value
}

resource "azurerm_kubernetes_cluster_node_pool" "steep-scale-down" {
  for_each = var.after ? { risky = 2, harmless = 8 } : { risky = 10, harmless = 10 }

  name                  = each.key
  vm_size               = "Standard_D2s_v5"
  kubernetes_cluster_id = "${local.group}/Microsoft.ContainerService/managedClusters/shop9"
  auto_scaling_enabled  = true
  min_count             = 1
  node_count            = 6
  max_count             = each.value
}

resource "azurerm_kubernetes_cluster" "node-pool-rotation" {
  for_each = var.after ? { risky = "Standard_D4s_v5", harmless = "Standard_D4s_v5" } : { risky = "Standard_D2s_v5" }

  name                = "shop10${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  dns_prefix          = "shop"
  identity { type = "SystemAssigned" }
  default_node_pool {
    name                        = "system"
    vm_size                     = each.value
    node_count                  = 3
    temporary_name_for_rotation = "spare"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "node-pool-rotation" {
  for_each = var.after ? { risky = 60, harmless = 60 } : { risky = 30, harmless = 30 }

  name                        = each.key
  vm_size                     = "Standard_D2s_v5"
  kubernetes_cluster_id       = "${local.group}/Microsoft.ContainerService/managedClusters/shop11"
  temporary_name_for_rotation = "spare"
  node_count                  = each.key == "risky" ? 3 : 0
  max_pods                    = each.value
}

resource "azurerm_kubernetes_cluster_node_pool" "node-pool-rotation-unnamed" {
  for_each = var.after ? { risky = "Standard_D4s_v5", harmless = "Standard_D4s_v5" } : { risky = "Standard_D2s_v5" }

  name                  = each.key
  kubernetes_cluster_id = "${local.group}/Microsoft.ContainerService/managedClusters/shop12"
  node_count            = 3
  vm_size               = each.value
}

resource "azurerm_kubernetes_cluster" "cluster-upgrade" {
  for_each = var.after ? { risky = "1.33", harmless = "1.32.6" } : { risky = "1.32", harmless = "1.32.3" }

  name                = "shop13${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  dns_prefix          = "shop"
  kubernetes_version  = each.value
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = 3
  }
  identity { type = "SystemAssigned" }
}

resource "azurerm_kubernetes_cluster" "cluster-version-refused" {
  for_each = var.after ? { risky = "1.33", harmless = "1.33" } : { risky = "1.31" }

  name                = "shop14${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  dns_prefix          = "shop"
  kubernetes_version  = each.value
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = 3
  }
  identity { type = "SystemAssigned" }
}

resource "azurerm_kubernetes_cluster" "cluster-version-refused__2" {
  for_each = var.after ? { risky = "1.32", harmless = "1.32.6" } : { risky = "1.33", harmless = "1.32" }

  name                = "shop15${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  dns_prefix          = "shop"
  kubernetes_version  = each.value
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = 3
  }
  identity { type = "SystemAssigned" }
}

resource "azurerm_kubernetes_cluster" "cluster-oidc" {
  for_each = var.after ? { risky = true, harmless = true } : { risky = false }

  name                = "shop16${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  dns_prefix          = "shop"
  oidc_issuer_enabled = each.value
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = 3
  }
  identity { type = "SystemAssigned" }
}

resource "azurerm_kubernetes_cluster" "cluster-api-open" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop17${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  dns_prefix          = "shop"
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = 3
  }
  identity { type = "SystemAssigned" }
  dynamic "api_server_access_profile" {
    for_each = each.value ? [1] : []
    content { authorized_ip_ranges = ["203.0.113.0/24"] }
  }
}

resource "azurerm_kubernetes_cluster" "cluster-api-open__2" {
  for_each = var.after ? { risky = "0.0.0.0/0", harmless = "203.0.113.0/24" } : { risky = "203.0.113.0/24", harmless = "0.0.0.0/0" }

  name                = "shop18${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  dns_prefix          = "shop"
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = 3
  }
  identity { type = "SystemAssigned" }
  api_server_access_profile { authorized_ip_ranges = [each.value] }
}

resource "azurerm_kubernetes_cluster" "cluster-free-tier" {
  for_each = var.after ? { risky = "Free", harmless = "Standard" } : { risky = "Standard", harmless = "Free" }

  name                = "shop19${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  dns_prefix          = "shop"
  sku_tier            = each.value
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = 3
  }
  identity { type = "SystemAssigned" }
}

resource "azurerm_kubernetes_cluster" "cluster-monitoring" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                 = "shop20${each.key}"
  resource_group_name  = "shop"
  location             = "westeurope"
  dns_prefix           = "shop"
  azure_policy_enabled = each.value
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v5"
    node_count = 3
  }
  identity { type = "SystemAssigned" }
}

resource "azurerm_kubernetes_cluster_node_pool" "cluster-deleted" {
  for_each = var.after ? {} : { risky = 3, harmless = 0 }

  name                  = each.key
  vm_size               = "Standard_D2s_v5"
  kubernetes_cluster_id = "${local.group}/Microsoft.ContainerService/managedClusters/shop21"
  node_count            = each.value
}

resource "azurerm_linux_web_app" "app-stopped" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop22${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  enabled             = each.value
  site_config {}
}

resource "azurerm_windows_web_app" "app-stopped" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop23${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  enabled             = each.value
  site_config {}
}

resource "azurerm_service_plan" "app-free-tier" {
  for_each = var.after ? { risky = "F1", harmless = "P2v3" } : { risky = "P1v3", harmless = "P1v3" }

  name                = "shop24${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  os_type             = "Linux"
  sku_name            = each.value
}

resource "azurerm_linux_web_app" "app-sign-in" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop25${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  site_config {}
  dynamic "auth_settings" {
    for_each = each.value ? [1] : []
    content { enabled = true }
  }
}

resource "azurerm_windows_web_app" "app-sign-in" {
  for_each = var.after ? { risky = "AllowAnonymous", harmless = "Return403" } : { risky = "Return401", harmless = "Return401" }

  name                = "shop26${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  site_config {}
  auth_settings_v2 {
    auth_enabled           = true
    require_authentication = true
    unauthenticated_action = each.value
    login {}
    active_directory_v2 {
      client_id            = "shop"
      tenant_auth_endpoint = "https://example.com/v2.0"
    }
  }
}

resource "azurerm_windows_web_app" "app-restrictions" {
  for_each = var.after ? { risky = "Allow", harmless = "Deny" } : { risky = "Deny", harmless = "Allow" }

  name                = "shop27${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  site_config { ip_restriction_default_action = each.value }
}

resource "azurerm_linux_web_app" "app-restrictions" {
  for_each = var.after ? { risky = "0.0.0.0/0", harmless = "198.51.100.0/24" } : { risky = "203.0.113.0/24", harmless = "203.0.113.0/24" }

  name                = "shop28${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  site_config {
    ip_restriction_default_action = "Deny"
    ip_restriction {
      action     = "Allow"
      ip_address = each.value
    }
  }
}

resource "azurerm_windows_web_app" "app-debugging" {
  for_each = var.after ? { risky = true, harmless = false } : { risky = false, harmless = true }

  name                = "shop29${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  site_config { remote_debugging_enabled = each.value }
}

resource "azurerm_linux_web_app" "app-backups" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop30${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  service_plan_id     = "${local.group}/Microsoft.Web/serverFarms/shop"
  site_config {}
  dynamic "backup" {
    for_each = each.value ? [1] : []
    content {
      name                = "daily"
      storage_account_url = "https://example.com/backups"
      schedule {
        frequency_interval = 1
        frequency_unit     = "Day"
      }
    }
  }
}

resource "azurerm_container_app" "container-app-external" {
  for_each = var.after ? { risky = true, harmless = false } : { risky = false, harmless = true }

  name                         = "shop31${each.key}"
  resource_group_name          = "shop"
  container_app_environment_id = "${local.group}/Microsoft.App/managedEnvironments/shop"
  revision_mode                = "Single"
  template {
    container {
      name   = "app"
      image  = "shop:1"
      cpu    = 0.5
      memory = "1Gi"
    }
  }
  ingress {
    external_enabled = each.value
    target_port      = 8080
    traffic_weight {
      percentage      = 100
      latest_revision = true
    }
  }
}

resource "azurerm_container_app" "container-app-ingress" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                         = "shop32${each.key}"
  resource_group_name          = "shop"
  container_app_environment_id = "${local.group}/Microsoft.App/managedEnvironments/shop"
  revision_mode                = "Single"
  template {
    container {
      name   = "app"
      image  = "shop:1"
      cpu    = 0.5
      memory = "1Gi"
    }
  }
  dynamic "ingress" {
    for_each = each.value ? [1] : []
    content {
      target_port = 8080
      traffic_weight {
        percentage      = 100
        latest_revision = true
      }
    }
  }
}

resource "azurerm_container_registry" "registry-expiry" {
  for_each = var.after ? { risky = 7, harmless = null } : { risky = null, harmless = 7 }

  name                     = "shop33${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  sku                      = "Premium"
  retention_policy_in_days = each.value
}

resource "azurerm_container_registry" "registry-anonymous" {
  for_each = var.after ? { risky = true, harmless = false } : { risky = false, harmless = true }

  name                   = "shop34${each.key}"
  resource_group_name    = "shop"
  location               = "westeurope"
  sku                    = "Premium"
  anonymous_pull_enabled = each.value
}
