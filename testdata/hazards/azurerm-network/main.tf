variable "after" { type = bool }

locals {
  group = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/shop/providers"
}

resource "azurerm_route" "default-route-deleted" {
  for_each = var.after ? {} : { risky = "0.0.0.0/0", harmless = "10.9.0.0/16" }

  name                = "shop1${each.key}"
  resource_group_name = "shop"
  route_table_name    = "shop1${each.key}"
  next_hop_type       = "Internet"
  address_prefix      = each.value
}

resource "azurerm_route_table" "default-route-lost" {
  for_each = var.after ? { risky = ["10.9.0.0/16"], harmless = ["10.9.0.0/16", "0.0.0.0/0"] } : { risky = ["10.9.0.0/16", "0.0.0.0/0"], harmless = ["10.9.0.0/16"] }

  name                = "shop2${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  route               = [for i, prefix in each.value : { name = "to${i}", address_prefix = prefix, next_hop_type = "Internet", next_hop_in_ip_address = null }]
}

resource "azurerm_route" "route-drops" {
  for_each = var.after ? { risky = "None", harmless = "Internet" } : { risky = "Internet", harmless = "None" }

  name                = "shop3${each.key}"
  resource_group_name = "shop"
  route_table_name    = "shop3${each.key}"
  address_prefix      = "0.0.0.0/0"
  next_hop_type       = each.value
}

resource "azurerm_subnet_route_table_association" "route-table-detached" {
  for_each = var.after ? { harmless = true } : { risky = true }

  subnet_id      = "${local.group}/Microsoft.Network/virtualNetworks/shop/subnets/${each.key}"
  route_table_id = "${local.group}/Microsoft.Network/routeTables/shop"
}

resource "azurerm_subnet_nat_gateway_association" "nat-detached" {
  for_each = var.after ? { harmless = true } : { risky = true }

  subnet_id      = "${local.group}/Microsoft.Network/virtualNetworks/shop/subnets/${each.key}"
  nat_gateway_id = "${local.group}/Microsoft.Network/natGateways/shop"
}

resource "azurerm_nat_gateway" "gateway-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name                = "shop6${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
}

resource "azurerm_virtual_network_peering" "peering-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name                      = "shop7${each.key}"
  resource_group_name       = "shop"
  virtual_network_name      = "shop"
  remote_virtual_network_id = "${local.group}/Microsoft.Network/virtualNetworks/${each.key}"
}

resource "azurerm_virtual_network_peering" "peering-closed" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                      = "shop8${each.key}"
  resource_group_name       = "shop"
  remote_virtual_network_id = "${local.group}/Microsoft.Network/virtualNetworks/${each.key}"
  virtual_network_name      = "hub"
  use_remote_gateways       = each.value
}

resource "azurerm_lb" "entry-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name                = "shop9${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
}

resource "azurerm_lb_rule" "listener-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name                           = "shop10${each.key}"
  backend_port                   = 443
  frontend_port                  = 443
  protocol                       = "Tcp"
  frontend_ip_configuration_name = "web"
  loadbalancer_id                = "${local.group}/Microsoft.Network/loadBalancers/${each.key}"
}

resource "azurerm_private_endpoint" "private-endpoint-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name                = "shop11${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  subnet_id           = "${local.group}/Microsoft.Network/virtualNetworks/shop/subnets/app"
  private_service_connection {
    name                           = "app"
    is_manual_connection           = false
    private_connection_resource_id = "${local.group}/Microsoft.Storage/storageAccounts/shop${each.key}"
  }
}

resource "azurerm_private_dns_zone_virtual_network_link" "dns-link-deleted" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name                  = "shop12${each.key}"
  resource_group_name   = "shop"
  private_dns_zone_name = "shop.internal"
  virtual_network_id    = "${local.group}/Microsoft.Network/virtualNetworks/${each.key}"
}

resource "azurerm_cdn_frontdoor_endpoint" "endpoint-disabled" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                     = "shop13${each.key}"
  cdn_frontdoor_profile_id = "${local.group}/Microsoft.Cdn/profiles/shop"
  enabled                  = each.value
}

resource "azurerm_web_application_firewall_policy" "waf-off" {
  for_each = var.after ? { risky = "Detection", harmless = "Prevention" } : { risky = "Prevention", harmless = "Detection" }

  name                = "shop14${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  managed_rules {
    managed_rule_set { version = "3.2" }
  }
  policy_settings { mode = each.value }
}

resource "azurerm_web_application_firewall_policy" "waf-off__2" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop15${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  managed_rules {
    managed_rule_set { version = "3.2" }
  }
  policy_settings { enabled = each.value }
}

resource "azurerm_application_gateway" "waf-off" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop16${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  firewall_policy_id  = each.value ? "${local.group}/Microsoft.Network/applicationGatewayWebApplicationFirewallPolicies/shop" : null
  sku {
    name     = "WAF_v2"
    tier     = "WAF_v2"
    capacity = 2
  }
  gateway_ip_configuration {
    name      = "web"
    subnet_id = "${local.group}/Microsoft.Network/virtualNetworks/shop/subnets/web"
  }
  frontend_port {
    name = "web"
    port = 80
  }
  frontend_ip_configuration { name = "web" }
  backend_address_pool { name = "web" }
  backend_http_settings {
    name                  = "web"
    cookie_based_affinity = "Disabled"
    port                  = 80
    protocol              = "Http"
  }
  http_listener {
    name                           = "web"
    frontend_ip_configuration_name = "web"
    frontend_port_name             = "web"
    protocol                       = "Http"
  }
  request_routing_rule {
    name               = "web"
    rule_type          = "Basic"
    http_listener_name = "web"
    priority           = 1
  }
}

resource "azurerm_cdn_frontdoor_security_policy" "waf-detached" {
  for_each = var.after ? { harmless = true } : { risky = true }

  name                     = "shop17${each.key}"
  cdn_frontdoor_profile_id = "${local.group}/Microsoft.Cdn/profiles/shop"
  security_policies {
    firewall {
      cdn_frontdoor_firewall_policy_id = "${local.group}/Microsoft.Network/frontDoorWebApplicationFirewallPolicies/shop"
      association {
        patterns_to_match = ["/*"]
        domain { cdn_frontdoor_domain_id = "${local.group}/Microsoft.Cdn/profiles/shop/afdEndpoints/shop" }
      }
    }
  }
}

resource "azurerm_firewall_policy" "threat-blocking" {
  for_each = var.after ? { risky = "Off", harmless = "Deny" } : { risky = "Deny", harmless = "Off" }

  name                     = "shop18${each.key}"
  resource_group_name      = "shop"
  location                 = "westeurope"
  threat_intelligence_mode = each.value
}

resource "azurerm_virtual_network" "ddos-protection" {
  for_each = var.after ? { risky = false, harmless = true } : { risky = true, harmless = false }

  name                = "shop19${each.key}"
  resource_group_name = "shop"
  location            = "westeurope"
  address_space       = ["10.0.0.0/16"]
  dynamic "ddos_protection_plan" {
    for_each = each.value ? [1] : []
    content {
      enable = true
      id     = "${local.group}/Microsoft.Network/ddosProtectionPlans/shop"
    }
  }
}

resource "azurerm_subnet_network_security_group_association" "security-group-detached" {
  for_each = var.after ? { harmless = true } : { risky = true }

  subnet_id                 = "${local.group}/Microsoft.Network/virtualNetworks/shop/subnets/${each.key}"
  network_security_group_id = "${local.group}/Microsoft.Network/networkSecurityGroups/shop"
}

resource "azurerm_route" "default-route-deleted__succeeded" {
  for_each = var.after ? { harmless-new = "VirtualNetworkGateway" } : { harmless-old = "Internet" }

  name                = each.key
  resource_group_name = "shop"
  route_table_name    = "succeeded"
  address_prefix      = "0.0.0.0/0"
  next_hop_type       = each.value
}

resource "azurerm_route_table" "beside-gone" {
  count = var.after ? 0 : 1

  name                = "gone"
  resource_group_name = "shop"
  location            = "westeurope"
}

resource "azurerm_route" "default-route-deleted__harmless-with-its-table" {
  count = var.after ? 0 : 1

  name                = "default"
  resource_group_name = "shop"
  route_table_name    = azurerm_route_table.beside-gone[0].name
  address_prefix      = "0.0.0.0/0"
  next_hop_type       = "Internet"
}
